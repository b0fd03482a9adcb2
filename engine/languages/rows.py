"""What the readers of lists share: numbered lines, words for labels, and symbols."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import InputError
from engine.languages.corpus import ACCEPTED, REJECTED, UNKNOWN, Corpus

_YES = "1 1.0 +1 + true t yes y accept accepted positive pos"
_NO = "0 0.0 - false f no n reject rejected negative neg"
LABELS = dict.fromkeys(_YES.split(), ACCEPTED) | dict.fromkeys(_NO.split(), REJECTED)
LABELS |= {"-1": UNKNOWN, "?": UNKNOWN}

_EMPTY_STRING = ("ε", "λ")


class Line(NamedTuple):
    number: int
    text: str


def labels_of(cells: Sequence[Line]) -> str:
    """An empty cell is an unknown label. So is -1, unless it is the only way to say no."""
    words = [cell.text.strip().lower() for cell in cells]
    meanings = LABELS | {"": UNKNOWN}
    if not any(meanings.get(word) == REJECTED for word in set(words)):
        meanings["-1"] = REJECTED
    for word, (number, text) in zip(words, cells, strict=True):
        if word not in meanings:
            raise InputError(
                f"On line {number}, {text.strip()[:30]!r} is not a label; "
                "use 1/0, true/false, yes/no, +/- or accept/reject."
            )
    return "".join(map(meanings.__getitem__, words))


def corpus_of(cells: Sequence[Line], labels: str, layout: str) -> Corpus:
    """Symbols are words if the strings have spaces in them, and characters if not."""
    rows = [" ".join(cell.text.split()) for cell in cells]
    rows = ["" if row in _EMPTY_STRING else row for row in rows]
    spaced = [at for at, row in enumerate(rows) if " " in row]
    solid = [at for at, row in enumerate(rows) if len(row) > 1 and " " not in row]
    if spaced and solid:
        words = {word for at in spaced for word in rows[at].split()}
        strangers = [at for at in solid if rows[at] not in words]
        if strangers and (len(strangers) > len(spaced) or max(map(len, words)) == 1):
            raise InputError(
                f"Line {cells[spaced[0]].number} has spaces between its symbols and line "
                f"{cells[strangers[0]].number} has none; write all the strings the same way."
            )
    return Corpus(rows=tuple(rows), labels=labels, spaced=bool(spaced), layout=layout)
