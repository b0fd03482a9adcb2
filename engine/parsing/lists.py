"""Many inputs at once: a row for each, and the accuracy."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from engine.errors import InputError
from engine.iraam.trees import s_expression
from engine.parsing.parse import Standing, Verdict, parse
from engine.parsing.parser import Parser

MAX_LINES = 100_000


class Row(msgspec.Struct, frozen=True):
    """Trees are S-expressions."""

    input: str
    tree: str
    reference: str | None
    acceptability: float | None
    right: bool | None
    verdict: Verdict | None
    suspect: int | None  # The offset in `input` of the token that went wrong.
    standing: Standing
    too_long: bool
    renamed: dict[str, str]


class Refusal(msgspec.Struct, frozen=True):
    input: str
    error: str
    position: int | None


@dataclass
class Tally:
    right: int = 0
    wrong: int = 0
    without_reference: int = 0
    refused: int = 0

    def add(self, row: Row | Refusal) -> None:
        if isinstance(row, Refusal):
            self.refused += 1
        else:
            self.right += row.right is True
            self.wrong += row.right is False
            self.without_reference += row.right is None

    @property
    def in_words(self) -> str:
        judged = self.right + self.wrong
        parts = {
            f"{self.right:,} of {judged:,} trees right ({self.right / max(judged, 1):.1%})": judged,
            f"{self.without_reference:,} with no reference tree": self.without_reference,
            f"{self.refused:,} could not be read": self.refused,
        }
        return "; ".join(part for part, count in parts.items() if count) or "Nothing to parse"


def inputs_in(text: str) -> list[str]:
    """The lines that are not blank."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MAX_LINES:
        raise InputError(f"There are {len(lines):,} lines; the limit is {MAX_LINES:,}.")
    return lines


def parse_each(parser: Parser, inputs: Iterable[str]) -> Iterator[Row | Refusal]:
    for text in inputs:
        try:
            result = parse(parser, text)
        except InputError as error:
            yield Refusal(text, str(error), error.position)
            continue
        yield Row(
            input=text,
            tree=s_expression(result.tree),
            reference=None if result.reference is None else s_expression(result.reference),
            acceptability=result.acceptability,
            right=result.right,
            verdict=result.verdict,
            suspect=None if result.suspect is None else result.tokens[result.suspect].start,
            standing=result.standing,
            too_long=result.too_long,
            renamed=result.renaming,
        )
