"""The parsers to choose from: those that ship, and those that the user has trained or opened."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count

from app.parse.atlas import Atlas
from engine.files.parsers import DEFAULT, SHIPPED, ParserDocument, shipped_parser
from engine.parsing.parser import Parser


@dataclass(eq=False)
class Entry:
    title: str
    load: Callable[[], Parser]
    shipped: str | None = None  # Its name, if it ships.
    atlas: Atlas | None = None  # Once it has been prepared.

    @cached_property
    def document(self) -> ParserDocument:
        return ParserDocument.of(self.load())

    def prepare(self) -> Atlas:
        """Do all that is slow, so that typing and saving are not. It can run on a worker."""
        if not self.shipped:
            _ = self.document
        self.atlas = Atlas.of(self.load())
        return self.atlas


class Library:
    def __init__(self) -> None:
        self.entries = [
            Entry(title, partial(shipped_parser, name), name) for name, title in SHIPPED.items()
        ]
        self.chosen = next(entry for entry in self.entries if entry.shipped == DEFAULT)

    @property
    def own(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.shipped]

    def find(self, title: str) -> Entry | None:
        """A shipped parser also answers to its name."""
        return next((each for each in self.entries if title in (each.title, each.shipped)), None)

    def free_title(self, title: str) -> str:
        """A title that is taken gets a number."""
        numbered = (title if number == 1 else f"{title} ({number})" for number in count(1))
        return next(free for free in numbered if not self.find(free))

    def add(self, title: str, parser: Parser) -> Entry:
        entry = Entry(self.free_title(title), lambda: parser)
        self.entries.append(entry)
        return entry
