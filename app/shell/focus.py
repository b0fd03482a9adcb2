"""A Tab-key order that follows what is on screen, not the order in which it was built."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QTabWidget, QWidget


def follow_layout(root: QWidget) -> None:
    for earlier, later in pairwise(_stops(root)):
        QWidget.setTabOrder(earlier, later)


def _stops(widget: QWidget) -> Iterator[QWidget]:
    parts = _parts(widget)
    if not parts and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    for part in parts:
        yield from _stops(part)


def _parts(widget: QWidget) -> list[QWidget]:
    parts: list[QWidget | None]
    if isinstance(widget, QTabWidget):
        parts = [widget.tabBar(), *map(widget.widget, range(widget.count()))]
    elif isinstance(widget, QSplitter):
        parts = [*map(widget.widget, range(widget.count()))]
    elif isinstance(widget, QScrollArea):
        parts = [widget.widget()]
    else:
        parts = [*_laid_out(widget.layout())]
    return [part for part in parts if part is not None]


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for index in range(layout.count() if layout else 0):
        if layout and (item := layout.itemAt(index)):
            widget = item.widget()
            yield from [widget] if widget else _laid_out(item.layout())
