"""Levy's parser: an SCN reads a string into a vector, and a decoder unfolds that into a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np

from engine.arrays import Floats, logistic
from engine.errors import InputError
from engine.iraam.decoder import Decoder
from engine.iraam.trees import Tree
from engine.scn.network import Network

# How input is split into tokens, and which conventional parser gives the reference tree.
# A "table" has none: its references are its own examples.
Notation = Literal["arithmetic", "levy-arithmetic", "levy-anbn", "grammar", "table"]

# The terminal that fills the places of a node with fewer children than the decoder has maps.
BLANK = "∅"


class Example(NamedTuple):
    text: str
    tree: Tree


class Score(msgspec.Struct, frozen=True):
    """How many whole trees were right, among strings of one size."""

    size: int
    count: Annotated[int, msgspec.Meta(gt=0)]
    right: int


@dataclass(frozen=True, eq=False)
class Parser:
    """An immutable parser. The network's first outputs at the last token are the tree vector."""

    name: str
    network: Network
    decoder: Decoder
    notation: Notation = "table"
    description: str = ""
    grammar: str = ""  # In NLTK's notation.
    examples: tuple[Example, ...] = ()  # Every training string, where they can be listed.
    held_out: tuple[Example, ...] = ()
    longest: int | None = None  # The greatest size in training.
    # If set, the next outputs are the chances that the token being read was each symbol, and a
    # token that had less than this chance is taken for a mistake.
    least_chance: float | None = None
    scores: tuple[Score, ...] = ()  # On the held-out strings, when training ended.
    seed: int | None = None

    def __post_init__(self) -> None:
        network = self.network
        needed = self.decoder.units + (len(network.alphabet) if self.predicts else 0)
        if network.kind != "scn":
            raise InputError("A parser's network must be an SCN.")
        if network.outputs < needed:
            raise InputError(f"The network has {network.outputs} outputs, but needs {needed}.")
        if not self.tokens or "" in self.tokens:
            raise InputError("The network needs at least one token, and none can be empty.")
        if self.least_chance is not None and not (0 < self.least_chance < 1 and network.end):
            raise InputError("Predicting tokens needs an end symbol and a least chance in (0, 1).")

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """The symbols that can be typed."""
        return tuple(symbol for symbol in self.network.alphabet if symbol != self.network.end)

    @property
    def predicts(self) -> bool:
        return self.least_chance is not None

    @property
    def size_name(self) -> str:
        """What `longest` and the sizes of `scores` count."""
        return "operands" if self.notation == "arithmetic" else "tokens"

    @cached_property
    def example_trees(self) -> dict[str, Tree]:
        """The trees of the training strings, by their text with no spaces."""
        return {unspaced(text): tree for text, tree in self.examples}

    @cached_property
    def held_out_trees(self) -> dict[str, Tree]:
        return {unspaced(text): tree for text, tree in self.held_out}

    def read(self, symbols: Sequence[str]) -> "Reading":
        """Run the SCN over a string of its tokens."""
        network, units = self.network, self.decoder.units
        steps = [network.alphabet.index(symbol) for symbol in symbols]
        states = np.ones((len(steps) + 1, network.units + 1))  # The last column is θ.
        states[0, :-1] = network.state
        for step, symbol in enumerate(steps):
            states[step + 1, :-1] = logistic(network.maps[symbol] @ states[step])
        if network.end is None:
            vectors = logistic(
                np.einsum("sij,sj->si", network.readouts[steps, :units], states[:-1])
            )
            return Reading(states[:, :-1], vectors, None)
        steps.append(network.alphabet.index(network.end))
        vectors = logistic(states[1:] @ network.readouts[steps[-1], :units].T)
        if not self.predicts:
            return Reading(states[:, :-1], vectors, None)
        own_rows = network.readouts[steps, units + np.array(steps)]
        return Reading(states[:, :-1], vectors, logistic((own_rows * states).sum(axis=1)))


@dataclass(frozen=True, eq=False)
class Reading:
    """What the SCN did along a string."""

    states: Floats  # [tokens + 1, states]: before each token, and after the last
    vectors: Floats  # [tokens, decoder units]: the tree vector, were the string to end there
    chances: Floats | None  # [tokens + 1]: how likely the network held each token, and the end


def unspaced(text: str) -> str:
    return "".join(text.split())
