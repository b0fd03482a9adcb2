"""What a wide parser is taught, at what size, and what is kept back to test it."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from engine.errors import InputError
from engine.iraam.trees import Tree, leaves, subtrees
from engine.languages.context_free import ContextFree
from engine.languages.derivations import derive
from engine.languages.grammar import Grammar
from engine.languages.grammar_text import write_grammar
from engine.languages.limits import check_alphabet
from engine.parsing import arithmetic
from engine.parsing.batches import Pair, Vocabulary
from engine.parsing.exercises import draw_expression
from engine.parsing.export import END
from engine.parsing.learner import Plan
from engine.parsing.pairs import tokens_of
from engine.parsing.parser import BLANK, Example, Notation
from engine.parsing.reference import grammar_leaves, grammar_reference

MAX_BRANCHES = 8
MAX_TERMINALS = 400
MAX_GRAMMAR_LENGTH = 40
GRAMMAR_STRINGS = 2400
FEWEST_TO_SPLIT = 20  # Of fewer strings than this, none is held out.


@dataclass(frozen=True, eq=False)
class Course:
    """The strings come from functions, so that the work of making them is part of training."""

    name: str
    description: str
    notation: Notation
    vocabulary: Vocabulary
    plan: Plan
    longest: int
    held_out: Callable[[], Iterable[Pair]]
    listed: Callable[[], Iterable[Pair]] = tuple  # The training strings, if they can be listed.
    draw: Callable[[Random, float], Pair] | None = None  # If not: one, at this stage from 0 to 1.
    grammar: str = ""
    to_parse: int = 0  # How many of the strings get their trees from the slow reference parser.


# Users' strings are few, and without noise and strong decay the networks would only memorise them.
OWN_PLAN = Plan(states=96, units=64, batch=96, steps=1500, rate=0.008, weight_decay=0.2, noise=0.12)

# Each preset's plan, and the most operands that it trains on.
ARITHMETIC_PRESETS = {
    "arithmetic": (Plan(states=192, units=128, batch=320, steps=15_000, rate=0.003), 11),
    "arithmetic-small": (Plan(states=64, units=48, batch=128, steps=1500, rate=0.006), 4),
}
_TESTS_PER_SIZE = 2000


def arithmetic_course(name: str) -> Course:
    plan, longest = ARITHMETIC_PRESETS[name]
    terminals = arithmetic.OPERANDS + arithmetic.OPERATORS
    return Course(
        name=name,
        description=(
            f"Our extension of Levy's model: {plan.states} state units and a learned decoder of "
            f"{plan.units}, trained on expressions of up to {longest} operands."
        ),
        notation="arithmetic",
        vocabulary=Vocabulary(arithmetic.TOKENS, terminals, branches=3),
        plan=plan,
        longest=longest,
        held_out=lambda: (
            Pair(arithmetic.spelling(tree), tree)
            for size in range(arithmetic.LEAST_HELD_OUT, longest + 1)
            for tree in arithmetic.held_out_trees(size, _TESTS_PER_SIZE)
        ),
        draw=partial(draw_expression, longest),
    )


def grammar_course(name: str, grammar: Grammar, longest: int | None = None) -> Course:
    """Up to about GRAMMAR_STRINGS of the grammar's strings, each with its reference tree."""
    longest = longest or min(ContextFree(grammar).usual_size + 2, MAX_GRAMMAR_LENGTH)
    if not 1 <= longest <= MAX_GRAMMAR_LENGTH:
        raise InputError(f"A parser trains on strings of at most {MAX_GRAMMAR_LENGTH} tokens.")
    strings = _grammar_strings(grammar, longest)
    if not strings:
        raise InputError(f"The grammar has no string of 1 to {longest} tokens.")
    text = write_grammar(grammar)
    widest = 1 + max(len(rule.right) for rule in grammar.rules)

    def pairs(held_out: bool) -> Iterator[Pair]:
        for string in _side(strings, held_out):
            if tree := grammar_reference(text)(string).tree:
                yield Pair(string, tree)

    return Course(
        name=name,
        description=_own_description("a grammar", strings),
        notation="grammar",
        vocabulary=_vocabulary(grammar.alphabet, grammar_leaves(grammar), widest),
        plan=OWN_PLAN,
        longest=max(map(len, _side(strings, held_out=False))),
        held_out=partial(pairs, True),
        listed=partial(pairs, False),
        grammar=text,
        to_parse=len(strings),
    )


def table_course(name: str, examples: Sequence[Example]) -> Course:
    trees = dict(zip(tokens_of(examples), (example.tree for example in examples), strict=True))
    strings = list(trees)
    symbols = {leaf for tree in trees.values() for leaf in leaves(tree)}
    widest = max(_widest(tree) for tree in trees.values())

    def pairs(held_out: bool) -> Iterator[Pair]:
        return (Pair(string, trees[string]) for string in _side(strings, held_out))

    return Course(
        name=name,
        description=_own_description("a table", strings),
        notation="table",
        vocabulary=_vocabulary({token for string in strings for token in string}, symbols, widest),
        plan=OWN_PLAN,
        longest=max(map(len, _side(strings, held_out=False))),
        held_out=partial(pairs, True),
        listed=partial(pairs, False),
    )


def _grammar_strings(grammar: Grammar, longest: int) -> list[tuple[str, ...]]:
    """Lengths with few strings leave their share to those with many."""
    few = GRAMMAR_STRINGS // longest
    rich = sum(len(level.strings) > few // 2 for level in derive(grammar, [few] * (longest + 1)))
    levels = derive(grammar, [GRAMMAR_STRINGS // max(rich, 1)] * (longest + 1))
    found = (string for level in levels for string in sorted(level.strings) if string)
    return [tuple(grammar.alphabet[index] for index in string) for string in found]


def _side(strings: Sequence[tuple[str, ...]], held_out: bool) -> list[tuple[str, ...]]:
    """A quarter is held out, by a checksum, so the order of the strings makes no difference."""
    ranked = sorted(strings, key=lambda string: (zlib.crc32(" ".join(string).encode()), string))
    count = len(ranked) // 4 if len(ranked) >= FEWEST_TO_SPLIT else 0
    chosen = ranked[:count] if held_out else ranked[count:]
    return sorted(chosen, key=len)


def _own_description(source: str, strings: Sequence[tuple[str, ...]]) -> str:
    held_out = len(_side(strings, held_out=True))
    rest = f"{held_out:,} more are held out" if held_out else "too few to hold any out"
    return f"Trained on {len(strings) - held_out:,} strings from {source}; {rest}."


def _vocabulary(tokens: Iterable[str], symbols: Iterable[str], widest: int) -> Vocabulary:
    vocabulary = Vocabulary(tuple(sorted(tokens)), tuple(sorted({*symbols, BLANK})), max(widest, 2))
    check_alphabet(len(vocabulary.tokens))
    if END in vocabulary.tokens:
        raise InputError(f"The token {END} is reserved for the end of a string.")
    if widest > MAX_BRANCHES:
        raise InputError(f"A node has {widest} children; a parser's limit is {MAX_BRANCHES}.")
    if len(vocabulary.terminals) > MAX_TERMINALS:
        raise InputError(f"The trees have more than {MAX_TERMINALS} different leaves.")
    return vocabulary


def _widest(tree: Tree) -> int:
    return max((len(node) for _, node in subtrees(tree) if not isinstance(node, str)), default=0)
