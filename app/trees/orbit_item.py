"""A decoding drawn in the plane: its orbit, which branches once for each map."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from app.shell.key import KeyEntry, shape_path
from app.shell.palette import symbol_shape
from app.shell.theme import theme
from app.trees.overlay import Overlay, draw_ring
from engine.arrays import Floats
from engine.iraam.decoding import Decoding, Node
from engine.iraam.trees import CUT_OFF

_MOST_BOLD_NODES = 60  # Beyond this, wide lines would be slow, and would hide each other.


def orbit_key(map_names: tuple[str, ...]) -> list[KeyEntry]:
    return [
        KeyEntry("root", "text", "star"),
        *(KeyEntry.of_symbol(f"by {name}", index) for index, name in enumerate(map_names)),
        KeyEntry("terminal", "text", "o", hollow=True),
    ]


class OrbitItem(Overlay):
    """Add it to any plot. Each node has the colour and shape of the map that produced it."""

    def __init__(self) -> None:
        super().__init__()
        self.decoding: Decoding | None = None
        self.progress = np.empty(0)
        self.current: int | None = None
        self._points = np.empty((0, 2))

    def show_orbit(
        self,
        decoding: Decoding | None,
        points: Floats | None = None,
        revealed: int | None = None,
        current: int | None = None,
    ) -> None:
        """Draw the first `revealed` nodes at `points`, which for two units are their own vectors.

        `current` is the position of a node to ring.
        """
        nodes = decoding.nodes if decoding else ()
        self.decoding, self.current = decoding, current
        self._points = np.array([node.vector for node in nodes]) if points is None else points
        progress = np.zeros(len(nodes))
        progress[:revealed] = 1
        self.set_progress(progress)

    def set_progress(self, progress: Floats) -> None:
        """For each node, how much of the way from its parent it has come, from 0 (unseen) to 1."""
        self.progress = progress
        self.update()

    def draw(self, painter: QPainter) -> None:
        if self.decoding is None:
            return
        nodes, starts = self.decoding.nodes, self._points[list(self.decoding.parents)]
        tails = self.to_pixels(starts)
        heads = self.to_pixels(starts + self.progress[:, None] * (self._points - starts))
        shown = np.flatnonzero(self.progress > 0).tolist()
        bold = len(nodes) <= _MOST_BOLD_NODES
        for index in range(self.decoding.arity):
            lines = [QLineF(tails[node], heads[node]) for node in shown if nodes[node].map == index]
            pens = [theme.pen("ground", 4, 0.8), theme.pen(index, 2)]
            for pen in pens if bold else [theme.pen(index, 1, 0.55)]:
                painter.setPen(pen)
                painter.drawLines(lines)
        for node in reversed(shown):  # So that the root is on top.
            arrived = self.progress[node] == 1
            _draw_node(
                painter, nodes[node], heads[node], (11 if bold else 6) * theme.scale, arrived
            )
        if self.current is not None:
            draw_ring(painter, heads[self.current], 11 * theme.scale)


def _draw_node(painter: QPainter, node: Node, centre: QPointF, size: float, arrived: bool) -> None:
    painter.setPen(theme.pen("ground"))
    if node.map is None:
        painter.setBrush(theme.brush("text"))
        painter.drawPath(shape_path("star", centre, 22 * theme.scale))
    else:
        painter.setBrush(theme.brush(node.map))
        painter.drawPath(shape_path(symbol_shape(node.map), centre, size))
    if arrived and node.symbol not in (None, CUT_OFF):
        painter.setPen(theme.pen("text"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, 0.8 * size, 0.8 * size)
