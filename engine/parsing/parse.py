"""One input, parsed: the networks' tree and verdict, and what a conventional parser makes of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.iraam.decoding import MAX_NODES, Decoding, unfold
from engine.iraam.trees import Tree
from engine.parsing.arithmetic import is_held_out, operand_count
from engine.parsing.parser import BLANK, Parser, Reading, unspaced
from engine.parsing.reference import Reference, reference_of
from engine.parsing.tokens import Token, named, tokenise

Verdict = Literal["well-formed", "unfinished", "ill-formed"]
# "eligible" is on the training side of the hold-out rule, from which strings were drawn at random.
Standing = Literal["trained", "eligible", "held-out", "unseen"]

_LEAST_NODE_LIMIT = 20
_STANDINGS: dict[Standing, str] = {
    "trained": "This is one of the training strings.",
    "eligible": "Training may have included this expression.",
    "held-out": "Held out: the networks were never trained on this.",
    "unseen": "This is not among the training strings.",
}


def parse(parser: Parser, text: str) -> "Parse":
    """Refuses an unknown character or too many tokens with an InputError that has a position."""
    tokens = tokenise(parser, text)
    return Parse(parser, tokens, parser.read([token.symbol for token in tokens]))


@dataclass(frozen=True, eq=False)
class Parse:
    """`tree`, `acceptability`, `suspect` and `verdict` come from the weights alone."""

    parser: Parser
    tokens: tuple[Token, ...]
    reading: Reading

    def prefix(self, length: int) -> "Parse":
        """The parse of the first `length` tokens, of which there must be at least one."""
        return Parse(self.parser, self.tokens[:length], self.parser.read(self.symbols[:length]))

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        return tuple(token.symbol for token in self.tokens)

    @property
    def renaming(self) -> dict[str, str]:
        """The symbol that stands for each name that the network does not know."""
        return {token.text: token.symbol for token in self.tokens if token.text != token.symbol}

    @cached_property
    def decoding(self) -> Decoding:
        """Every node with its vector, in the decoder's own symbols and with its blanks."""
        limit = MAX_NODES
        if self.parser.notation == "arithmetic":  # A right tree has under two nodes a token.
            limit = min(limit, _LEAST_NODE_LIMIT + 2 * len(self.tokens))
        return unfold(self.parser.decoder, self.reading.vectors[-1], limit)

    @cached_property
    def tree(self) -> Tree:
        return named(_without_blanks(self.decoding.tree), self.tokens)

    @cached_property
    def reference(self) -> "Tree | None":
        """None if the conventional parser refuses the input."""
        return self._reference.tree and named(self._reference.tree, self.tokens)

    @property
    def cut_short(self) -> bool:
        """Whether the conventional parser refuses the input only because it ends too soon."""
        return self._reference.cut_short

    @property
    def right(self) -> bool | None:
        """Whether the whole tree is right, where there is a reference."""
        return None if self.reference is None else self.tree == self.reference

    @property
    def acceptability(self) -> float | None:
        """From 0 to 1, by the least expected token or end; a half at the parser's least chance."""
        if self.reading.chances is None or self.parser.least_chance is None:
            return None
        lowest = float(self.reading.chances.min())
        return lowest / (lowest + self.parser.least_chance)

    @property
    def suspect(self) -> int | None:
        """The index of the token at which the network holds that the input went wrong."""
        return next((step for step in self._surprises if step < len(self.tokens)), None)

    @property
    def verdict(self) -> Verdict | None:
        """None from a parser that predicts no tokens."""
        if not self.parser.predicts:
            return None
        if self.suspect is not None:
            return "ill-formed"
        return "unfinished" if self._surprises else "well-formed"

    @property
    def size(self) -> int:
        """Counted in the parser's `size_name`."""
        arithmetic = self.parser.notation == "arithmetic"
        return operand_count("".join(self.symbols)) if arithmetic else len(self.tokens)

    @property
    def too_long(self) -> bool:
        return self.parser.longest is not None and self.size > self.parser.longest

    @property
    def standing(self) -> Standing:
        if self.parser.notation == "arithmetic" and self._reference.tree and not self.too_long:
            return "held-out" if is_held_out(self._reference.tree) else "eligible"
        text = unspaced("".join(self.symbols))
        if text in self.parser.example_trees:
            return "trained"
        return "held-out" if text in self.parser.held_out_trees else "unseen"

    @property
    def standing_in_words(self) -> str:
        if not self.too_long:
            return _STANDINGS[self.standing]
        sizes = f"{self.size} {self.parser.size_name}, against at most {self.parser.longest}"
        return f"This is longer than any training string: {sizes}."

    @cached_property
    def _reference(self) -> Reference:
        return reference_of(self.parser, self.symbols)

    @cached_property
    def _surprises(self) -> list[int]:
        if self.reading.chances is None or self.parser.least_chance is None:
            return []
        return np.flatnonzero(self.reading.chances < self.parser.least_chance).tolist()


def _without_blanks(tree: Tree) -> Tree:
    """Drop the blanks that end a node. One in any other place is a mistake, and stays in sight."""
    if isinstance(tree, str):
        return tree
    children = [_without_blanks(child) for child in tree]
    while len(children) > 1 and children[-1] == BLANK:
        children.pop()
    return tuple(children)
