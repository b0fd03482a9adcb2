"""Tables of strings and their trees, as people type them or save them from a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, dropwhile
from typing import NamedTuple

from engine.errors import InputError
from engine.iraam.trees import CUT_OFF, leaves, read_tree
from engine.parsing.parser import BLANK, Example, unspaced
from engine.parsing.tokens import MAX_TOKENS

MAX_PAIRS = 100_000

_SEPARATORS = "\t,;|"
_ARROW = re.compile(r"\s*(?:->|=>|→)\s*")
_STRING_TITLES = {"string", "input", "text", "sentence", "expression"}
_TREE_TITLES = {"tree", "parse", "target"}
_WORD = re.compile(
    r"[\w\u0900-\u0eff]+|\S"
)  # \w leaves out the vowel signs of South Asian scripts.
_SNIFFED_CHARACTERS = 20_000


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_pairs(text: str) -> tuple[Example, ...]:
    """Each row has a string and an S-expression. A title, a header and empty rows are skipped."""
    lines = list(io.StringIO(text, newline=""))
    starts = [0, *accumulate(map(len, lines))]
    rows, string_column, tree_column = _body(_rows(lines))
    if len(rows) > MAX_PAIRS:
        raise InputError(f"The table has {len(rows):,} rows; the limit is {MAX_PAIRS:,}.")
    examples: dict[str, Example] = {}
    for line, cells in rows:
        try:
            composed = [unicodedata.normalize("NFC", cell) for cell in cells]
            example = _example(_cell(composed, string_column), _cell(composed, tree_column))
            if examples.setdefault(unspaced(example.text), example).tree != example.tree:
                raise InputError(f"An earlier row gives {example.text!r} another tree.")
        except InputError as error:
            raise InputError(f"Line {line + 1}: {error}", starts[line]) from error
    return tuple(examples.values())


def has_pairs(text: str) -> bool:
    """Whether the text begins like such a table, even a faulty one."""
    return any(_has_pair(row.cells) for row in _rows(text[:_SNIFFED_CHARACTERS].splitlines()))


def tokens_of(examples: Sequence[Example]) -> list[tuple[str, ...]]:
    """Words and signs if any string has a space in it, and otherwise single characters."""
    spaced = any(len(text.split()) > 1 for text, _ in examples)
    strings = [tuple(_WORD.findall(text) if spaced else text) for text, _ in examples]
    if max(map(len, strings)) > MAX_TOKENS:
        raise InputError(f"A string can have at most {MAX_TOKENS} tokens.")
    return strings


def _example(text: str, written: str) -> Example:
    if not text or not written:
        raise InputError("A row needs a string and then its tree, as in a+b, (+ a b).")
    tree = read_tree(written)
    if reserved := {BLANK, CUT_OFF}.intersection(leaves(tree)):
        raise InputError(f"The leaf {min(reserved)} is reserved.")
    return Example(text, tree)


def _rows(lines: list[str]) -> list[_Row]:
    """Split at whichever separator gives most rows with a tree beside something else."""
    sample = "".join(lines)[:_SNIFFED_CHARACTERS].splitlines()
    separator = max(
        [*_SEPARATORS, None],
        key=lambda each: sum(_has_pair(row.cells) for row in _split(sample, each)),
    )
    return [row for row in _split(lines, separator) if any(row.cells)]


def _split(lines: list[str], separator: str | None) -> Iterator[_Row]:
    """None stands for an arrow."""
    for number, line in enumerate(lines):
        if line.lstrip().startswith(("#", "```")):
            continue
        if separator is None:
            cells = _ARROW.split(line, maxsplit=1)
        elif len(line) > csv.field_size_limit():
            raise InputError(f"Line {number + 1} is too long to hold a string and its tree.")
        else:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        yield _Row(number, [cell.strip() for cell in cells])


def _body(rows: list[_Row]) -> tuple[list[_Row], int, int]:
    """The rows under any title and header, the column of strings, and that of trees."""
    first = next((place for place, row in enumerate(rows) if _has_pair(row.cells)), None)
    if first is None:
        raise InputError("No row has a string and a tree in brackets, as in a+b, (+ a b).", 0)
    for place, row in enumerate(rows[:first]):
        titles = [cell.casefold().removesuffix("s") for cell in row.cells]
        strings = [column for column, title in enumerate(titles) if title in _STRING_TITLES]
        trees = [column for column, title in enumerate(titles) if title in _TREE_TITLES]
        if strings and trees:
            return (
                [each for each in rows[place + 1 :] if each.cells != row.cells],
                strings[0],
                trees[0],
            )
    columns = sorted({at for row in rows[first:] for at, cell in enumerate(row.cells) if cell})
    if len(columns) > 2:
        raise InputError("With more than two columns, head two of them 'string' and 'tree'.", 0)
    string, tree = sorted(columns, key=lambda at: sum(_is_node(_cell(c, at)) for _, c in rows))
    # An unknown header looks like a string whose tree is one leaf, but no other tree has that leaf.
    known = {word for _, cells in rows[first:] for word in re.split(r"[()\s]", _cell(cells, tree))}

    def is_heading(row: _Row) -> bool:
        written = _cell(row.cells, tree)
        return not set(written) & set("()（）") and written not in known - {""}

    return list(dropwhile(is_heading, rows)), string, tree


def _has_pair(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(map(_is_node, cells))


def _is_node(cell: str) -> bool:
    return cell.startswith("(") and " " in cell


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""
