"""Tables as LaTeX that needs no package."""

import re
import unicodedata
from collections.abc import Sequence

_SYMBOLS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[*"},  # Either would join the \\ of the row before.
    **{sign: f"${sign}$" for sign in "<>|"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "–": "--",
    "—": "---",
    "−": "$-$",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "±": r"$\pm$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≈": r"$\approx$",
    "∞": r"$\infty$",
    "→": r"$\to$",
    "…": r"\dots{}",
    "✓": r"$\surd$",
    "✗": r"$\times$",
    "★": r"$\star$",
    "⊣": r"$\dashv$",
    "∅": r"$\emptyset$",
    "∘": r"$\circ$",
    "∗": r"$\ast$",
    "√": r"$\surd$",
    "′": "$'$",
    "≠": r"$\ne$",
    "∪": r"$\cup$",
    "λ": r"$\lambda$",
    "Λ": r"$\Lambda$",
    **{letter: f"$\\{unicodedata.name(letter).split()[-1].title()}$" for letter in "ΓΔΘΞΠΣΦΨΩ"},
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$"
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    },
}
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
_NUMBER = re.compile(r"[-−+]?[\d.,]+%?|[–—]?")


def latex_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A `tabular`, with the columns of numbers set to the right."""
    columns = "".join(
        "r" if all(_NUMBER.fullmatch(row[column]) for row in rows) else "l"
        for column in range(len(headings))
    )
    heading, *body = (" & ".join(map(_escaped, row)) + r" \\" for row in (headings, *rows))
    lines = rf"\begin{{tabular}}{{{columns}}}", r"\hline", heading, r"\hline", *body, r"\hline"
    return "\n".join([*lines, r"\end{tabular}", ""])


def _escaped(text: str) -> str:
    return "".join(map(_escaped_character, " ".join(text.split())))


def _escaped_character(character: str) -> str:
    if script := _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0]):
        return f"{script}{{{_escaped(unicodedata.normalize('NFKC', character))}}}"
    return _SYMBOLS.get(character, character)
