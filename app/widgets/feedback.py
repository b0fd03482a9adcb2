"""Telling the user how things stand: notices, progress, and errors in typed text."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QProgressBar, QSizePolicy, QWidget

from app.widgets.controls import Tone, describe, icon_button, label, set_tone
from app.widgets.layout import GAP, Part, row, stack
from app.widgets.theme import Colour, theme
from engine.errors import InputError

_BAR_STEPS = 1000
_COLOURS: dict[Tone, Colour] = {
    "muted": "muted",
    "hint": "muted",
    "right": "right",
    "wrong": "wrong",
    "warning": "warning",
}


class Notice(QFrame):
    """A tinted sentence, with any buttons after it. With nothing to say, it takes no room."""

    def __init__(self, *buttons: Part, beside: bool = True) -> None:
        super().__init__()
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = (row if beside else stack)((self._label, 1), *buttons)
        layout.setContentsMargins(GAP + 2, 6, GAP, 6)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, tone: Tone = "plain") -> None:
        self._label.setText(text)
        set_tone(self, tone)
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.say("")

    def text(self) -> str:
        return self._label.text()


class Line(QLabel):
    """One line of plain text that is cut short with … rather than widen the window.

    It keeps the text itself, because a QLabel has the whole window laid out and painted anew.
    """

    def __init__(self, tone: Tone = "plain") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self.accessibleName()

    def setText(self, text: str) -> None:
        if text != self.text():
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.setPen(theme.colour(_COLOURS.get(self.property("tone"), "text")))
            painter.drawText(area, self.alignment(), text)


class ProgressRow(QWidget):
    """A line of text over a bar, with a button to cancel. Hidden until there is progress."""

    cancelled = Signal()

    def __init__(self, activity: str) -> None:
        super().__init__()
        self._text = Line("hint")
        self._bar = describe(QProgressBar(textVisible=False), activity, "How far it has got.")
        self.cancel_button = icon_button(
            f"Cancel {activity.lower()}", "Stop this now.", self.cancelled.emit, "close"
        )
        self.setLayout(row((stack(self._text, self._bar, gap=2), 1), self.cancel_button, gap=4))
        self.hide()

    def report(self, fraction: float | None, text: str = "") -> None:
        """Show itself. A fraction of None means that the end is not known."""
        self._bar.setMaximum(0 if fraction is None else _BAR_STEPS)
        self._bar.setValue(round(_BAR_STEPS * min(fraction or 0, 1)))
        self._text.setText(text)
        self.show()


class TextField(QLineEdit):
    """A large field that marks a place in its text. Lay out `message` under or beside it."""

    def __init__(self, name: str, tip: str, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder, maxLength=1_000_000)
        describe(self, name, tip)
        self.setAcceptDrops(False)  # Files that are dropped here are for the window.
        self.message = Line()
        self.error: InputError | None = None
        self.marked: range | None = None
        self._mark_tone: Tone = "wrong"

    def enter(self, text: str) -> None:
        """Replace the text in a way that Undo in the field reverses, as `setText` does not."""
        self.selectAll()
        self.insert(text)

    def show_error(self, error: InputError) -> None:
        self.point_at(error.position, str(error))
        self.error = error

    def clear_error(self) -> None:
        self.point_at(None, "", "muted")

    def point_at(
        self, position: int | None, message: str, tone: Tone = "wrong", length: int = 1
    ) -> None:
        """Set the message, and mark `length` characters from `position` if there is one."""
        self.marked = None if position is None else range(position, position + length)
        self._mark_tone, self.error = tone, None
        self.message.setText(message)
        self.message.setProperty("tone", tone)
        self.message.update()
        set_tone(self, "wrong" if tone == "wrong" else "plain")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.marked is None:
            return
        left, right = self._x_of(self.marked.start), self._x_of(self.marked.stop)
        box = QRectF(left, 5, max(right - left, 8), self.height() - 10)
        wrong = self._mark_tone == "wrong"
        with QPainter(self) as painter:
            painter.fillRect(box, theme.colour("wrong" if wrong else "warning", 0.22))
            box.setTop(box.bottom() - 2)
            painter.fillRect(box, theme.colour("wrong" if wrong else "warning"))

    def _x_of(self, position: int) -> int:
        """Qt tells where only the cursor is, so measure from there; that allows for scrolling."""
        advance, text = self.fontMetrics().horizontalAdvance, self.text()
        cursor = self.cursorRect().center()
        return cursor.x() + 1 + advance(text[:position]) - advance(text, self.cursorPosition())
