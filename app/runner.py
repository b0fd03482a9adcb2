"""The one way in which the window runs anything slow."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, Signal

from engine.compiling import machine_code_ready
from engine.errors import InputError

_POLL_SECONDS = 0.05
_STACK_BYTES = 16 * 2**20  # The default on macOS is too small for Numba.


@dataclass(eq=False)
class _Job:
    snapshots: Iterable[Any]
    needs_machine_code: bool
    paused: bool = False
    newest: Any = None
    fresh: bool = False  # Whether the window has yet to see `newest`.
    ended: bool = False
    error: Exception | None = None


class Runner(QThread):
    """Drains a generator on its own thread, one job at a time. Make one for each activity.

    Every signal arrives on the GUI thread, and none from a job that was cancelled or replaced.
    Snapshots that come faster than the window draws are skipped, but the last never is.
    A job must not touch Qt objects.
    """

    snapshot = Signal(object)
    done = Signal(object)  # With the last snapshot, or None if there was none.
    failed = Signal(str)  # With an InputError's sentence. Other errors go to the error dialog.
    state_changed = Signal()  # `busy` or `paused` has changed.
    _news = Signal()
    _idle_until = 0.0  # For all runners, by `time.monotonic`.

    @staticmethod
    def give_way(seconds: float) -> None:
        """Keep every job from its next step for so long, or until this is called again.

        Building widgets takes twice as long beside a job, with which it shares the GIL.
        """
        Runner._idle_until = time.monotonic() + seconds

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self.interval = 0.0  # The least time between snapshots, in seconds; it paces a job.
        self._job: _Job | None = None
        self._working = False
        self._shut = False
        self._changed = threading.Condition()
        self._news.connect(self.hand_over, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether there is a job, paused or not."""
        return self._job is not None

    @property
    def paused(self) -> bool:
        return self._job is not None and self._job.paused

    def begin(self, snapshots: Iterable[Any], *, needs_machine_code: bool = True) -> None:
        """Replace the current job. Unless told not to, it waits until the engine is compiled."""
        if self._shut:
            return
        with self._changed:
            self._job = _Job(snapshots, needs_machine_code)
            self._changed.notify()
            idle, self._working = not self._working, True
        if idle:
            self.wait()  # For at most the last instructions of `run`.
            self.start()
        self.state_changed.emit()

    def call(self, function: Callable[[], Any], *, needs_machine_code: bool = True) -> None:
        self.begin(once(function), needs_machine_code=needs_machine_code)

    def pause(self) -> None:
        """The snapshot that is being made still arrives."""
        self._steer(paused=True)

    def resume(self) -> None:
        self._steer(paused=False)

    def cancel(self) -> None:
        """Drop the job. This returns at once; the generator is closed when it next yields."""
        with self._changed:
            job, self._job = self._job, None
            self._changed.notify()
        if job:
            self.state_changed.emit()

    def shutdown(self) -> None:
        """Join the thread, for good: Qt aborts if one is running when its owner is destroyed."""
        self._shut = True
        self.cancel()
        self.wait()

    def hand_over(self) -> None:
        """Emit the news, if there is any. The event loop calls this."""
        with self._changed:
            job = self._job
            if job is None:
                return
            newest, fresh, ended = job.newest, job.fresh, job.ended
            job.fresh = False
        if fresh:
            self.snapshot.emit(newest)
        if not ended or self._job is not job:  # A slot may have cancelled it just now.
            return
        self.cancel()
        if job.error is None:
            self.done.emit(newest)
        elif isinstance(job.error, InputError):
            self.failed.emit(str(job.error))
        else:
            self.failed.emit("An unexpected error stopped the job.")
            raise job.error

    def _steer(self, paused: bool) -> None:
        with self._changed:
            if self._job is None:
                return
            self._job.paused = paused
            self._changed.notify()
        self.state_changed.emit()

    # What follows runs on the worker thread.

    def run(self) -> None:
        while job := self._next_job():
            try:
                self._drain(job)
            except Exception as error:
                job.error = error
            job.snapshots = ()  # Closes a generator here, so its clean-up never holds the window.
            job.ended = True
            self._news.emit()

    def _next_job(self) -> _Job | None:
        with self._changed:
            job = self._job if self._job and not self._job.ended else None
            self._working = job is not None
            return job

    def _drain(self, job: _Job) -> None:
        if not self._await_turn(job, since=-float("inf")):
            return
        since = time.monotonic()
        for snapshot in job.snapshots:
            with self._changed:
                already_told, job.newest, job.fresh = job.fresh, snapshot, True
            if not already_told:
                self._news.emit()
            if not self._await_turn(job, since):
                return
            since = time.monotonic()

    def _await_turn(self, job: _Job, since: float) -> bool:
        """Wait until the job may go on; false if it has been dropped."""
        with self._changed:
            while self._job is job:
                able = machine_code_ready.is_set() or not job.needs_machine_code
                early = max(since + self.interval, self._idle_until) - time.monotonic()
                if able and not job.paused and early <= 0:
                    return True
                self._changed.wait(early if 0 < early < _POLL_SECONDS else _POLL_SECONDS)
            return False


def once(function: Callable[[], Any]) -> Iterator[Any]:
    """A job whose one snapshot is what `function` returns."""
    yield function()
