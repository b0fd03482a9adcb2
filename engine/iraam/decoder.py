"""Levy's IFS RAAM decoder: one map for each child of a node, and terminals at which to stop."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Integers, frozen, logistic
from engine.errors import InputError
from engine.iraam.pixels import PixelGraph, centres, pixel_graph, pixels_at
from engine.iraam.trees import CUT_OFF

INNER = -1  # In place of a terminal's index: the vector is a node, and decodes further.

MAX_MAPS = 16
MAX_TERMINALS = 1024
# The pixel kind keeps a table of every map at every pixel, so its limits are tighter.
PIXEL_MAPS = (2, 3)
MAX_PIXEL_TERMINALS = 64
MIN_RESOLUTION, MAX_RESOLUTION = 8, 2048


@dataclass(frozen=True, eq=False)
class Decoder(ABC):
    """An immutable decoder. Child i of the node at z is at `σ(maps[i] · [z, 1])`."""

    maps: Floats  # [children, units, units + 1]: each matrix, with its bias as the last column
    symbols: tuple[str, ...]  # [terminals]
    points: Floats  # [terminals, units]

    def __post_init__(self) -> None:
        for name in ("maps", "points"):
            object.__setattr__(self, name, frozen(getattr(self, name)))
        if self.maps.ndim != 3 or not self.units or self.maps.shape[2] != self.units + 1:
            raise InputError("Each map needs a square matrix of weights, and a bias for each row.")
        if not 1 <= self.arity <= MAX_MAPS:
            raise InputError(f"A decoder has from 1 to {MAX_MAPS} maps.")
        if not 1 <= len(self.symbols) <= MAX_TERMINALS:
            raise InputError(f"A decoder has from 1 to {MAX_TERMINALS:,} terminals.")
        if self.points.shape != (len(self.symbols), self.units):
            raise InputError(f"Each terminal needs a point of {self.units} numbers.")
        if any(symbol in ("", CUT_OFF) for symbol in self.symbols):
            raise InputError(f"A terminal's symbol cannot be empty, or {CUT_OFF}.")

    @property
    def arity(self) -> int:
        """How many children every node has."""
        return len(self.maps)

    @property
    def units(self) -> int:
        return self.maps.shape[1]

    @property
    def map_names(self) -> tuple[str, ...]:
        named = {2: ("left", "right"), 3: ("left", "middle", "right")}
        return named.get(self.arity, tuple(f"map {k + 1}" for k in range(self.arity)))

    def snap(self, vectors: Floats) -> Floats:
        """The vectors that decoding really starts from, given these."""
        return vectors

    @abstractmethod
    def children(self, vectors: Floats) -> Floats:
        """`[count, arity, units]`: where each map sends each of `[count, units]` vectors."""

    @abstractmethod
    def terminals_at(self, vectors: Floats) -> Integers:
        """For each of `[count, units]` vectors, its index in `symbols`, or `INNER`."""

    def nearest_terminals(self, vectors: Floats) -> tuple[Integers, Floats]:
        """Each vector's nearest terminal (the first, in a tie), and its distance from it."""
        nearest, least = np.zeros(len(vectors), dtype=np.int64), np.full(len(vectors), np.inf)
        for index, point in enumerate(self.points):
            offsets = vectors - point
            squared = np.einsum("ij,ij->i", offsets, offsets)
            nearest[squared < least] = index
            least = np.minimum(least, squared)
        return nearest, np.sqrt(least)


@dataclass(frozen=True, eq=False)
class RadiusDecoder(Decoder):
    """A decoder of any width. A vector within `radius` of a terminal is the nearest one."""

    radius: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.radius < np.inf:
            raise InputError("A decoder's radius must be a positive number.")

    def children(self, vectors: Floats) -> Floats:
        nets = vectors @ self.maps[:, :, :-1].transpose(0, 2, 1) + self.maps[:, None, :, -1]
        return logistic(nets).transpose(1, 0, 2)

    def terminals_at(self, vectors: Floats) -> Integers:
        nearest, distances = self.nearest_terminals(vectors)
        return np.where(distances <= self.radius, nearest, INNER)


@dataclass(frozen=True, eq=False)
class PixelDecoder(Decoder):
    """A two-unit decoder that snaps to pixels at each step, so that decoding always ends.

    Every pixel of the attractor is a terminal, named after the point nearest to its centre.
    """

    resolution: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.units != 2 or self.arity not in PIXEL_MAPS:
            raise InputError("A decoder that works on pixels has two units, and two or three maps.")
        if len(self.symbols) > MAX_PIXEL_TERMINALS:
            raise InputError(
                f"A decoder that works on pixels has at most {MAX_PIXEL_TERMINALS} terminals."
            )
        if not MIN_RESOLUTION <= self.resolution <= MAX_RESOLUTION:
            raise InputError(
                f"The resolution must be between {MIN_RESOLUTION} and {MAX_RESOLUTION:,}."
            )

    @cached_property
    def graph(self) -> PixelGraph:
        return pixel_graph(self.maps, self.resolution)

    def snap(self, vectors: Floats) -> Floats:
        return centres(pixels_at(vectors, self.resolution), self.resolution)

    def children(self, vectors: Floats) -> Floats:
        successors = self.graph.successors[:, pixels_at(vectors, self.resolution)]
        return centres(successors.T, self.resolution)

    def terminals_at(self, vectors: Floats) -> Integers:
        nearest, _ = self.nearest_terminals(self.snap(vectors))
        return np.where(self.graph.attractor[pixels_at(vectors, self.resolution)], nearest, INNER)
