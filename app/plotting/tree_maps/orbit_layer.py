"""A decoding drawn in the plane: its orbit, which branches once for each map."""

import numpy as np
import pyqtgraph as pg

from app.plotting.legend import LegendEntry
from app.plotting.painting.array_painter import ArrayPainter
from app.plotting.painting.layer import PaintedLayer
from app.widgets.palette import symbol_shape
from app.widgets.theme import theme
from engine.arrays import Flags, Floats
from engine.iraam.decoding import Decoding
from engine.iraam.trees import CUT_OFF

# An orbit of more nodes would hide the picture, so only its first levels are drawn in full.
_MOST_NODES, _NODES_OF_FIRST_LEVELS = 45, 15
_OPERATION = ("operator", "left operand", "right operand")


def orbit_legend(map_names: tuple[str, ...], of_operators: bool = False) -> list[LegendEntry]:
    names = _OPERATION if of_operators else [f"{name} child" for name in map_names]
    return [
        LegendEntry("root", "text", "star"),
        *(LegendEntry.of_symbol(name, index) for index, name in enumerate(names)),
        LegendEntry("leaf", "text", "o", hollow=True),
    ]


class OrbitLayer(PaintedLayer):
    """A layer for any plot. Each node has the colour and shape of the map that produced it."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(view, self._draw_orbit)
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

    def _in_full(self, decoding: Decoding) -> Flags:
        """The nodes that get a mark and a line: the first levels, and the way to the current."""
        depths = np.array([len(node.address) for node in decoding.nodes])
        if len(depths) <= _MOST_NODES:
            return np.ones(len(depths), dtype=bool)
        full = depths < np.sort(depths)[_NODES_OF_FIRST_LEVELS]
        node = self.current
        while node:
            full[node], node = True, decoding.parents[node]
        return full

    def _draw_orbit(self, painter: ArrayPainter) -> None:
        if self.decoding is None or not self.progress.any():
            return
        nodes, starts = self.decoding.nodes, self._points[list(self.decoding.parents)]
        tails = painter.transform.pixels(starts)
        heads = painter.transform.pixels(starts + self.progress[:, None] * (self._points - starts))
        maps = np.array([-1 if node.map is None else node.map for node in nodes])
        by_map = [(maps == index) & (self.progress > 0) for index in range(self.decoding.arity)]
        full, ground = self._in_full(self.decoding), theme.pen("ground")
        for index, made in enumerate(by_map):
            painter.dots(heads[made & ~full], 3, index, 0.8)
            lines, _ = painter.transform.clip(tails[made & full], heads[made & full])
            painter.lines(lines, theme.pen("ground", 4, 0.6))
            painter.lines(lines, theme.pen(index, 2))
        for index, made in enumerate(by_map):
            for pixel in heads[made & full]:
                painter.mark(symbol_shape(index), pixel, 11, theme.brush(index), ground)
        leaves = np.array([node.symbol not in (None, CUT_OFF) for node in nodes])
        for pixel in heads[leaves & full & (self.progress == 1)]:
            painter.mark("o", pixel, 18, pen=theme.pen("text"))
        painter.mark("star", heads[0], 22, theme.brush("text"), ground)
        if self.current is not None:
            painter.ring(heads[self.current], 11)
