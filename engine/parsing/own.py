"""A user's grammar, or table of strings and trees, as a course for a parser."""

import re

from engine.languages.grammar_text import ARROW, read_grammar
from engine.languages.jflap import read_jflap
from engine.parsing.courses import Course, grammar_course, table_course
from engine.parsing.pairs import read_pairs

# A table may use arrows too, but what follows each of them is a tree.
_RULE = re.compile(rf"^[^\S\n]*[\w/][\w/^<>-]*\s*(?:{ARROW})", re.MULTILINE)
_ARROW_TO_TREE = re.compile(rf"^[^#\n]*(?:{ARROW})\s*\([^'\"\n]*\)\s*$", re.MULTILINE)


def course_from_text(name: str, text: str, longest: int | None = None) -> Course:
    """A JFLAP grammar, a grammar in NLTK's notation, or a table. `longest` applies to grammars."""
    if text.lstrip().startswith("<") and "<structure" in text:
        return grammar_course(name, read_jflap(text), longest)
    if _RULE.search(text) and not _ARROW_TO_TREE.search(text):
        return grammar_course(name, read_grammar(text), longest)
    return table_course(name, read_pairs(text))
