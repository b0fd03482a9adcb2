"""A linear network's weights against the whole numbers, and the program that they spell out."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from app.dynamics.state.scene import Scene
from app.dynamics.views.scene_plot import ScenePlot
from app.dynamics.views.space.marks import mapped_symbols
from app.plotting.legend import LegendEntry
from app.plotting.painting import notation
from app.plotting.painting.array_painter import ArrayPainter
from app.widgets.controls import describe
from app.widgets.layout import stack
from app.widgets.theme import theme
from engine.scn.network import Network

_MOST_ROWS = 6
_MOST_TICKS = 21
_NOT_WHOLE = "Once every weight is a whole number, the network is written out here as a program."


class ProgramPanel(QWidget):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene, self._step = scene, 0
        self._texts: list[str] = []
        self.plot = WholeWeightsPlot(scene)
        self.lines = describe(
            QListWidget(),
            "Program",
            "What the network does with each symbol, read off its weights. Stepping lights the "
            "line that runs.",
        )
        self.lines.setWordWrap(True)
        self.lines.setFrameShape(QListWidget.Shape.NoFrame)
        self.lines.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lines.setMinimumHeight(40)
        self.setLayout(stack((self.plot, 1), (self.lines, 1), gap=2))

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self.plot.show_scene(scene)
        if not self.isVisible():
            return
        texts = str(scene.program).splitlines() if scene.program else [_NOT_WHOLE]
        texts = list(map(self._broken, texts))
        if texts != self._texts:
            self._texts = texts
            self.lines.clear()
            self.lines.addItems(texts)
        self._light()

    def show_step(self, step: int, _position: float) -> None:
        if step != self._step:
            self._step = step
            self._light()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.show_scene(self._scene)

    def _broken(self, text: str) -> str:
        """A line that must wrap does so before its assignments, and not in the middle of one."""
        fits = self.fontMetrics().horizontalAdvance(f"{text}MM") < self.lines.viewport().width()
        return text if fits else text.replace("; then ", ";\nthen ")

    def _light(self) -> None:
        string = self._scene.string
        running = self._scene.program and 0 < self._step <= len(string)
        self.lines.setCurrentRow(1 + int(string.symbols[self._step - 1]) if running else -1)


class WholeWeightsPlot(ScenePlot):
    def __init__(self, scene: Scene) -> None:
        tip = (
            "Each symbol multiplies the state by a matrix, and then adds to it. Training pulls "
            "these weights towards whole numbers, on which a count is exact."
        )
        super().__init__("Weights against whole numbers", tip, "", "", scene)
        self._marked: object = None
        self.add_layer(self._draw)

    def prepare(self) -> list[LegendEntry]:
        network, symbols = self.shown.network, self._symbols()
        largest = np.abs(network.maps[symbols]).max() if isinstance(network, Network) else 0
        reach = math.ceil(min(max(largest - 0.3, 2), 1e6))
        names = [notation.symbol(self.shown.task.alphabet[symbol]) for symbol in symbols]
        if (reach, names) != self._marked:
            self._marked = reach, names
            self.frame((-reach - 0.4, reach + 0.4), (0.3 - len(symbols), 0.7))
            ticks = [(value, notation.signed(value, 0)) for value in _whole_numbers(reach)]
            self.plot.getAxis("bottom").setTicks([ticks, []])
            rows = [(-row, name) for row, name in enumerate(names)]
            self.plot.getAxis("left").setTicks([rows, []])
        self.set_axis_labels(*("weight", "symbol") if theme.on_paper else ("", ""))
        return [
            LegendEntry("weight that multiplies", "muted", "d", hollow=True),
            LegendEntry("weight that is added", "muted", "o"),
        ]

    def _symbols(self) -> list[int]:
        return mapped_symbols(self.shown)[:_MOST_ROWS]

    def _draw(self, painter: ArrayPainter) -> None:
        network, transform = self.shown.network, painter.transform
        if not isinstance(network, Network):
            return
        for whole in _whole_numbers(int(transform.right)):
            painter.vertical(whole, theme.pen("border"))
        for row, symbol in enumerate(self._symbols()):
            y, weights = transform.y(-row), network.maps[symbol, :4]
            painter.horizontal(-row, theme.pen("grid"))
            for value in weights[:, :-1].ravel().tolist():
                painter.mark("d", (transform.x(value), y), 15, pen=theme.pen(symbol, 1.5))
            for value in weights[:, -1].tolist():
                painter.mark("o", (transform.x(value), y), 7, theme.brush(symbol))


def _whole_numbers(reach: int) -> range:
    gap = 1 + 2 * reach // _MOST_TICKS
    return range(-(reach // gap) * gap, reach + 1, gap)
