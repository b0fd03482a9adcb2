"""Small signs beside the input: notes in pills, and the acceptability."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.parse.words import Remark
from app.shell.controls import describe, tooltip
from app.shell.layout import row
from app.shell.palette import Role
from app.shell.theme import theme
from engine.parsing.parse import Parse

_MOST_NOTES = 3
_NOTE_INKS: dict[str, Role] = {"warning": "warning", "plain": "accent"}
_VERDICT_INKS: dict[str | None, Role] = {"well-formed": "right", "ill-formed": "wrong"}


class Pill(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.remark = Remark("")
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def say(self, remark: Remark) -> None:
        if remark != self.remark:
            self.remark = remark
            self.setAccessibleName(remark.text)
            self.setToolTip(tooltip(remark.tip))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        """An empty pill keeps its height, so that the figures below never jump."""
        metrics, text = self.fontMetrics(), self.remark.text
        width = metrics.horizontalAdvance(text) + metrics.height() + 4 if text else 0
        return QSize(width, metrics.height() + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, area = _NOTE_INKS.get(self.remark.tone, "muted"), QRectF(self.rect())
        room = self.width() - self.fontMetrics().height()
        text = self.fontMetrics().elidedText(self.remark.text, Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            _fill_round(painter, area, ink, 0.13)
            painter.setPen(theme.colour(ink))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


class Notes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._pills = [Pill() for _ in range(_MOST_NOTES)]
        self.setLayout(row(*self._pills, None, gap=6))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def texts(self) -> list[str]:
        return [pill.remark.text for pill in self._pills if pill.remark.text]

    def say(self, remarks: Sequence[Remark]) -> None:
        for place, pill in enumerate(self._pills):
            pill.say(remarks[place] if place < len(remarks) else Remark(""))


class Meter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        describe(
            self,
            "Acceptability",
            "The network's own opinion of the input, from 0 to 1, by the token that it least "
            "expected. Below the tick it takes that token for a mistake. It was trained on "
            "well-formed strings only.",
        )
        self.score: float | None = None
        self._ink: Role = "muted"
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_parse(self, result: Parse | None) -> None:
        self.score = result.acceptability if result else None
        self._ink = _VERDICT_INKS.get(result.verdict if result else None, "muted")
        self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance("Acceptability     0.00"), 2 * metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        track = QRectF(0, area.height() - 9 * theme.scale, area.width(), 6 * theme.scale)
        with QPainter(self) as painter:
            painter.setPen(theme.colour("muted"))
            painter.drawText(area, Qt.AlignmentFlag.AlignLeft, "Acceptability")
            _fill_round(painter, track, "border")
            if self.score is not None:
                filled = max(self.score * track.width(), track.height())
                _fill_round(painter, track.adjusted(0, 0, filled - track.width(), 0), self._ink)
                painter.setPen(theme.colour(self._ink))
                painter.setFont(theme.font(bold=True))
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, f"{self.score:.2f}")
            tick = QRectF(track.center().x(), track.top() - 2, 1, track.height() + 4)
            painter.fillRect(tick, theme.colour("text"))


def _fill_round(painter: QPainter, area: QRectF, ink: Role, alpha: float = 1) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(ink, alpha))
    painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
