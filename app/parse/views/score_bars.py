"""A parser's held-out accuracy, as a bar for each size of input."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.widgets.controls import describe
from app.widgets.theme import theme
from engine.parsing.lists import percent
from engine.parsing.parser import SizeScore

_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_BAR_LINES = 2  # The height of a full bar, in lines of text.


class ScoreBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._scores: Sequence[SizeScore] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_scores((), "")

    def show_scores(self, scores: Sequence[SizeScore], size_name: str) -> None:
        self._scores = scores
        lines = (
            f"{each.size} {size_name}: {percent(each.right, each.count)} of {each.count:,}"
            for each in scores
        )
        tip = "\n".join(["Whole trees right, among held-out inputs of each size.", *lines])
        describe(self, "Held-out accuracy", tip)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, (_BAR_LINES + 1) * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._scores:
            return
        pitch, full = self.width() / len(self._scores), _BAR_LINES * self.fontMetrics().height()
        with QPainter(self) as painter:
            for place, score in enumerate(self._scores):
                bar = QRectF(round(place * pitch), 0, int(pitch) - 1, full)
                painter.fillRect(bar, theme.brush("border"))
                bar.setTop(full * (1 - score.right / score.count))
                painter.fillRect(bar, theme.brush("accent", 0.7))
            painter.setPen(theme.colour("muted"))
            painter.setFont(theme.font(0.9))
            below = QRectF(0, full + 1, self.width(), self.height() - full)
            ends = {self._scores[-1]: _RIGHT, self._scores[0]: _LEFT}
            for score, side in ends.items():
                painter.drawText(below, side, f"{score.size}: {percent(score.right, score.count)}")
