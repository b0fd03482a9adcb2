"""Rodriguez, Wiles and Elman's criteria for counting, as Bodén and Wiles's tables give them.

A counting language is a chain. Each symbol counts up by contracting towards its fixed point, and
the next counts down by expanding from its own. The count survives the hand-over if the two rates
cancel (Table I), and if the first fixed point lies where the second one's counter reads zero
(Table II).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Floats
from engine.dynamics.fixed_points import FixedPoint

# The mean and standard deviation that the paper gives, by the length of the chain. For each
# link: the eigenvalue that counts up, the one that counts down, their product, and the distance.
PUBLISHED = {
    2: [[(-0.68, 0.07), (-1.42, 0.10), (0.96, 0.07), (0.00, 0.00)]],
    3: [
        [(-0.77, 0.04), (-1.38, 0.05), (1.06, 0.03), (0.01, 0.01)],
        [(-0.76, 0.03), (-1.33, 0.05), (1.02, 0.02), (0.02, 0.01)],
    ],
}


@dataclass(frozen=True, eq=False)
class Counter:
    """One eigen-direction of a fixed point, along which a run of its symbol counts."""

    fixed_point: FixedPoint
    rank: int  # Which of its eigenvalues.

    @property
    def eigenvalue(self) -> complex:
        return complex(self.fixed_point.eigenvalues[self.rank])

    @property
    def rate(self) -> float:
        """The eigenvalue if it is real, and otherwise its size, with the sign of its real part."""
        return float(np.copysign(abs(self.eigenvalue), self.eigenvalue.real))

    def offsets(self, states: Floats) -> Floats:
        """Each state less the nearest at which this counter reads zero.

        With two units those lie on the line of the other eigenvector. In general they are the
        span of all the others, to which this eigenvalue's left eigenvector is perpendicular.
        """
        values, vectors = np.linalg.eig(self.fixed_point.jacobian.T)
        left = vectors[:, np.abs(values - self.eigenvalue).argmin()]
        normals = np.column_stack([left.real, left.imag] if self.eigenvalue.imag else [left.real])
        basis = np.linalg.qr(normals).Q
        return (states - self.fixed_point.point) @ basis @ basis.T


@dataclass(frozen=True, eq=False)
class Link:
    """The hand-over of a count from one symbol to the next."""

    up: Counter
    down: Counter

    @property
    def product(self) -> float:
        return self.up.rate * self.down.rate

    @property
    def gap(self) -> Floats:
        """`[2, units]`: the first fixed point, and the nearest point of the second one's line."""
        point = self.up.fixed_point.point
        return np.array([point, point - self.down.offsets(point)])


@dataclass(frozen=True, eq=False)
class Criterion:
    """One entry of Table I or II."""

    name: str  # Such as "λa·λba": after each Greek letter comes its subscript.
    meaning: str
    value: float
    ideal: float | None  # What exact counting needs, if anything.
    published: tuple[float, float] | None  # The paper's mean and standard deviation.
    link: Link  # What to draw.

    @property
    def is_distance(self) -> bool:
        return self.ideal == 0


def chain(points: Sequence[FixedPoint]) -> tuple[Link, ...]:
    """The links between the fixed points that successive runs use."""
    return tuple(
        Link(Counter(first, _counting_up(first) if place else 0), Counter(second, 0))
        for place, (first, second) in enumerate(pairwise(points))
    )


def criteria(links: Sequence[Link], alphabet: Sequence[str]) -> tuple[Criterion, ...]:
    """Four entries a link, in the paper's notation."""
    letter, distance_letter = ("κ", "δ") if len(links) == 1 else ("λ", "ε")
    rows: list[Criterion] = []
    for place, link in enumerate(links):
        first, second = (alphabet[end.fixed_point.symbol] for end in (link.up, link.down))
        up = letter + (first + second if place else first)
        down = letter + (second + first if place < len(links) - 1 else second)
        entries = [
            (up, f"The eigenvalue with which {first} counts up", link.up.rate, None),
            (down, f"The eigenvalue with which {second} counts down", link.down.rate, None),
            (f"{up}·{down}", f"1 if each {second} undoes exactly one {first}", link.product, 1.0),
            (
                distance_letter + second + first,
                f"The distance from the fixed point of {first} to the line along which "
                f"the fixed point of {second} attracts",
                float(np.linalg.norm(np.subtract(*link.gap))),
                0.0,
            ),
        ]
        paper = PUBLISHED.get(len(links) + 1)
        rows += [
            Criterion(*entry, paper[place][row] if paper else None, link)
            for row, entry in enumerate(entries)
        ]
    return tuple(rows)


def _counting_up(point: FixedPoint) -> int:
    """A middle symbol counts down with its largest eigenvalue, and up with the next to contract."""
    contracting = np.flatnonzero(np.abs(point.eigenvalues[1:]) < 1)
    return int(contracting[0]) + 1 if len(contracting) else min(1, len(point.eigenvalues) - 1)
