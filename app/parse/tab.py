"""The Parse tab: a list of parsers, and pages for one input, a list, and training."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from app.parse.model import ListedParser, ParseModel
from app.parse.saved import ParseState
from app.parse.state.projections import ParserProjections
from app.parse.state.requests import STARTERS
from app.parse.state.text_files import TextFile, read_any, read_inputs, read_training_text
from app.parse.views.input_page import STEP_MS, InputPage
from app.parse.views.list_page import ListPage
from app.parse.views.parser_form import ParserForm
from app.parse.views.training_control import TrainingControl
from app.runner import once
from app.shell.tab import Tab
from app.widgets.controls import describe
from app.widgets.dialogs import ask_open_path
from app.widgets.layout import GAP
from app.widgets.phrases import counted
from app.widgets.waiting import wait_for
from engine.errors import InputError
from engine.files.decoders import DecoderDocument
from engine.files.parsers import open_parser, save_parser
from engine.iraam.decoder import PixelDecoder
from engine.parsing.parser import Parser

_UNNOTICED_MS = 50
_HINTS = (
    "Type an input. One network reads it into a vector, and another unfolds that into the tree. "
    "Press play to watch.",
    "Paste many inputs, or open a file of them, to see how many of the networks' trees are right.",
    "Choose what to learn and press Train. The curves and sample trees show the networks learning.",
)


class ParseTab(Tab):
    title = "Parse"
    kinds = ("parser", "text")
    adds = ("parser",)
    state_type = ParseState
    view_fields = ("chosen", "page", "step", "typed", "levys_form", "hide_right", "request", "run")

    def __init__(self) -> None:
        super().__init__()
        self.model = ParseModel()
        self.form, self.input, self.list = ParserForm(), InputPage(), ListPage()
        self.trainer = TrainingControl(self, self._keep, self.model.find)
        self._opener = self.new_runner()
        self._inherited: str | None = None  # The input that was there when the parser changed.
        self._saved_step: int | None = None  # Where to go once a restored parser is ready.
        self._build()
        self._connect()
        self.choose(self.model.chosen)

    def _build(self) -> None:
        self.settings.add(self.form)
        self.settings.add(self.trainer.form).setContentsMargins(0, GAP, 0, 0)
        self.pages = QTabWidget()
        describe(self.pages.tabBar(), "Parse pages", "One input, a list of them, or training.")
        pages = {"One input": self.input, "A list": self.list, "Training": self.trainer.page}
        for title, page in pages.items():
            page.setContentsMargins(0, GAP - 2, 0, 0)
            self.pages.addTab(page, title)
        self.pages.setCornerWidget(self.trainer.form.spare_button)
        self.trainer.form.spare_button.hide()
        self.body.addWidget(self.pages)
        self.add_save_action("Save parser…", "parser.json", self._save_parser)
        gif = self.add_save_action("Export step-through as GIF…", "parse.gif", self._record)
        self.input.parsed.connect(gif.setEnabled)
        self.pages.currentChanged.connect(lambda page: self.set_hint(_HINTS[page]))
        self.set_hint(_HINTS[0])

    def _connect(self) -> None:
        self.form.chosen.connect(self._pick)
        self.form.removal_wanted.connect(self._remove)
        self.form.string_chosen.connect(self._show_input)
        self.list.table.input_chosen.connect(self._show_input)
        self._opener.done.connect(self._use)
        self.trainer.attention_wanted.connect(self._show_training)
        self.trainer.busy_changed.connect(self.form.train_on.setDisabled)
        self.form.more_training_wanted.connect(self._train_on)
        self.list.samples_wanted.connect(self._list_samples)
        self.trainer.complained.connect(self.complain)
        self.trainer.page.trial_wanted.connect(self._try_trained)
        what = "a grammar, a table of strings and trees, or Penn trees"
        self.trainer.page.editor.file_wanted.connect(
            partial(self._ask_for, what, read_training_text)
        )
        self.list.file_wanted.connect(partial(self._ask_for, "a list of inputs", read_inputs))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and self.pages.currentWidget() is self.input:
            self.input.field.setFocus()

    def set_presenting(self, presenting: bool) -> None:
        super().set_presenting(presenting)
        self.trainer.form.spare_button.setVisible(presenting)
        self.input.vector.setVisible(not presenting)  # Enlarged, it would crowd the trees out.

    def choose(self, entry: ListedParser) -> None:
        self.model.chosen = entry
        self.form.show_parsers(self.model)
        self._inherited = self.input.field.text()
        self._opener.cancel()
        self.trainer.refresh()
        if entry.projections:
            self._use(entry.projections)
            return
        self.input.set_projections(None)
        self.list.set_parser(None)
        self.set_status(f"Opening {entry.title}…")
        # Uncompiled, the tree map of a shipped decoder takes a second; a large one takes minutes.
        large = not entry.shipped and isinstance(entry.load().decoder, PixelDecoder)
        self._opener.call(entry.prepare, needs_machine_code=large)
        if self.isVisible() and self._opener.wait(_UNNOTICED_MS):  # Building it took long enough.
            self._opener.hand_over()

    def receive_decoder(self, decoder: PixelDecoder) -> None:
        self.trainer.take_decoder(decoder)

    def open_file(self, path: Path, kind: str) -> None:
        if kind == "parser":
            if parser := wait_for(self, "Opening", once(partial(open_parser, path))):
                self.choose(self.model.add(path.name.encode(errors="replace").decode(), parser))
                self.pages.setCurrentWidget(self.input)
        elif file := self._read(read_any, path):
            self._take(file)

    def save_state(self) -> ParseState:
        chosen, trainer, transport = self.model.chosen, self.trainer, self.input.transport
        own, run = {entry.title: entry.document for entry in self.model.own}, trainer.run
        if in_progress := trainer.in_progress():
            run, document = in_progress
            run = msgspec.structs.replace(run, title=self.model.free_title(run.title))
            own[run.title] = document
        return ParseState(
            own=own,
            chosen=chosen.shipped or chosen.title,
            page=self.pages.currentIndex(),
            text=self.input.field.text(),
            typed=self.input.typed,
            levys_form=self.input.levys_form.isChecked(),
            step=transport.position if transport.position < transport.last else self._saved_step,
            listed=self.list.box.text(),
            hide_right=self.list.mistakes.isChecked(),
            request=trainer.form.request(""),
            texts=dict(trainer.page.editor.texts),
            decoder=DecoderDocument.of(trainer.decoder) if trainer.decoder else None,
            run=run,
        )

    def work_in(self, state: ParseState) -> dict[str, Any]:
        """An input that was chosen from a list comes back with one click."""
        return super().work_in(state) | {"text": state.text if state.typed else ""}

    def restore_state(self, state: ParseState) -> None:
        for title, document in state.own.items():
            self.model.add(title, document.parser()).document = document
        if (chosen := self.model.find(state.chosen)) is None:
            raise InputError(f"The workspace has no parser called {state.chosen!r}.")
        decoder = state.decoder.decoder() if state.decoder else None
        if not isinstance(decoder, PixelDecoder | None):
            raise InputError("The decoder that was sent to the Parse tab must work on pixels.")
        self.trainer.decoder, self.trainer.run = decoder, state.run
        self.trainer.page.editor.texts |= state.texts
        self.trainer.form.set_request(state.request)
        self.trainer.show_source()
        self.list.box.set_text(state.listed)
        self.list.mistakes.setChecked(state.hide_right)
        self.choose(chosen)
        self.input.field.setText(state.text)
        self.input.typed = state.typed
        self.input.levys_form.setChecked(state.levys_form)
        self._inherited, self._saved_step = None, state.step
        if self.input.projections:
            self._use(self.input.projections)
        self.pages.setCurrentIndex(state.page)

    def _use(self, projections: ParserProjections) -> None:
        parser, text = projections.parser, self.input.field.text()
        self.form.show_parser(parser, own=not self.model.chosen.shipped)
        self.list.set_parser(parser)
        if text == self._inherited and not projections.suits(text):
            self.input.enter(projections.first_text)
        self.input.set_projections(projections)
        if self._saved_step is not None:
            self.input.go_to(self._saved_step)
            self._saved_step = None
        self.set_status(
            f"{self.model.chosen.title} · an SCN of {counted(parser.network.units, 'state unit')}"
            f" · a decoder of {counted(parser.decoder.units, 'unit')}"
        )

    def _pick(self, place: int) -> None:
        self.choose(self.model.entries[place])
        self.trainer.offer_retraining(self.model.chosen.shipped)

    def _keep(self, title: str, parser: Parser) -> str:
        """A run that ends behind another page does not change the parser under the user's hands."""
        entry = self.model.add(title, parser)
        if self.pages.currentWidget() is self.trainer.page:
            self.choose(entry)
        else:
            self.form.show_parsers(self.model)
        return entry.title

    def _remove(self) -> None:
        entry, entries = self.model.chosen, self.model.entries

        def remove() -> None:
            entries.remove(entry)
            self.choose(entries[0])

        def restore() -> None:
            entry.title = self.model.free_title(entry.title)
            entries.append(entry)
            self.choose(entry)

        remove()
        self.record_change("Remove parser", restore, remove)

    def _show_input(self, text: str) -> None:
        self.input.enter(text)
        self.pages.setCurrentWidget(self.input)

    def _show_training(self) -> None:
        self.pages.setCurrentWidget(self.trainer.page)

    def _try_trained(self) -> None:
        if entry := self.trainer.run and self.model.find(self.trainer.run.title):
            self.choose(entry)
            self.pages.setCurrentWidget(self.input)
            self.input.field.setFocus()

    def _train_on(self) -> None:
        self.trainer.train_on(self.model.chosen.title, self.model.chosen.load())

    def _list_samples(self) -> None:
        self._take_if_allowed(TextFile("inputs", self.list.samples))

    def _ask_for(self, what: str, read: Callable[[Path], TextFile]) -> None:
        if path := ask_open_path(self, f"Open {what}"):
            with self.reporting():
                if file := self._read(read, path):
                    self._take_if_allowed(file)

    def _read(self, read: Callable[[Path], TextFile], path: Path) -> TextFile | None:
        return wait_for(self, "Reading", once(partial(read, path)))

    def _take_if_allowed(self, file: TextFile) -> None:
        """Ask first, if the text would replace some that the user wrote."""
        if file.holds == "inputs":
            old = self.list.box.text()
        else:
            old = self.trainer.page.editor.texts[self.trainer.destination(file.holds)]
        replaceable = ("", file.text, self.list.samples, *STARTERS.values())
        if old in replaceable or self.may_replace_work():
            self._take(file)

    def _take(self, file: TextFile) -> None:
        if file.holds == "inputs":
            self.list.take(file.text)
            self.pages.setCurrentWidget(self.list)
        else:
            self.trainer.take_text(file.holds, file.text)

    def _save_parser(self, path: Path) -> None:
        load = self.model.chosen.load
        wait_for(self, "Saving", once(lambda: save_parser(path, load())))

    def _record(self, path: Path) -> None:
        page = self.input
        if page.steps is None:
            raise InputError("Type an input first; the GIF shows its parse step by step.")
        self.pages.setCurrentWidget(page)
        back = partial(page.go_to, page.transport.position)
        recorder = self.record_gif(path, page, page.steps.last + 1, page.go_to, STEP_MS)
        recorder.finished.connect(lambda: back())
