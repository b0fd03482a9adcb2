"""Tables as CSV, safe to open in a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.files.disk import write_bytes

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Numbers keep every digit; None and NaN are empty cells; text never becomes a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def save_csv(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8-sig"))  # Without the mark, Excel garbles λ and ⁿ.


def _cell(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return "'" + value
    return value
