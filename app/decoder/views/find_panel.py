"""The inverse direction: from a typed tree to the pixels that decode to it."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget

from app.runner import Runner
from app.widgets.controls import Tone, describe, label, set_tone
from app.widgets.feedback import TextField
from app.widgets.layout import stack
from app.widgets.phrases import counted
from engine.arrays import Flags, Floats
from engine.errors import InputError
from engine.iraam.regions import aim_at
from engine.iraam.tree_map import TreeMap
from engine.iraam.trees import Tree, read_tree, s_expression

_SUGGESTIONS = 30


class SearchResult(NamedTuple):
    suggestions: list[str]
    region: Flags | None = None
    point: Floats | None = None
    words: str = ""


class FindPanel(QWidget):
    found = Signal()  # The `result` has changed.
    point_found = Signal(object)  # Only after typing, not each time that the map changes

    def __init__(self) -> None:
        super().__init__()
        self.field = TextField(
            "Tree to find",
            "Type an S-expression to see every pixel that decodes to it.",
            "Type a tree, such as (a b)",
        )
        self.suggestions = describe(
            QListWidget(), "Small trees", "Trees that this decoder gives, the commonest first."
        )
        self.verdict = label(wrap=True)
        self.result = SearchResult([])
        self._trees: TreeMap | None = None
        self._typed = False
        self._runner = Runner(self)
        self._runner.done.connect(self._show)
        self._hint = label(tone="hint", wrap=True)
        self.setLayout(stack(self.field, self.verdict, self._hint, (self.suggestions, 1), gap=4))
        self.field.textChanged.connect(self._retyped)
        self.suggestions.itemClicked.connect(lambda item: self.field.enter(item.text()))
        self.suggestions.itemActivated.connect(lambda item: self.field.enter(item.text()))

    def show_map(self, trees: TreeMap) -> None:
        self._trees = trees
        self._search()

    def forget_map(self) -> None:
        """What is typed from now on is looked for in the map that is on its way."""
        self._trees = None
        self._runner.cancel()

    def restore(self, text: str) -> None:
        """Set the text without moving the point to its tree."""
        self.field.setText(text)
        self._typed = False

    def _retyped(self) -> None:
        self._typed = True
        self._search()

    def _search(self) -> None:
        tree = None
        self.field.clear_error()
        try:
            if self.field.text().strip():
                tree = read_tree(self.field.text())
            else:
                self._say("", "plain")
        except InputError as error:
            self.field.show_error(error)
            self._say(str(error), "wrong")
        if self._trees is not None:
            self._runner.call(partial(_find, self._trees, tree))

    def _show(self, result: SearchResult) -> None:
        if result.suggestions != self.result.suggestions:
            self.suggestions.clear()
            self.suggestions.addItems(result.suggestions)
        some = "Or pick one of its small trees:"
        self._hint.setText(some if result.suggestions else "This decoder has no small trees.")
        if result.words:
            self._say(result.words, "warning" if result.region is None else "right")
        self.result = result
        self.found.emit()
        if self._typed and result.point is not None:
            self.point_found.emit(result.point)
        self._typed = False

    def _say(self, words: str, tone: Tone) -> None:
        self.verdict.setText(words)
        set_tone(self.verdict, tone)


def _find(trees: TreeMap, tree: "Tree | None") -> SearchResult:
    suggestions = [s_expression(each) for each in trees.commonest_trees(_SUGGESTIONS)]
    if tree is None:
        return SearchResult(suggestions)
    try:
        region = trees.require(tree)
    except InputError as error:
        return SearchResult(suggestions, words=str(error))
    words = (
        f"Its region is {counted(int(region.sum()), 'pixel')}, {region.mean():.3%} of the square."
    )
    return SearchResult(suggestions, region, aim_at(region), words)
