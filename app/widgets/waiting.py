"""A job that the user must wait for, such as saving, with the window alive behind it."""

from collections.abc import Generator, Iterable
from contextlib import closing
from typing import Any

from PySide6.QtCore import QEventLoop, Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from app.runner import Runner
from app.widgets.feedback import ProgressRow
from app.widgets.layout import stack
from engine.errors import InputError

_UNNOTICED_MS = 40


class JobDialog(QDialog):
    """Accepted when its runner's job is done, and rejected when that fails or is cancelled."""

    failed = Signal(str)

    def __init__(self, parent: QWidget, activity: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(activity)
        self.setMinimumWidth(340)
        self.progress = ProgressRow(activity)
        self.progress.report(None, f"{activity}…")
        self.progress.cancelled.connect(self.reject)
        layout = stack(self.progress)
        layout.setContentsMargins(16, 16, 12, 16)
        self.setLayout(layout)
        self.runner = Runner(self)
        self.runner.done.connect(self.accept)
        self.runner.failed.connect(self.failed)
        self.runner.failed.connect(self.reject)
        self.finished.connect(self.runner.cancel)
        self.finished.connect(self._retire)
        self.runner.finished.connect(self._retire)

    def block(self) -> None:
        """Like `exec`, after which PySide would destroy the dialog while its thread still ran."""
        loop = QEventLoop()
        self.finished.connect(loop.quit)
        self.setModal(True)
        self.show()
        loop.exec()

    def _retire(self) -> None:
        if not (self.runner.busy or self.runner.isRunning()):
            self.deleteLater()


def wait_for(parent: QWidget, activity: str, job: Iterable[Any]) -> Any:
    """The job's last snapshot, or None if it is cancelled. Fractions show as progress."""
    dialog = JobDialog(parent, activity)
    results: list[Any] = []
    refusals: list[str] = []

    def show(snapshot: object) -> None:
        if isinstance(snapshot, float):
            dialog.progress.report(snapshot, f"{activity}…")

    dialog.runner.snapshot.connect(show)
    dialog.runner.done.connect(results.append)
    dialog.failed.connect(refusals.append)
    Runner.give_way(0)
    dialog.runner.begin(job, needs_machine_code=False)
    if dialog.runner.wait(_UNNOTICED_MS):
        dialog.runner.hand_over()
    else:
        dialog.block()
    if refusals:
        raise InputError(refusals[0])
    return results[0] if results else None


def run_in_steps(parent: QWidget, activity: str, steps: Generator[float, None, None]) -> bool:
    """Like `wait_for`, for work that only the GUI thread may do. False if it is cancelled."""
    dialog, cancelled = JobDialog(parent, activity), []
    dialog.rejected.connect(lambda: cancelled.append(True))
    dialog.setModal(True)
    dialog.show()
    try:
        with closing(steps):
            for fraction in steps:
                dialog.progress.report(fraction, f"{activity}…")
                QApplication.processEvents()
                if cancelled:
                    return False
        return True
    finally:
        if not cancelled:
            dialog.accept()
        parent.activateWindow()
