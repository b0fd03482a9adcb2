"""Where the input goes: in the SCN's state space, and in the decoder's space of trees."""

from collections.abc import Sequence

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtWidgets import QStackedWidget

from app.parse.state.projections import ParserProjections
from app.parse.state.steps import ParseStep
from app.parse.views.marks import NOWHERE, TerminalLabels, TokenTrail
from app.plotting.figure import Plot
from app.plotting.legend import LegendEntry
from app.plotting.painting.array_painter import ArrayPainter
from app.plotting.painting.layer import PaintedLayer
from app.plotting.tree_maps.map_view import TreeMapView
from app.plotting.tree_maps.orbit_layer import OrbitLayer, orbit_legend
from app.widgets.phrases import counted
from engine.arrays import Floats
from engine.iraam.trees import leaves
from engine.parsing.projection import Projection

_MARGIN = 0.12
_START = "•"
_PREFIXES = LegendEntry("prefixes", "accent")


class ProjectedPlot(Plot):
    """Typical vectors as faint dots, under those of the input."""

    def __init__(self, name: str, tip: str, x_label: str, y_label: str) -> None:
        tip += " This is a linear projection, so points that look close may not be."
        super().__init__(name, tip, x_label, y_label)
        self._projection: Projection | None = None
        self._frame = NOWHERE
        self._dots = NOWHERE
        self._backdrop = PaintedLayer(self.view, self._draw_dots, cached=True)
        self.trail = TokenTrail(self.view)
        self.scene().sigMouseClicked.connect(self._click)

    def set_projection(self, projection: Projection, entries: Sequence[LegendEntry]) -> None:
        self._projection, self._dots = projection, projection.dots
        self._backdrop.update()
        units = counted(projection.axes.shape[1], "unit")
        kept = "" if projection.variance is None else f" ({projection.variance:.0%} of variance)"
        note = LegendEntry(f"{units}, projected{kept}", mark="none")
        self.set_legend([note, *entries, LegendEntry("∴ other inputs", mark="none")])
        self.include(NOWHERE)

    def project(self, vectors: Floats) -> Floats:
        assert self._projection
        return self._projection.project(vectors)

    def include(self, points: Floats) -> None:
        """Frame the dots, and these points too. The frame moves in jumps, and so seldom."""
        dots = self._dots
        low, size = dots.min(axis=0), np.maximum(np.ptp(dots, axis=0), 1e-3)
        shares = np.vstack([(points - low) / size, (0, 0), (1, 1)])
        reach = np.array([np.floor(4 * shares.min(0) + 0.1), np.ceil(4 * shares.max(0) - 0.1)]) / 4
        frame = low + size * np.add(reach, [[-_MARGIN], [_MARGIN]])
        if not np.array_equal(frame, self._frame):
            self._frame = frame
            self._fit()

    def restyle(self) -> None:
        self._backdrop.update()

    def _draw_dots(self, painter: ArrayPainter) -> None:
        painter.dots(painter.transform.pixels(self._dots), 2.5, "muted", 0.3)

    def _click(self, event: MouseClickEvent) -> None:
        if event.double():
            self._fit()

    def _fit(self) -> None:
        if len(self._frame):
            self.view.setRange(xRange=self._frame[:, 0], yRange=self._frame[:, 1], padding=0)


class StatePlot(ProjectedPlot):
    def __init__(self) -> None:
        super().__init__(
            "SCN's state",
            "Each token moves the state to the point that bears it.",
            "component 1",
            "component 2",
        )

    def set_projections(self, projections: ParserProjections) -> None:
        start = LegendEntry(f"{_START} start", mark="none")
        self.set_projection(projections.states, [LegendEntry("this input", "accent"), start])

    def show_step(self, shown: ParseStep | None) -> None:
        if shown is None:
            self.trail.show_points(NOWHERE, (), False)
            return
        result = shown.steps.parse
        points = self.project(result.reading.states)
        self.include(points)
        labels = [_START, *result.symbols]
        self.trail.show_points(points[: shown.read + 1], labels, shown.phase == "reading")


class TreeSpace(QStackedWidget):
    """The tree map of a decoder that has one, and a projection of any other."""

    def __init__(self) -> None:
        super().__init__()
        tip = (
            "The star is the input's tree vector. The decoder's maps carry it, branching, to the "
            "terminals."
        )
        self.map = TreeMapView("Tree map", tip)
        self.projected = ProjectedPlot(
            "Tree space", tip, "fitted to the terminals", "fitted to subtree height"
        )
        self._terminal_labels = TerminalLabels(self.projected.view)
        self.projected.plot.getAxis("bottom").setTicks([])
        self._terminals = NOWHERE
        self._orbits: dict[Plot, OrbitLayer] = {
            self.projected: OrbitLayer(self.projected.view),
            self.map: self.map.orbit,
        }
        self._trails = {self.projected: self.projected.trail, self.map: TokenTrail(self.map.view)}
        self.map.extend_legend([_PREFIXES])
        self.addWidget(self.projected)
        self.addWidget(self.map)

    @property
    def orbit(self) -> OrbitLayer:
        return self._orbits[self.currentWidget()]  # type: ignore[index]

    @property
    def trail(self) -> TokenTrail:
        return self._trails[self.currentWidget()]  # type: ignore[index]

    def set_projections(self, projections: ParserProjections) -> None:
        decoder = projections.parser.decoder
        self.setCurrentWidget(self.map if projections.tree_map else self.projected)
        if projections.tree_map:
            self.map.show_map(projections.tree_map)
            self.map.fit()
        else:
            legend = orbit_legend(decoder.map_names, projections.parser.is_arithmetic)
            self.projected.set_projection(projections.vectors, [*legend, _PREFIXES])
            self._terminals = projections.vectors.terminals

    def show_step(self, shown: ParseStep | None) -> None:
        self.orbit.show_orbit(None)
        self.trail.show_points(NOWHERE, (), False)
        self._terminal_labels.show_points(NOWHERE, ())
        if shown is None:
            return
        result = shown.steps.parse
        prefixes = result.reading.vectors
        nodes = np.array([node.vector for node in result.decoding.nodes])
        if self.currentWidget() is self.projected:
            prefixes, nodes = self.projected.project(prefixes), self.projected.project(nodes)
            self.projected.include(np.vstack([prefixes, nodes, self._terminals]))
            symbols, used = result.parser.decoder.symbols, set(leaves(result.decoding.tree))
            order = sorted(range(len(symbols)), key=lambda each: symbols[each] not in used)
            self._terminal_labels.show_points(
                self._terminals[order], [symbols[each] for each in order]
            )
        if shown.phase == "reading":
            self.trail.show_points(prefixes[: shown.read], result.symbols, True)
        else:
            revealed = None if shown.place is None else shown.place + 1
            self.orbit.show_orbit(result.decoding, nodes, revealed, shown.place)

    def set_arrival(self, arrival: float) -> None:
        self.trail.set_arrival(arrival)
        if self.orbit.current is not None:
            progress = self.orbit.progress.copy()
            progress[self.orbit.current] = arrival
            self.orbit.set_progress(progress)
