"""A list of inputs, parsed a slice at a time, and its rows as text."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from app.parse.words import STANDINGS
from engine.files.tables import csv_text
from engine.parsing.lists import Refusal, Row, Tally, inputs_in, parse_each
from engine.parsing.parser import Parser

SLICE_SECONDS = 0.03


@dataclass(frozen=True, eq=False)
class Listing:
    """Successive listings share `_rows`, which only ever grows; each owns the first `count`."""

    _rows: list[Row | Refusal] = field(default_factory=list)
    count: int = 0
    total: int = 0
    tally: Tally = field(default_factory=Tally)

    def rows(self, start: int = 0) -> list[Row | Refusal]:
        return self._rows[start : self.count]


def list_inputs(parser: Parser, text: str) -> Iterator[Listing]:
    inputs = inputs_in(text)
    rows: list[Row | Refusal] = []
    tally, due = Tally(), time.monotonic() + SLICE_SECONDS
    for row in parse_each(parser, inputs):
        rows.append(row)
        tally.add(row)
        if time.monotonic() > due:
            yield Listing(rows, len(rows), len(inputs), replace(tally))
            due = time.monotonic() + SLICE_SECONDS
    yield Listing(rows, len(rows), len(inputs), tally)


def outcome(row: Row | Refusal) -> str:
    if isinstance(row, Refusal):
        return "unreadable"
    if row.right is not None:
        return "right" if row.right else "wrong"
    return row.verdict if row.verdict in ("ill-formed", "unfinished") else "no reference"


def standing(row: Row) -> str:
    return "Longer than trained" if row.too_long else STANDINGS[row.standing]


def listing_csv(listing: Listing) -> str:
    header = "input", "result", "tree", "reference", "acceptability", "standing", "error"
    return csv_text(header, map(_cells, listing.rows()))


def _cells(row: Row | Refusal) -> tuple[object, ...]:
    if isinstance(row, Refusal):
        return row.input, outcome(row), None, None, None, None, row.error
    return row.input, outcome(row), row.tree, row.reference, row.acceptability, standing(row), None
