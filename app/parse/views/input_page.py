"""One input: its trees as it is typed, and the step-through."""

from PySide6.QtCore import QEasingCurve, QSignalBlocker, QVariantAnimation, Signal
from PySide6.QtWidgets import QWidget

from app.parse.state import words
from app.parse.state.projections import ParserProjections
from app.parse.state.steps import ParseStep, ParseSteps
from app.parse.views.badges import AcceptabilityMeter, Notes
from app.parse.views.spaces import StatePlot, TreeSpace
from app.parse.views.strips import TokenStrip, VectorStrip
from app.parse.views.tree_pair import TreePair
from app.runner import Runner
from app.widgets.controls import button, check_box, icon_button
from app.widgets.feedback import Line, TextField
from app.widgets.layout import Card, row, stack
from app.widgets.transport import Transport
from engine.errors import InputError
from engine.iraam.trees import Address
from engine.parsing.parse import parse

STEP_MS = 750
_GLIDE_MS = 320
_MOST_CHARACTERS = 10_000  # Far past the limit on tokens; laying out more would hold the window.
_COMPARISON_MS = 6  # The wait for a grammar's conventional parser, before drawing without it


class InputPage(QWidget):
    parsed = Signal(bool)  # With whether there is a tree.

    def __init__(self) -> None:
        super().__init__()
        self.projections: ParserProjections | None = None
        self.steps: ParseSteps | None = None
        self.shown: ParseStep | None = None
        self.typed = False  # Whether the user wrote the input, rather than chose it.
        self._step = 0
        self._comparer = Runner(self)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._build()
        self.field.textChanged.connect(self._read)
        self.field.textEdited.connect(self._note_typing)
        self.levys_form.toggled.connect(lambda: self._show(self._step))
        self.field.returnPressed.connect(self.transport.toggle)
        self.transport.moved.connect(self._move)
        self.transport.take_keys(self)
        self.tape.token_clicked.connect(self._go_to_token)
        self.trees.node_clicked.connect(self._go_to_node)
        self._comparer.done.connect(self._show_comparison)
        self._glide.valueChanged.connect(self._set_arrival)

    def _build(self) -> None:
        self.field = TextField(
            "Expression",
            "Type here; the trees follow each key. Enter plays the parse step by step.",
        )
        self.field.setMaxLength(_MOST_CHARACTERS)
        self.meter, self.notes, self.caption = AcceptabilityMeter(), Notes(), Line("muted")
        self.trees, self.tape, self.vector = TreePair(), TokenStrip(), VectorStrip()
        self.states, self.space = StatePlot(), TreeSpace()
        self.transport = Transport("parse", STEP_MS)
        self.levys_form = check_box(
            "Levy's form",
            "Draw the tree as the decoder holds it, with each operator or name as a first child.",
        )
        self._mend = button("Put in ∗", "Multiply where two operands meet.", self._take_suggestion)
        self._copy = icon_button(
            "Copy tree",
            "Copy the networks' tree as an S-expression.",
            self.trees.decoded.copy_text,
            "content-copy",
        )
        remarks = row((self.notes, 1), self._mend, self.levys_form, self._copy)
        typing = Card(
            stack(row((self.field, 1), self.meter, gap=14), self.field.message, remarks, gap=2)
        )
        stepping = Card(self.transport, self.caption, self.tape, self.vector)
        spaces = stack((Card(self.states), 2), (Card(self.space), 3))
        self.setLayout(row((stack(typing, (self.trees, 1), stepping), 5), (spaces, 3)))

    def set_projections(self, projections: ParserProjections | None) -> None:
        """None while a parser is being prepared."""
        self.projections = projections
        self.trees.show_nothing("")  # Another parser may draw the same tree in another way.
        if projections:
            self.field.setPlaceholderText(f"Type an input, such as {projections.first_text}")
            self.meter.setVisible(projections.parser.predicts)
            self.levys_form.setVisible(projections.parser.labelled)
            self.states.set_projections(projections)
            self.space.set_projections(projections)
        self._read()

    def enter(self, text: str) -> None:
        """Show an input that the user chose, and did not type."""
        self.field.enter(text)
        self.typed = False

    def go_to(self, step: int) -> None:
        """Jump to a step, with no glide."""
        self.transport.pause()
        self.transport.move_to(step)
        self._settle()

    def _note_typing(self) -> None:
        self.typed = True

    def _take_suggestion(self) -> None:
        if self.steps and (suggestion := self.steps.parse.suggestion):
            self.enter(suggestion)
            self.typed = True
            self.field.setFocus()

    def _read(self) -> None:
        self.transport.pause()
        self.steps = None
        if self.projections is None or not self.field.text().strip():
            self.field.clear_error()
        else:
            try:
                self.steps = ParseSteps(parse(self.projections.parser, self.field.text()))
            except InputError as error:
                self.field.show_error(error)
        last = self.steps.last if self.steps else 0
        with QSignalBlocker(self.transport):
            self.transport.set_last(last)
            self.transport.move_to(last)
        self.transport.setEnabled(self.steps is not None)
        self.meter.show_parse(self.steps.parse if self.steps else None)
        self._mend.setVisible(bool(self.steps and self.steps.parse.suggestion))
        self._copy.setEnabled(self.steps is not None)
        self.parsed.emit(self.steps is not None)
        self._show(last)

    def _move(self, step: int) -> None:
        onward = step == self._step + 1
        self._show(step)
        if onward:
            self._glide.start()

    def _show(self, step: int) -> None:
        self._step = step
        self._comparer.cancel()
        self.shown = shown = self.steps.at(step) if self.steps else None
        for view in (self.tape, self.vector, self.states, self.space):
            view.show_step(shown)
        self.caption.setText(words.caption(shown) if shown else "")
        self._settle()
        if shown is None:
            self.notes.say([])
            self.trees.show_nothing(self._why_no_tree())
        elif shown.steps.parse.parser.notation != "grammar":
            self._show_comparison(shown)
        else:
            self._comparer.call(shown.compare, needs_machine_code=False)
            if self._comparer.wait(_COMPARISON_MS):
                self._comparer.hand_over()
            else:
                self.trees.show_step(shown, compared=False, levys_form=self.levys_form.isChecked())
                if shown.phase == "whole":  # The input may be new, and the last verdict stale.
                    self.field.clear_error()
                    self.notes.say([])

    def _why_no_tree(self) -> str:
        if self.projections is None:
            return "Opening the parser…"
        return "The networks cannot read what is marked." if self.field.marked else "Type above."

    def _show_comparison(self, shown: ParseStep) -> None:
        self.trees.show_step(shown, compared=True, levys_form=self.levys_form.isChecked())
        result = shown.steps.parse
        self.notes.say(words.notes(result))
        text, tone, _ = words.verdict(result)
        if result.suspect is None:
            self.field.point_at(None, text, tone)
        else:
            token = result.tokens[result.suspect]
            self.field.point_at(token.start, text, tone, max(token.end - token.start, 1))

    def _go_to_token(self, count: int) -> None:
        if self.steps:
            self.go_to(min(count, len(self.steps.parse.tokens)))

    def _go_to_node(self, address: Address) -> None:
        if self.shown and self.steps and self.shown.so_far is self.steps.parse:
            self.go_to(self.steps.step_of(address))

    def _settle(self) -> None:
        self._glide.stop()
        self._set_arrival(1.0)

    def _set_arrival(self, arrival: float) -> None:
        self.states.trail.set_arrival(arrival)
        self.space.set_arrival(arrival)
