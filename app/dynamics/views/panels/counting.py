"""Distance to the fixed point against step, on a log scale: counting up, then down."""

import math
from itertools import pairwise

import numpy as np

from app.dynamics.state.scene import Scene
from app.dynamics.views.panels.step_plot import StepPlot
from app.plotting.legend import LegendEntry
from app.plotting.painting import notation
from app.plotting.painting.array_painter import ArrayPainter, distinct
from app.plotting.painting.ticks import decades
from app.widgets.phrases import short
from app.widgets.theme import Colour, theme
from engine.arrays import Floats
from engine.dynamics.counting_plot import CountingCurve

_MOST_BANDS = 60
_MOST_DOTS = 80


class CountingPlot(StepPlot):
    def __init__(self, scene: Scene) -> None:
        tip = (
            "How far the state is from the fixed point, at each step of the typed string. Each "
            "symbol multiplies the distance by its eigenvalue, so a count is a straight line."
        )
        super().__init__("Counting plot", tip, "distance to fixed point", scene)
        self._powers = 0, 0
        self.add_layer(self._draw_curves, cached=True)
        self.add_cursor()

    def prepare(self) -> list[LegendEntry]:
        curves = self.shown.counting
        least = min(np.fmin.reduce(curve.distances, initial=0.1) for curve in curves)
        most = max(np.fmax.reduce(curve.distances, initial=least * 1.01) for curve in curves)
        floor, ceiling = powers = math.floor(math.log10(least)), math.ceil(math.log10(most))
        if powers != self._powers:
            self._powers = powers
            self.plot.getAxis("left").setTicks(decades(*powers))
        margin = 0.06 * (ceiling - floor)
        self.frame((0.5, max(len(self.shown.string), 1) + 0.5), (floor - margin, ceiling + margin))
        return [LegendEntry(short(curve.label, 32), _colour(curve)) for curve in curves]

    def _draw_curves(self, painter: ArrayPainter) -> None:
        string, transform = self.shown.string, painter.transform
        if not len(string):
            painter.labels.note("Type a string below.", centred=True)
            return
        if all(np.isnan(curve.distances).all() for curve in self.shown.counting):
            painter.labels.note("No fixed point was found to measure from.", centred=True)
        if len(string.run_starts) <= _MOST_BANDS:
            edges = [*string.run_starts.tolist(), len(string)]
            for start, stop in pairwise(edges):
                left, right, symbol = (
                    transform.x(start + 0.5),
                    transform.x(stop + 0.5),
                    int(string.symbols[start]),
                )
                painter.block(
                    round(left), 0, round(right), transform.height, theme.brush(symbol, 0.09)
                )
                if right - left > 36:
                    run = notation.symbol(self.shown.task.alphabet[symbol]) + notation.raised(
                        stop - start
                    )
                    spot = (left + right) / 2, transform.height
                    painter.labels.later(run, spot, symbol, sides=[(0, -1)], gaps=[2], size=1)
        for curve in self.shown.counting:
            steps = np.arange(1, len(string) + 1)
            pixels = _thinned(transform.pixels(np.column_stack([steps, np.log10(curve.distances)])))
            jagged = np.nansum(np.abs(np.diff(pixels[:, 1]))) > 10 * transform.height
            if jagged or len(string) <= _MOST_DOTS:
                painter.curve(pixels, theme.pen(_colour(curve), 1 if jagged else 2))
            else:
                painter.graph(pixels, _colour(curve))
            for pixel in pixels[transform.sees(pixels)] if len(string) <= _MOST_DOTS else ():
                painter.mark("o", pixel, 6, theme.brush(_colour(curve)))
        mistakes = transform.pixels(np.outer(string.mistakes + 1, (1, 0)))
        for x in mistakes[distinct(mistakes, 8), 0].tolist():
            painter.mark("x", (x, 6), 9, theme.brush("wrong"))
        if len(mistakes):
            spot = mistakes[0, 0], 9
            painter.labels.later("wrong", spot, "wrong", sides=[(-1, 0), (0, 1)], size=0.8)

    def mark_step(self, painter: ArrayPainter) -> None:
        super().mark_step(painter)
        for curve in self.shown.counting:
            if (distance := curve.distances[self.step - 1]) > 0:
                pixel = painter.transform.pixels((self.step, math.log10(distance)))
                painter.mark("o", pixel, 11, theme.brush(_colour(curve)), theme.pen("ground", 1.5))


def _colour(curve: CountingCurve) -> Colour:
    return "text" if curve.symbol is None else curve.symbol


def _thinned(pixels: Floats, most: int = 300) -> Floats:
    """The highest and lowest point of each stretch, which look the same as all of them."""
    if len(pixels) <= 2 * most:
        return pixels
    starts = np.linspace(0, len(pixels), most, endpoint=False).astype(np.int64)
    ys = [extreme.reduceat(pixels[:, 1], starts) for extreme in (np.fmin, np.fmax)]
    return np.column_stack([pixels[starts, 0].repeat(2), np.column_stack(ys).ravel()])
