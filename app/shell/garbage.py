"""Garbage collection on the GUI thread alone.

Python collects on whichever thread happens to allocate, and a Qt object that is destroyed on a
worker takes the process down.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_CHECK_MS = 250


def collect_on_gui_thread(owner: QObject) -> None:
    gc.disable()
    timer = QTimer(owner, interval=_CHECK_MS)
    timer.timeout.connect(_collect_if_due)
    timer.start()


def _collect_if_due() -> None:
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    due = [generation for generation, (count, limit) in enumerate(counts) if count > limit > 0]
    if due:
        gc.collect(max(due))
