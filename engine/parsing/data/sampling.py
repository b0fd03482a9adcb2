"""The mixture of expressions that an arithmetic parser trains on."""

from dataclasses import dataclass
from random import Random

import numpy as np

from engine.iraam.trees import Tree
from engine.languages.formal.derivations import any_of
from engine.parsing.data import arithmetic
from engine.parsing.data.formulas import formula_spellings
from engine.parsing.data.random_trees import (
    GENERAL,
    LITERAL,
    Ingredients,
    nested_tree,
    sum_of_products,
    uniform_tree,
)
from engine.parsing.wide.batches import Pair

LENGTHENING = 0.1  # The share of training over which the expressions grow to their full size.
MOST_TOKENS = 80
MOST_PILED = 12  # Redundant pairs of brackets round a whole expression.

# Shares of the strings.
LOOSE = 0.3  # With redundant brackets.
HALF_TYPED = 0.06  # Unfinished, to teach the tree so far.

_LITERAL_MANNERS = (*[uniform_tree] * 8, sum_of_products, nested_tree)
_MANNERS = (*[uniform_tree] * 5, *[sum_of_products] * 3, *[nested_tree] * 2)
_OPERATOR_MIXES = ("++**^", "++**^", "++**^", "+*^", "++++****^", "+*")
_UNARY_CHANCES = (0.0, 0.0, 0.02, 0.04, 0.04, 0.07, 0.14)


@dataclass(frozen=True)
class ExpressionSampler:
    """Draws no spelling of an expression that is held out, or that is one of the test formulas."""

    longest: int  # Operands.
    longest_literal: int
    literal_share: float  # If it is 1, the vocabulary is that of the literal tokens alone.

    def __call__(self, rng: Random, stage: float) -> Pair:
        """One training string. `stage` runs from 0 to 1 over the training."""
        literal = rng.random() < self.literal_share
        longest = self.longest_literal if literal else self.longest
        reached = min(longest, 3 + int(longest * stage / LENGTHENING))
        while True:
            # Short expressions are few and soon learned, and the very longest are seldom typed.
            size = 1 + int(rng.triangular(0, reached, reached * (1 if literal else 0.75)))
            if literal:
                tree = any_of(_LITERAL_MANNERS, rng)(size, LITERAL, rng)
            else:
                tree = any_of(_MANNERS, rng)(size, _ingredients(rng), rng)
            text = arithmetic.spelling(tree)
            if _is_kept_back(text):
                continue
            if rng.random() < LOOSE:
                text = _loosely(tree, size, min(self.longest, MOST_PILED + 1), rng)
            if len(text) <= min(MOST_TOKENS, 24 + 4 * reached):
                break
        if rng.random() < HALF_TYPED:
            text = half_typed(text, rng)
        legal = arithmetic.legal_tokens(text)
        if self.literal_share == 1:
            legal = np.delete(legal, np.s_[len(arithmetic.LITERAL_TOKENS) : -1], axis=1)
        return Pair(text, tree if literal else arithmetic.shape_of(tree), legal)


def half_typed(text: str, rng: Random) -> str:
    """The beginning of a longer expression, whose operands so far make the tree of `text`."""
    while text.endswith(")") and rng.random() < 0.6:
        text = text[:-1]
    if rng.random() < 0.8:
        general = arithmetic.ANY_OPERAND in text
        text += any_of(arithmetic.OPERATORS if general else arithmetic.LITERAL_OPERATORS, rng)
        while rng.random() < 0.3:
            text += any_of(("(", "(", "(", "-", "f("), rng) if general else "("
    return text


def _is_kept_back(text: str) -> bool:
    held_out = arithmetic.is_held_out(text) or arithmetic.is_validation(text)
    return held_out or text in formula_spellings()


def _ingredients(rng: Random) -> Ingredients:
    signs, calls = any_of(_UNARY_CHANCES, rng), any_of(_UNARY_CHANCES, rng)
    return Ingredients(GENERAL.operands, any_of(_OPERATOR_MIXES, rng), signs, calls)


def _loosely(tree: Tree, size: int, pile_limit: int, rng: Random) -> str:
    """Brackets round some operations or all, round anything, or in a few piles."""
    anywhere, few = min(0.75, 1.5 / size), 0.5 / size
    styles = (
        (0.15, 0.0, 0.0),
        (0.1, 0.1, 0.1),
        (0.5, 0.0, 0.05),
        (1.0, 0.0, 0.0),
        (anywhere, anywhere, anywhere),
        (few, few, min(0.8, 5 / size)),
    )
    text = arithmetic.loose_spelling(tree, rng, *any_of(styles, rng))
    pile = int(rng.random() ** 2 * pile_limit) if rng.random() < 0.2 else 0
    return "(" * pile + text + ")" * pile
