"""Shares out the drawing, so that a frame stays short while the network changes fast."""

from collections import deque
from collections.abc import Callable, Iterable

from app.dynamics.scene import Scene

View = Callable[[Scene], None]


class Rota:
    """In a hurry, only the view that has waited longest gets a new scene."""

    def __init__(self, views: Iterable[View]) -> None:
        self._queue: deque[tuple[View, Scene | None]] = deque((view, None) for view in views)

    def show(self, scene: Scene, hurry: bool) -> None:
        for _ in range(1 if hurry else len(self._queue)):
            view, shown = self._queue.popleft()
            self._queue.append((view, scene))
            if shown is not scene:
                view(scene)
