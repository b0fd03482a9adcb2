"""The user's text files: what each is for. A faulty one is refused before it replaces anything."""

from pathlib import Path
from typing import Literal, NamedTuple

from engine.files.disk import read_text
from engine.parsing.lists import inputs_in
from engine.parsing.own import course_from_text, is_course


class TextFile(NamedTuple):
    holds: Literal["inputs", "grammar", "table"]
    text: str


def read_any(path: Path) -> TextFile:
    return read_course(path) if is_course(read_text(path)) else read_inputs(path)


def read_inputs(path: Path) -> TextFile:
    text = read_text(path)
    inputs_in(text)
    return TextFile("inputs", text)


def read_course(path: Path) -> TextFile:
    """JFLAP's XML is turned into rules; any other text stays as its author wrote it."""
    text = read_text(path)
    if rules := course_from_text(path.stem, text).grammar:
        return TextFile("grammar", rules if text.lstrip().startswith("<") else text)
    return TextFile("table", text)
