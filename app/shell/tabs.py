"""The four tabs, each built when it is first needed."""

import importlib
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QUndoGroup
from PySide6.QtWidgets import QApplication, QTabWidget, QWidget

from app.runner import Runner
from app.shell.tab import Tab
from app.widgets.controls import describe, tooltip
from app.widgets.feedback import Line
from app.widgets.focus import follow_layout
from app.widgets.layout import GAP, stack

# Each is the class <Title>Tab in app/<title>/tab.py.
TITLES = {
    "Dynamics": "Train a network on a language, and watch how it counts.",
    "Parse": "Type an expression, and see the tree that two networks make of it.",
    "Decoder": "Explore the fractal in which a decoder keeps its trees.",
    "Experiments": "Train thousands of networks, and reproduce the papers.",
}
_BUILDING_SECONDS = 0.2  # More than any one step of building a tab takes.


def tab_class(title: str) -> type[Tab]:
    return getattr(importlib.import_module(f"app.{title.lower()}.tab"), f"{title}Tab")


def import_tabs() -> None:
    """Run this on a worker, so that a first visit to a tab has only to build it."""
    for title in TITLES:
        tab_class(title)


class Tabs(QTabWidget):
    status_changed = Signal()
    complained = Signal(str)
    adopted = Signal(object)  # A tab that has just been built.
    front_changed = Signal()
    discarding = Signal()  # Tabs are about to be replaced.

    def __init__(self) -> None:
        super().__init__()
        self.built: dict[str, Tab] = {}
        self.undo_group = QUndoGroup(self)
        self.presenting = False
        describe(self.tabBar(), "Tabs", "The four parts of the laboratory.")
        for title, tip in TITLES.items():
            page = QWidget()
            page.setLayout(stack())
            self.setTabToolTip(self.addTab(page, title), tip)
        self.hint = Line("muted")
        self.hint.setContentsMargins(2 * GAP, 0, GAP, 0)
        self.hint.setParent(self)
        self.tabBar().installEventFilter(self)
        self.currentChanged.connect(self._come_forward)
        self._come_forward()

    @property
    def front_title(self) -> str:
        return list(TITLES)[self.currentIndex()]

    @property
    def front(self) -> Tab:
        return self.tab(self.front_title)

    def tab(self, title: str) -> Any:
        if title not in self.built:
            self._adopt(title, self._build(title))
        return self.built[title]

    def bring(self, title: str) -> Any:
        """Bring a tab to the front, and return it."""
        self.setCurrentIndex(list(TITLES).index(title))
        self.tab(title).show()
        return self.tab(title)

    def replace(self, states: dict[str, Any], front: str) -> Generator[float, None, None]:
        """Start afresh from saved states, in short steps that each yield the fraction done.

        The present tabs stay as they are if a state is refused, or if it is closed early.
        """
        fresh: dict[str, Tab] = {}
        try:
            for place, (title, state) in enumerate(states.items()):
                yield place / len(states)
                fresh[title] = self._build(title)
                yield (place + 0.5) / len(states)
                fresh[title].restore_state(state)
            self._make_way()
            yield 1.0
        except BaseException:
            _discard(fresh)
            raise
        self.discarding.emit()
        _discard(self.built)
        for title, tab in fresh.items():
            self._adopt(title, tab)
        self.setCurrentIndex(list(TITLES).index(front))
        self._come_forward()

    def renew(self, title: str, agreed: Callable[[], bool]) -> bool:
        """Put one tab back as it is at launch and bring it to the front, if that is `agreed`."""
        fresh = {title: self._build(title)}
        QApplication.processEvents()  # Building a tab takes as long as the window may be held.
        if not (self.isVisible() and agreed()):
            _discard(fresh)
            return False
        self.discarding.emit()
        if title in self.built:
            _discard({title: self.built.pop(title)})
        self._adopt(title, fresh[title])
        self.bring(title)
        self._come_forward()
        return True

    def states(self) -> dict[str, Any]:
        return {title: tab.save_state() for title, tab in self.built.items()}

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        for tab in self.built.values():
            tab.set_presenting(presenting)

    def show_hint(self) -> None:
        self.hint.setText(self.front.hint)
        self.hint.setToolTip(tooltip(self.front.hint))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_hint()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_hint()
        return False

    def shutdown(self) -> None:
        for tab in self.built.values():
            tab.shutdown()

    def _place_hint(self) -> None:
        bar = self.tabBar().geometry()
        self.hint.setFixedSize(max(self.width() - bar.right(), 0), bar.height())
        self.hint.move(bar.topRight())

    def _come_forward(self) -> None:
        self.undo_group.setActiveStack(self.front.undo_stack)
        self.front_changed.emit()

    def _make_way(self) -> None:
        if self.isVisible():
            Runner.give_way(_BUILDING_SECONDS)

    def _build(self, title: str) -> Tab:
        self._make_way()
        return tab_class(title)()

    def _lay_out(self, tab: Tab) -> None:
        """Building a tab, laying it out and painting it each get a turn of the event loop."""
        self._make_way()
        tab.show()
        _soon(tab, partial(_paint, tab))

    def _adopt(self, title: str, tab: Any) -> None:
        self.built[title] = tab
        page: Any = self.widget(list(TITLES).index(title))
        page.layout().addWidget(tab)
        tab.set_presenting(self.presenting)
        tab.setVisible(not self.isVisible())
        if self.isVisible():
            tab.setUpdatesEnabled(False)
            _soon(tab, partial(self._lay_out, tab))
        tab.status_changed.connect(self.status_changed)
        tab.complained.connect(self.complained)
        self.undo_group.addStack(tab.undo_stack)
        follow_layout(tab)
        self.adopted.emit(tab)


def _paint(tab: Tab) -> None:
    tab.setUpdatesEnabled(True)
    Runner.give_way(0)


def _soon(tab: Tab, step: Callable[[], None]) -> None:
    """The timer is the tab's own, so the tab is not settled until it has fired."""
    timer = QTimer(tab, singleShot=True)
    timer.timeout.connect(step)
    timer.start(1)


def _discard(tabs: dict[str, Tab]) -> None:
    while tabs:
        _, tab = tabs.popitem()
        tab.shutdown()
        tab.blockSignals(True)
        tab.hide()
        tab.deleteLater()
