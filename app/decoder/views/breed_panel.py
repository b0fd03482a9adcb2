"""Levy's "human supervision": pick the mutant that you like, and breed from it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from app.decoder.model import DecoderModel
from app.plotting.tree_maps.shading import ShadedMap, shaded_map
from app.runner import Runner
from app.widgets.controls import button, describe, label, slider
from app.widgets.layout import row, stack
from app.widgets.theme import theme
from engine.iraam.breeding import draw_mutants
from engine.iraam.decoder import PixelDecoder

_ROWS, _COLUMNS = 2, 4
_THUMBNAIL_RESOLUTION = 128
_GENTLEST, _STEPS_PER_TENFOLD = 0.05, 10
_CHOOSE = "Click the mutant that you like best."
_WAITING = "New mutants come when the weights stop changing."


class MutantButton(QAbstractButton):
    def __init__(self, number: int) -> None:
        super().__init__()
        describe(self, f"Mutant {number}", "Keep this decoder, and breed the next eight from it.")
        self.mutant: PixelDecoder | None = None
        self._thumbnail: ShadedMap | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(40, 40)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def hold(self, mutant: PixelDecoder, thumbnail: ShadedMap) -> None:
        self.mutant, self._thumbnail = mutant, thumbnail
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        side = min(self.width(), self.height()) - 4
        square = QRectF(-side / 2, -side / 2, side, side)
        with QPainter(self) as painter:
            painter.translate(QRectF(self.rect()).center())
            painter.scale(1, -1)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if self._thumbnail:
                painter.drawImage(square, self._thumbnail.image())
            chosen = self.underMouse() or self.hasFocus()
            painter.setPen(theme.pen("accent", 3) if chosen else theme.pen("border"))
            painter.drawRect(square)


class BreedPanel(QWidget):
    def __init__(self, model: DecoderModel) -> None:
        super().__init__()
        self.seed = 0  # The seed of the mutants on show
        self.mutation = describe(
            slider(0, 20, 9), "Mutation", "How far the mutants' weights stray from this decoder's."
        )
        self.mutants = [MutantButton(number + 1) for number in range(_ROWS * _COLUMNS)]
        self._model = model
        self._runner = Runner(self)
        self._runner.done.connect(self._show)
        grid = QGridLayout()
        grid.setSpacing(2)
        for index, mutant in enumerate(self.mutants):
            grid.addWidget(mutant, *divmod(index, _COLUMNS))
            mutant.clicked.connect(partial(self._keep, index))
        others = button(
            "Other mutants", "Draw eight more from this decoder.", self._redraw, "refresh"
        )
        controls = row(label("Mutation", "muted"), (self.mutation, 1), others)
        self.advice = label(tone="hint")
        self.setLayout(stack(self.advice, (grid, 1), controls, gap=4))
        self.mutation.valueChanged.connect(self._breed)
        model.changed.connect(self._breed)

    def showEvent(self, event: QShowEvent) -> None:
        self._breed()

    def _breed(self) -> None:
        self.advice.setText(_WAITING if self._model.drafting else _CHOOSE)
        if self.isVisible() and not self._model.drafting:
            strength = _GENTLEST * 10 ** (self.mutation.value() / _STEPS_PER_TENFOLD)
            self._runner.call(partial(_thumbnails, self._model.decoder, strength, self.seed))

    def _redraw(self) -> None:
        self.seed += 1
        self._breed()

    def _show(self, mutants: list[tuple[PixelDecoder, ShadedMap]]) -> None:
        for place, mutant in zip(self.mutants, mutants, strict=True):
            place.hold(*mutant)

    def _keep(self, index: int, *_: bool) -> None:
        # While new mutants are being drawn, those on show belong to an earlier decoder.
        if (mutant := self.mutants[index].mutant) and not (
            self._runner.busy or self._model.drafting
        ):
            self.seed += 1
            self._model.commit("Breed", self._model.shown.changed(mutant, "bred"))


def _thumbnails(
    parent: PixelDecoder, strength: float, seed: int
) -> list[tuple[PixelDecoder, ShadedMap]]:
    resolution = min(parent.resolution, _THUMBNAIL_RESOLUTION)
    mutants = draw_mutants(parent, _ROWS * _COLUMNS, strength, seed)
    return [(mutant, shaded_map(replace(mutant, resolution=resolution))) for mutant in mutants]
