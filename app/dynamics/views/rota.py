"""Shares out the drawing, so that a frame stays short while the network changes fast."""

from collections import deque
from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, QTimer

from app.dynamics.state.scene import Scene

View = Callable[[Scene], None]

_LULL_MS = 60


class Rota(QObject):
    """In a hurry, a scene goes only to the view that has waited longest; in a lull, to the rest."""

    def __init__(self, parent: QObject, views: Iterable[View], scene: Scene) -> None:
        super().__init__(parent)
        self._scene = scene
        self._queue = deque((view, scene) for view in views)
        self._lull = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._lull.timeout.connect(self.catch_up)

    def show(self, scene: Scene, hurry: bool) -> None:
        self._scene = scene
        if hurry:
            self._serve_next()
            self._lull.start()
        else:
            self.catch_up()

    def catch_up(self) -> None:
        self._lull.stop()
        for _ in range(len(self._queue)):
            self._serve_next()

    def _serve_next(self) -> None:
        view, shown = self._queue.popleft()
        self._queue.append((view, self._scene))
        if shown is not self._scene:
            view(self._scene)
