"""From what is typed to the network's tokens, and from its leaves back to the typed names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from engine.errors import InputError
from engine.iraam.trees import Tree
from engine.languages.typed import read_symbols
from engine.parsing.arithmetic import OPERANDS, TOKENS
from engine.parsing.parser import Parser

# No limit on nesting is needed beside this: it bounds the depth of every reference tree.
MAX_TOKENS = 200
MAX_GRAMMAR_TOKENS = 80  # An ambiguous grammar's reference parse takes cubic time.

# A run of a, b and c alone is so many operands, since spaces are ignored and `a b` is two.
_ARITHMETIC = re.compile(
    r"(?P<plain>[abc]+(?!\w))|(?P<name>[^\W\d]\w*|\d+(?:\.\d+)?|\.\d+)|\S",
)
_COUNT_OR_SPACE = re.compile(r"[\s^{}0-9⁰¹²³⁴-⁹]*")
_LACKING = {
    "subtraction or negation": "-−–",
    "division": "/÷",
    "powers": "^",
    "remainders": "%",
    "comparisons": "=<>",
}
_WRITTEN_AS = {"×": "*", "·": "*", "⋅": "*", "[": "(", "{": "(", "]": ")", "}": ")"}


class Token(NamedTuple):
    text: str  # As typed.
    symbol: str  # As the network reads it.
    start: int
    end: int


def tokenise(parser: Parser, text: str) -> tuple[Token, ...]:
    """Refuses an unknown character, with its position."""
    arithmetic = parser.notation == "arithmetic"
    found = _arithmetic_tokens(text) if arithmetic else _symbol_tokens(text, parser.tokens)
    limit = MAX_GRAMMAR_TOKENS if parser.notation == "grammar" else MAX_TOKENS
    tokens = tuple(islice(found, limit + 1))
    if len(tokens) > limit:
        raise InputError(f"The input can have at most {limit} tokens.", tokens[-1].start)
    if not tokens:
        raise InputError("There is nothing to parse.", 0)
    return _renamed(tokens) if arithmetic else tokens


def named(tree: Tree, tokens: Sequence[Token]) -> Tree:
    """The tree with its operands' typed names.

    Where names share a symbol, the leaves with that symbol take them in the order typed. Nothing
    is moved, added or dropped, so the network's mistakes stay in sight.
    """
    if all(token.text == token.symbol for token in tokens):
        return tree
    typed: dict[str, list[str]] = {}
    for token in tokens:
        typed.setdefault(token.symbol, []).append(token.text)
    names = {symbol: chain(texts, repeat(texts[-1])) for symbol, texts in typed.items()}

    def rename(subtree: Tree) -> Tree:
        if isinstance(subtree, str):
            return next(names[subtree]) if subtree in names else subtree
        return tuple(map(rename, subtree))

    return rename(tree)


def _symbol_tokens(text: str, alphabet: Sequence[str]) -> Iterator[Token]:
    start = end = 0
    for index in read_symbols(text, alphabet):
        symbol = alphabet[index]
        found = text.find(symbol, end)
        # If it does not come next, it is a repeat, as in a^8, and shares the place of the first.
        if found >= 0 and _COUNT_OR_SPACE.fullmatch(text, end, found):
            start, end = found, found + len(symbol)
        yield Token(symbol, symbol, start, end)


def _arithmetic_tokens(text: str) -> Iterator[Token]:
    for match in _ARITHMETIC.finditer(text):
        if match["plain"]:
            for start, operand in enumerate(match[0], match.start()):
                yield Token(operand, operand, start, start + 1)
        elif match["name"] or match[0] in TOKENS:
            yield Token(match[0], match[0], *match.span())
        else:
            raise InputError(_complaint(match[0]), match.start())


def _renamed(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """Each new name takes the operand that stands for the fewest names so far."""
    symbols = {token.text: token.text for token in tokens if token.text in TOKENS}
    uses = Counter(symbols.keys())
    for token in tokens:
        if token.text not in symbols:
            symbols[token.text] = operand = min(OPERANDS, key=uses.__getitem__)
            uses[operand] += 1
    return tuple(token._replace(symbol=symbols[token.text]) for token in tokens)


def _complaint(character: str) -> str:
    if character in _WRITTEN_AS:
        return f"Write {character!r} as {_WRITTEN_AS[character]!r}."
    for meaning, signs in _LACKING.items():
        if character in signs:
            return f"This model has no {character!r}: it learned only + and *, not {meaning}."
    return f"{character!r} is not a name, a number, +, * or a round bracket."
