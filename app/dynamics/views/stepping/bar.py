"""Step-through: the typed string, the transport, the tape, and a sentence about the step."""

from collections.abc import Sequence

from PySide6.QtCore import QEasingCurve, QSignalBlocker, QVariantAnimation, Signal

from app.dynamics.state.scene import Scene
from app.dynamics.state.scene_builder import SceneBuilder
from app.dynamics.views.stepping.narration import describe_step
from app.dynamics.views.stepping.overview import Overview
from app.dynamics.views.stepping.tape import TapeView
from app.plotting.painting.notation import typed
from app.widgets.controls import icon_button, set_tone
from app.widgets.feedback import TextField
from app.widgets.layout import Card, row, stack
from app.widgets.transport import Transport

_STEP_MS = 520
_LONGEST_PLAY_MS = 20_000  # A long string plays faster, down to a frame for each symbol.
_GLIDE_MS = 320


class StepBar(Card):
    # With the number of symbols read, and where the point is on its way there.
    moved = Signal(int, float)

    def __init__(self, scenes: SceneBuilder) -> None:
        self.field = TextField(
            "String",
            "Type any string, grammatical or not: aaabbbccc, or a^8 b^8 c^8. Enter plays it.",
            "Type a string",
        )
        self.transport = Transport("string")
        self.tape = TapeView(scenes.scene)
        entry = stack(None, self.field, self.transport, None)
        self.overview = Overview(self.tape, scenes.scene)
        tip = "Go to the first step that the network gets wrong."
        self._to_mistake = icon_button("First mistake", tip, self._go_to_mistake, "")
        self._to_mistake.setText("Go to the first mistake")
        self._to_mistake.setStyleSheet("padding: 0 4px; text-decoration: underline")
        policy = self._to_mistake.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._to_mistake.setSizePolicy(policy)
        tapes = stack(self.tape, self.overview, gap=0)
        super().__init__(
            row((entry, 1), (tapes, 3), gap=14), row((self.field.message, 1), self._to_mistake)
        )
        self._seeking_mistake = False  # In a string whose scene has yet to arrive.
        self._scenes, self._position = scenes, 0.0
        self._glide = QVariantAnimation(self)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self.place_point)
        self.field.setMinimumWidth(270)
        self.field.textChanged.connect(self._type)
        self.field.returnPressed.connect(self._play)
        self.transport.moved.connect(self._move)
        self.tape.sought.connect(self.go_to)
        self.overview.sought.connect(self.go_to)
        self.moved.connect(self.tape.show_step)
        self.moved.connect(lambda: self.overview.update())
        scenes.settings_changed.connect(self._show_text)
        self._show_text()
        self.show_scene(scenes.scene)

    @property
    def step(self) -> int:
        return self.transport.position

    def go_to(self, step: int) -> None:
        self.transport.pause()
        self.transport.move_to(step)

    def resume_at(self, step: int) -> None:
        """Go to a step of a string whose scene has yet to arrive."""
        self.transport.set_last(max(step, self.transport.last))
        self.go_to(step)

    def step_through(self, symbols: Sequence[int]) -> None:
        self.show_first_mistake_of(typed(symbols, self.tape.shown.task.alphabet))

    def show_first_mistake_of(self, text: str) -> None:
        self.field.enter(text)
        self._seeking_mistake = True
        self.tape.setFocus()
        self.show_scene(self.tape.shown)

    def pose(self, step: int, position: float) -> None:
        """Hold the point in mid-glide, for a recording."""
        self.go_to(step)
        self._glide.stop()
        self.place_point(position)

    def place_point(self, position: float) -> None:
        self._position = position
        self.moved.emit(self.step, position)

    def _type(self, text: str) -> None:
        self._seeking_mistake = False
        self.go_to(0)
        self._scenes.look(text=text)

    def _play(self) -> None:
        self.tape.setFocus()  # So that Space and the arrow keys now drive the transport.
        self.go_to(0)
        self.transport.play()

    def _go_to_mistake(self) -> None:
        if len(mistakes := self.tape.shown.string.mistakes):
            self.go_to(int(mistakes[0]) + 1)

    def _move(self, step: int) -> None:
        start = self._position
        self._glide.stop()
        if step and abs(step - start) < 2:
            with QSignalBlocker(self._glide):  # Each setter would announce a value of its own.
                self._glide.setStartValue(start)
                self._glide.setEndValue(float(step))
                self._glide.setDuration(min(_GLIDE_MS, self.transport.timer.interval()))
                self._glide.start()
            self.place_point(start)
        else:
            self.place_point(float(step))
        self._narrate()

    def _show_text(self) -> None:
        if self.field.text() != self._scenes.settings.text:
            self.field.setText(self._scenes.settings.text)

    def show_scene(self, scene: Scene) -> None:
        length = len(scene.string)
        if length != self.transport.last and scene.settings.text == self.field.text():
            self.transport.set_last(length)
            self.transport.timer.setInterval(
                max(16, min(_STEP_MS, _LONGEST_PLAY_MS // (length + 1)))
            )
        self.tape.show_scene(scene)
        self.overview.show_scene(scene)
        # In training the mistakes come and go, and the button would flicker.
        self._to_mistake.setVisible(scene.detail.at_rest and len(scene.string.mistakes) > 0)
        if self._seeking_mistake and scene.settings.text == self.field.text():
            self._seeking_mistake = False
            self._go_to_mistake()
        self._narrate()

    def _narrate(self) -> None:
        string = self.tape.shown.string
        if string.error:
            self.field.show_error(string.error)
            return
        if self.field.property("tone") == "wrong":
            self.field.clear_error()
        text, tone = describe_step(string, self.step)
        self.field.message.setText(text)
        set_tone(self.field.message, tone)
