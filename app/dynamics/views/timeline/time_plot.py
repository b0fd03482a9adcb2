"""The base of the plots along the timeline. Drag in one to go to any moment."""

from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainterPath

from app.dynamics.state.curves import TrainingCurves
from app.dynamics.state.history import EDITED, OPENED, UNTRAINED
from app.dynamics.state.scene import Scene
from app.dynamics.state.time_axis import Band, TimeAxis, round_up
from app.dynamics.views.scene_plot import ScenePlot, set_heading
from app.plotting.legend import LegendEntry
from app.plotting.painting import notation
from app.plotting.painting.array_painter import ArrayPainter
from app.widgets.phrases import counted
from app.widgets.theme import Colour, theme
from engine.arrays import Floats
from engine.training.timeline import Moment

NEAR_PIXELS = 5
_TINTS = (3, 4, 6, 5, 1, 0, 2, 7)  # Symbols' colours, those least used for symbols first.
_PIXELS_A_LETTER = 7
# What the legend calls each stage, and what happens in it.
_STAGES = {
    "try": ("try starts", "Many starts are trained side by side, and the best is shown."),
    "fit": ("fit", "The weights learn the training strings."),
    "pull": ("pull to integers", "The weights learn on, while pulled towards whole numbers."),
    "round": (
        "round off",
        "The weights become the smallest whole numbers that keep every answer right. "
        "The error may rise, since small weights give less emphatic outputs.",
    ),
    "harden": ("harden", "Noise is added to the state, so that it gathers into clusters."),
    "prove": ("prove", "The network is proved to be an automaton."),
    "choose": ("keep best", "Of all the starts, the simplest that fits is kept, or the nearest."),
    "fine-tune": ("fine-tune", "The solution is refined on its training range."),
    "sharpen": ("sharpen", "The paper's criteria are imposed, not learned."),
    EDITED: ("your edit", "A weight was changed by hand."),
}
_BAR = QPainterPath()
_BAR.addRect(-0.6, -0.25, 1.2, 0.5)


class TimePlot(ScenePlot):
    sought = Signal(object)  # With a Moment.

    def __init__(self, name: str, tip: str, y_label: str, scene: Scene) -> None:
        super().__init__(name, f"{tip} Drag to go to any moment.", "", y_label, scene)
        self._y_label = y_label
        self._ticks: list[tuple[float, str]] | None = None
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        self.view.sigResized.connect(self._mark_time)
        self.add_layer(self._draw)

    @property
    def curves(self) -> TrainingCurves | None:
        """None while there is only one network to show."""
        curves = self.shown.training
        return curves if curves and len(curves.axis.places) > 1 else None

    def draw(self, painter: ArrayPainter, curves: TrainingCurves) -> None:
        raise NotImplementedError

    def write_heading(self) -> None:
        """With the labels of every stage. Noise is no part of training."""
        heads = (segment.head.trained for segment in self.shown.history.timeline.segments)
        labels = (label for head in heads for label in head.origin.labels) if theme.on_paper else ()
        set_heading(self, self.shown, list(dict.fromkeys(labels)), theme.on_paper)

    def frame_time(self, ys: tuple[float, float]) -> None:
        width = self.curves.axis.width if self.curves else 1
        self.frame((-0.02 * width, 1.02 * width), ys)
        # On screen the ticks name the axis, which leaves a line more for the picture.
        self.set_axis_labels("training, stage by stage" if theme.on_paper else "", self._y_label)
        self._mark_time()

    def stage_entries(self) -> list[LegendEntry]:
        tints = _tints(self.curves) if self.curves else {}
        named = ((*_STAGES.get(stage, (stage, "")), tint) for stage, tint in tints.items())
        return [
            LegendEntry(name, tint, _BAR, tip=tip, begins_group=not place)
            for place, (name, tip, tint) in enumerate(named)
        ]

    def over_time(self, painter: ArrayPainter, curves: TrainingCurves, values: Floats) -> Floats:
        """Pixels, with a gap wherever a search starts afresh."""
        pixels = painter.transform.pixels(np.column_stack([curves.axis.places, values]))
        segments = curves.timeline.segments
        ends = np.cumsum([len(segment.checkpoints) for segment in segments[:-1]], dtype=int)
        restarts = np.diff([segment.start for segment in segments]) != 0
        return np.insert(pixels, ends[restarts], np.nan, axis=0)

    def explain(self, pixel: QPointF) -> str:
        if not self.curves or len(self.curves.axis.bands) == 1:
            return ""
        segment = self.curves.axis.band_at(self.to_pixels.points((pixel.x(), 0))[0]).segment
        return f"{segment.stage.capitalize()}. {segment.head.words} Drag to go to any moment."

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (curves := self.curves) and event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(self._moment_at(curves, self.pixel_of(event).x()))

    def _moment_at(self, curves: TrainingCurves, x: float) -> Moment:
        """The nearest checkpoint, unless the pointer is on a finding or loss of the solution."""
        transform = self.to_pixels
        place = transform.points((x, 0))[0]
        band = curves.axis.band_at(place)
        for turn in band.segment.turns:
            if abs(transform.x(float(band.places(turn.strings))) - x) < 3:
                return Moment(band.segment.number, turn.strings)
        distances = np.abs(curves.axis.places - place)[::-1]  # Of two in one place, the later.
        return curves.timeline.checkpoints[-1 - int(distances.argmin())].moment

    def _mark_time(self) -> None:
        ticks = _ticks(self.curves.axis, self.view.width() / theme.scale) if self.curves else []
        if ticks != self._ticks:
            self._ticks = ticks
            self.plot.getAxis("bottom").setTicks([ticks, []])

    def _draw(self, painter: ArrayPainter) -> None:
        curves, history, transform = self.curves, self.shown.history, painter.transform
        if not curves:
            opened = (
                history.segment.stage == OPENED and history.timeline.head.trained.origin.strings
            )
            text = "A network file holds no history." if opened and self.shown.assessment else ""
            painter.labels.note(f"{text} Training is drawn here as it goes.".strip(), centred=True)
            return
        tints = _tints(curves)
        for band in curves.axis.bands:
            if (tint := tints.get(band.segment.stage)) is not None:
                left, right = (round(transform.x(band.left + by)) for by in (0, band.width))
                painter.block(left, 0, right - 1, transform.height, theme.brush(tint, 0.05))
                painter.block(left, 0, right - 1, 5 * theme.scale, theme.brush(tint))
        self.draw(painter, curves)
        if not theme.on_paper:
            now = curves.axis.place(history.at.moment)
            if not history.at_head:
                future = painter.area.adjusted(transform.x(now), 0, 0, 0)
                painter.qt.fillRect(future, theme.brush("ground", 0.6))
            painter.vertical(now, theme.pen("accent", 1.5))
            painter.mark("t", (transform.x(now), 4), 11, theme.brush("accent"))


def _tints(curves: TrainingCurves) -> dict[str, Colour]:
    segments = (each for each in curves.timeline.segments if not each.is_online)
    stages = dict.fromkeys(each.stage for each in segments if each.stage not in (UNTRAINED, OPENED))
    return {stage: _TINTS[place % len(_TINTS)] for place, stage in enumerate(stages)}


def _ticks(axis: TimeAxis, pixels: float) -> list[tuple[float, str]]:
    """Strings along a fit, and the size of the networks along a search, as far as there is room."""
    scale, wanted = pixels / axis.width, []
    searching = any(band.segment.head.trained.origin.starts for band in axis.bands)
    for band in axis.bands:
        wanted += _string_ticks(band, band.width * scale) if band.segment.is_online else []
    for size, group in groupby(axis.bands[1:] if searching else (), key=_size):
        bands = list(group)
        wanted.append(((bands[0].left + bands[-1].left + bands[-1].width) / 2, size))
    ticks, taken = [], -8.0
    for place, text in sorted(wanted):
        half = _PIXELS_A_LETTER * len(text) / 2
        if taken < place * scale - half and place * scale + half < pixels + 8:
            ticks.append((place, text))
            taken = place * scale + half
    return ticks


def _size(band: Band) -> str:
    network = band.segment.head.trained.network
    return counted(network.units, "linear unit" if network.kind == "linear" else "unit")


def _string_ticks(band: Band, pixels: float) -> list[tuple[float, str]]:
    first = band.segment.first.moment.step
    gap = round_up(max(1, band.steps * 110 / max(pixels, 1)))
    counts = range(-(-first // gap) * gap, first + int(0.93 * band.steps) + 1, gap)
    texts = [notation.compact(count) for count in counts]
    if texts:
        texts[min(1, len(texts) - 1)] += " strings"
    return [(float(band.places(count)), text) for count, text in zip(counts, texts, strict=True)]
