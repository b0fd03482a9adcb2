"""The tape: each step's input, outputs, expected symbol and verdict. Only what fits is painted."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QWheelEvent

from app.dynamics import words
from app.dynamics.narration import describe_outputs
from app.dynamics.painted import LEFT, Painted, tile, write
from app.dynamics.scene import Scene
from app.dynamics.space_marks import output_ink
from app.shell.theme import theme

_HEADINGS = 66
# Each row's top and height.
_ROWS = {"input": (2, 22), "outputs": (28, 22), "expected": (52, 16), "verdict": (68, 15)}
_MOST_BARS = 10


class Tape(Painted):
    sought = Signal(int)  # With a number of symbols read.

    def __init__(self, scene: Scene) -> None:
        tip = "The typed string, step by step. Click a step to go there, or scroll."
        super().__init__("Tape", tip, 85, scene)
        self._step, self._position = 0, 0.0
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def show_step(self, step: int, position: float) -> None:
        self._step, self._position = step, position
        self.update()

    def box_of(self, step: int) -> QRectF:
        pitch, offset = self._layout()
        return QRectF(_HEADINGS + step * pitch - offset, 0, pitch, self._height)

    def draw(self, painter: QPainter) -> None:
        for heading, (top, height) in _ROWS.items():
            write(painter, QRectF(0, top, _HEADINGS, height), heading, "muted", where=LEFT)
        walk, (pitch, offset) = self.shown.walk, self._layout()
        painter.setClipRect(QRectF(_HEADINGS - 1, 0, self.span, self._height))
        if 0 < self._step <= len(walk):
            left = _HEADINGS + max(self._position - 1, 0) * pitch - offset
            tile(painter, QRectF(left, 0, pitch, self._height), "accent", 0.17, 5)
        first = int(offset // pitch)
        for step in range(
            first, min(len(walk), first + math.ceil((self.span - _HEADINGS) / pitch) + 1)
        ):
            self._draw_step(painter, step, _HEADINGS + step * pitch - offset, pitch)

    def explain(self, x: float) -> str:
        step = self._step_at(x)
        return describe_outputs(self.shown.walk, step) if step is not None else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (step := self._step_at(event.position().x() / theme.scale)) is not None:
            self.sought.emit(step + 1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if turn := event.angleDelta().y() or event.angleDelta().x():
            self.sought.emit(self._step - int(math.copysign(1, turn)))

    def _layout(self) -> tuple[float, float]:
        """The width of a step, and how far the tape is wound to keep the current one in view."""
        task, length, room = self.shown.task, len(self.shown.walk), self.span - _HEADINGS - 8
        longest = words.short(max(task.alphabet, key=len), 10)
        least = QFontMetricsF(theme.font(1 / theme.scale, True)).horizontalAdvance(longest) + 12
        least = max(least, {"next": 24, "legal": 40, "accept": 24}[task.question])
        pitch = max(least, min(44, room / max(length, 1)))
        return pitch, max(0, min((self._position - 0.5) * pitch - room / 2, length * pitch - room))

    def _step_at(self, x: float) -> int | None:
        pitch, offset = self._layout()
        step = int((x - _HEADINGS + offset) // pitch)
        return step if x >= _HEADINGS and step < len(self.shown.walk) else None

    def _draw_step(self, painter: QPainter, step: int, left: float, pitch: float) -> None:
        walk, task = self.shown.walk, self.shown.task
        symbol, verdict = int(walk.symbols[step]), walk.verdict(step)
        box = {name: QRectF(left + 2, top, pitch - 4, high) for name, (top, high) in _ROWS.items()}
        current, ink = step == self._step - 1, "muted" if verdict == "outside" else symbol
        tile(painter, box["input"], ink, 1 if current else 0.2)  # type: ignore[arg-type]
        write(
            painter,
            box["input"],
            task.alphabet[symbol],
            "ground" if current else "text",
            1,
            current,
        )
        asked = task.question != "accept" or step == len(walk) - 1
        if asked:
            self._draw_outputs(painter, step, box["outputs"])
        if verdict in ("right", "wrong"):
            wanted, spill = walk.expected(step), 12 if task.question == "accept" else 2
            gap = "" if all(len(name) == 1 for name in wanted) else " "
            write(painter, box["expected"].adjusted(-spill, 0, spill, 0), gap.join(wanted))
            write(painter, box["verdict"], "✓" if verdict == "right" else "✗", verdict, 1, True)
        elif verdict == "unscored" and asked:
            write(painter, box["expected"], "?", "muted")
        if step == walk.reading.leaves_at:
            painter.fillRect(QRectF(left - 1, 0, 2, self._height), theme.brush("wrong"))
            place = QRectF(left + 5, box["expected"].top(), 150, 30)
            write(painter, place, "leaves the language", "wrong", where=LEFT)

    def _draw_outputs(self, painter: QPainter, step: int, box: QRectF) -> None:
        """A bar for each output, strong where it is over the line at 0.5."""
        bars = list(enumerate(self.shown.walk.trace.outputs[step].tolist()))
        if len(bars) > _MOST_BARS:
            bars = sorted(sorted(bars, key=lambda bar: -bar[1])[:4])
        width = min(box.width() / len(bars), 10)
        left = box.center().x() - width * len(bars) / 2
        for place, (output, value) in enumerate(bars):
            height = max(1, value * box.height())
            bar = QRectF(left + place * width, box.bottom() - height, width - 1, height)
            painter.fillRect(
                bar, theme.brush(output_ink(self.shown, output), 1 if value > 0.5 else 0.4)
            )
        painter.setPen(theme.pen("muted", alpha=0.4))
        middle = box.center().y() + 0.5
        painter.drawLine(QPointF(box.left(), middle), QPointF(box.right(), middle))
