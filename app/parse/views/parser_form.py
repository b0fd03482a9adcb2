"""The part of the settings column that chooses a parser, and lists its strings."""

from PySide6.QtCore import QModelIndex, QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QListView, QSizePolicy, QTabBar

from app.parse.model import ParseModel
from app.parse.views.score_bars import ScoreBars
from app.widgets.controls import button, choice, describe, icon_button, label
from app.widgets.layout import Form
from engine.parsing.data.sources import can_train_on
from engine.parsing.parser import Parser

_LIST_HEIGHT = 140


class ParserForm(Form):
    chosen = Signal(int)  # With a place in the list.
    removal_wanted = Signal()
    more_training_wanted = Signal()
    string_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._parser: Parser | None = None
        self.add_heading("Parser")
        self.parsers = describe(choice(), "Parser", "Which pair of networks reads the input.")
        self._remove = icon_button(
            "Remove parser",
            "Take this parser off the list. Undo brings it back.",
            self.removal_wanted.emit,
            "delete-outline",
        )
        self.add_across((self.parsers, 1), self._remove)
        self.description = self.add(label(tone="hint", wrap=True))
        self.description.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self._build_strings()
        self._scores_heading = self.add(label(tone="hint", wrap=True))
        self.scores = self.add(ScoreBars())
        self.train_on = self.add(
            button(
                "Train on",
                "Train this parser for as long again, on new strings. The result joins the list.",
                self.more_training_wanted.emit,
            )
        )
        self.train_on.hide()
        self.parsers.currentIndexChanged.connect(self.chosen)

    def _build_strings(self) -> None:
        self._sides = self.add(QTabBar(drawBase=False, expanding=False, usesScrollButtons=False))
        describe(self._sides, "Kind of strings", "Those it was trained on, or some it never saw.")
        self._sides.addTab("Training strings")
        self._sides.addTab("Held out")
        self._texts = QStringListModel(self)
        self.strings = self.add(describe(QListView(), "Strings", "Click one to parse it."))
        self.strings.setModel(self._texts)
        self.strings.setUniformItemSizes(True)
        self.strings.setSpacing(2)
        self.strings.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.strings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.strings.setFixedHeight(_LIST_HEIGHT)
        self._sides.currentChanged.connect(self._list_strings)
        self.strings.clicked.connect(self._choose)
        self.strings.activated.connect(self._choose)

    def show_parsers(self, model: ParseModel) -> None:
        with QSignalBlocker(self.parsers):
            self.parsers.clear()
            self.parsers.addItems([entry.title for entry in model.entries])
            self.parsers.setCurrentIndex(model.entries.index(model.chosen))
        if model.chosen.projections is None:
            self.train_on.hide()
        self._remove.setVisible(not model.chosen.shipped)

    def show_parser(self, parser: Parser, own: bool) -> None:
        self.train_on.setVisible(own and can_train_on(parser))
        self._parser = parser
        self.description.setText(parser.description)
        with QSignalBlocker(self._sides):
            self._sides.setTabVisible(0, bool(parser.examples))
            self._sides.setTabVisible(1, bool(parser.held_out))
            self._sides.setTabText(1, "Held out" if parser.examples else "Held-out strings")
            self._sides.setCurrentIndex(0 if parser.examples else 1)
        self._list_strings()
        self.strings.setVisible(bool(parser.examples or parser.held_out))
        self._scores_heading.setText(f"Held-out trees right, by {parser.size_name}")
        self.scores.show_scores(parser.scores, parser.size_name)
        for part in (self._scores_heading, self.scores):
            part.setVisible(bool(parser.scores))

    def _list_strings(self) -> None:
        if self._parser:
            listed = self._parser.held_out if self._sides.currentIndex() else self._parser.examples
            self._texts.setStringList([text for text, _ in listed])

    def _choose(self, index: QModelIndex) -> None:
        self.string_chosen.emit(index.data())
