"""Arithmetic expressions in the network's own symbols: their spellings, and which are held out.

Here a tree is an operand, `(operator, left, right)`, `(SIGN, operand)` or `(FUNCTION, argument)`.
"""

import zlib
from collections.abc import Sequence
from random import Random

import numpy as np

from engine.arrays import Flags
from engine.iraam.trees import Tree
from engine.parsing.parser import BLANK

# An expression over these tokens alone can be read literally: its tree vector then holds every
# operand and operator. In any other, each operand is read as ANY_OPERAND, and the vector holds only
# the tree's shape, which takes half as many bits.
LETTERS = ("a", "b", "c")
LITERAL_OPERATORS = ("+", "*")
LITERAL_TOKENS = (*LETTERS, *LITERAL_OPERATORS, "(", ")")

ANY_OPERAND, ANY_OPERATOR, SIGN, FUNCTION = "x", "∘", "-", "f"
OPERANDS = (*LETTERS, ANY_OPERAND)
OPERATORS = (*LITERAL_OPERATORS, "^")
TOKENS = (*LITERAL_TOKENS, ANY_OPERAND, "^", SIGN, FUNCTION)
TERMINALS = (*LETTERS, *LITERAL_OPERATORS, ANY_OPERAND, ANY_OPERATOR, BLANK)

LEAST_HELD_OUT = 4  # Operands.

# How tightly each operator binds, and how tightly its left and right operands must to go without
# brackets. A sign may stand in an exponent, as in a^-b.
_BINDING = {"+": (0, 0, 1), "*": (1, 1, 2), "^": (3, 4, 2)}
_SIGN_BINDING = 2

_OPERAND_NEXT = (*OPERANDS, "(", SIGN, FUNCTION)
_OPERAND_DUE, _BRACKET_DUE, _INSIDE, _OUTSIDE = range(4)
_END = ""
_LEGAL = np.array(
    [
        [token in allowed for token in (*TOKENS, _END)]
        for allowed in (_OPERAND_NEXT, ("(",), (*OPERATORS, ")"), (*OPERATORS, _END))
    ]
)


def spelling(tree: Tree, least: int = 0) -> str:
    """With no spaces and the fewest brackets. An operator that binds below `least` needs them."""
    if isinstance(tree, str):
        return tree
    if len(tree) == 3:
        binding, left, right = _BINDING[tree[0]]  # type: ignore[index]
        text = f"{spelling(tree[1], left)}{tree[0]}{spelling(tree[2], right)}"
    elif tree[0] == SIGN:
        binding, text = _SIGN_BINDING, SIGN + spelling(tree[1], _SIGN_BINDING)
    else:
        return f"{FUNCTION}({spelling(tree[1])})"
    return f"({text})" if binding < least else text


def loose_spelling(tree: Tree, rng: Random, inner: float, leaf: float, again: float) -> str:
    """With redundant brackets: an operation gets them with the chance `inner`, an operand with the
    chance `leaf`, and each pair gets another with the chance `again`."""

    def spell(subtree: Tree, least: int) -> str:
        if isinstance(subtree, str):
            text, wrap = subtree, rng.random() < leaf
        else:
            if len(subtree) == 3:
                binding, left, right = _BINDING[subtree[0]]  # type: ignore[index]
                text = f"{spell(subtree[1], left)}{subtree[0]}{spell(subtree[2], right)}"
            elif subtree[0] == SIGN:
                binding, text = _SIGN_BINDING, SIGN + spell(subtree[1], _SIGN_BINDING)
            else:
                binding, text = least, f"{FUNCTION}({spell(subtree[1], 0)})"
            wrap = binding < least or rng.random() < inner
        while wrap:
            text, wrap = f"({text})", rng.random() < again
        return text

    return spell(tree, 0)


def shape_of(tree: Tree) -> Tree:
    """What the decoder is to give for a tree over ANY_OPERAND.

    A sign or a function is an operator with one more leaf for its left operand. The lexer
    knows which leaves those are, so the vector need not tell them from operands.
    """
    if isinstance(tree, str):
        return tree
    left = shape_of(tree[1]) if len(tree) == 3 else ANY_OPERAND
    return ANY_OPERATOR, left, shape_of(tree[-1])


def legal_tokens(symbols: Sequence[str]) -> Flags:
    """`[symbols + 1, TOKENS + 1]`: which tokens, and whether the end, may follow each prefix."""
    depth, situations = 0, [_OPERAND_DUE]
    for symbol in symbols:
        depth += (symbol == "(") - (symbol == ")")
        if symbol in OPERANDS or symbol == ")":
            situations.append(_INSIDE if depth else _OUTSIDE)
        else:
            situations.append(_BRACKET_DUE if symbol == FUNCTION else _OPERAND_DUE)
    return _LEGAL[situations]


def operand_count(symbols: Sequence[str]) -> int:
    """The size of an expression."""
    return sum(map(symbols.count, OPERANDS))


def is_held_out(fewest_brackets: str) -> bool:
    """The rule takes a tree's `spelling`, so it holds out all its other spellings too."""
    return _checksum_leaves(fewest_brackets, 0, modulo=4)


def is_validation(fewest_brackets: str) -> bool:
    """One expression in 32 is kept from training too, for choosing settings."""
    return _checksum_leaves(fewest_brackets, 1, modulo=32)


def _checksum_leaves(text: str, remainder: int, modulo: int) -> bool:
    return zlib.crc32(text.encode()) % modulo == remainder and operand_count(text) >= LEAST_HELD_OUT
