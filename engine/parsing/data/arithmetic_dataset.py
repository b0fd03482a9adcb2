"""The datasets of the built-in arithmetic parsers."""

from collections.abc import Iterator
from random import Random

from engine.iraam.trees import Tree
from engine.languages.formal.derivations import any_of
from engine.parsing.data import arithmetic
from engine.parsing.data.datasets import Case, ParserDataset
from engine.parsing.data.formulas import formula_example, formulas
from engine.parsing.data.random_trees import GENERAL, LITERAL, Ingredients, uniform_tree
from engine.parsing.data.sampling import ExpressionSampler
from engine.parsing.parser import TreeExample
from engine.parsing.wide.batches import Pair, Vocabulary
from engine.parsing.wide.trainer import Hyperparameters

_NAMES = (*"abcdnpqrstuvxyz", *"123456789", "pi", "0.5")
_FUNCTIONS = ("sqrt", "sin", "cos", "exp", "ln")


def held_out_trees(size: int, count: int, ingredients: Ingredients) -> Iterator[Tree]:
    """Different held-out trees of uniformly random shape: `count`, or all that can be found."""
    rng, seen, misses = Random(size), set[str](), 0
    while len(seen) < count and misses < 200 + 30 * len(seen):
        tree, misses = uniform_tree(size, ingredients, rng), misses + 1
        if arithmetic.is_held_out(text := arithmetic.spelling(tree)) and text not in seen:
            seen.add(text)
            misses = 0
            yield tree


def as_typed(symbols: str, rng: Random) -> str:
    """An expression that the network reads as these symbols, with names and operators at random."""
    if arithmetic.ANY_OPERAND not in symbols:
        return symbols
    choices = {
        arithmetic.ANY_OPERAND: _NAMES,
        arithmetic.FUNCTION: _FUNCTIONS,
        "+": "+-",
        "*": "*/",
    }
    return "".join(any_of(choices.get(symbol, symbol), rng) for symbol in symbols)


def _held_out_cases(longest: int, count: int, ingredients: Ingredients) -> Iterator[Case]:
    rng = Random(0)
    for size in range(arithmetic.LEAST_HELD_OUT, longest + 1):
        for tree in held_out_trees(size, count, ingredients):
            symbols = arithmetic.spelling(tree)
            if ingredients is LITERAL:
                yield Case(TreeExample(symbols, tree), Pair(symbols, tree))
            else:
                example = formula_example(as_typed(symbols, rng))
                yield Case(example, Pair(symbols, arithmetic.shape_of(tree)))


ARITHMETIC_DATASETS = {
    "arithmetic": ParserDataset(
        name="arithmetic",
        description=(
            "Our extension of Levy's model: both networks are wider, and the decoder is learned. "
            "It was trained on expressions of up to 20 operands, with + - * / ^, signs and calls."
        ),
        notation="formula",
        vocabulary=Vocabulary(arithmetic.TOKENS, arithmetic.TERMINALS, branches=3),
        settings=Hyperparameters(
            288,
            224,
            batch=640,
            steps=22_000,
            rate=0.0022,
            weight_decay=0.1,
            prediction_weight=0.1,
            shards=2,
            near_misses_from=0.5,
            finishing_from=0.8,
        ),
        longest=20,
        held_out=lambda: _held_out_cases(20, 1000, GENERAL),
        shown=lambda: map(formula_example, formulas()),
        sampler=ExpressionSampler(longest=20, longest_literal=12, literal_share=0.35),
        teaches_legality=True,
        literal_up_to=8,
    ),
    "arithmetic-small": ParserDataset(
        name="arithmetic-small",
        description=(
            "A small version of our extension, trained on sums and products of up to 4 operands."
        ),
        notation="arithmetic",
        vocabulary=Vocabulary(
            arithmetic.LITERAL_TOKENS, (*arithmetic.LETTERS, *arithmetic.LITERAL_OPERATORS), 3
        ),
        settings=Hyperparameters(64, 48, batch=128, steps=1500, rate=0.006),
        longest=4,
        held_out=lambda: _held_out_cases(4, 1000, LITERAL),
        sampler=ExpressionSampler(longest=4, longest_literal=4, literal_share=1),
        teaches_legality=True,
    ),
}
