"""Naming the way in which a network counts, and explaining it with the network's own numbers."""

import cmath
import math
from collections.abc import Sequence
from typing import Literal

from engine.dynamics.criteria import Counter, Link
from engine.dynamics.fixed_points import Motion, motion_of

Mechanism = Literal["oscillating", "monotonic", "spiralling", "hybrid"]

# Less than this a step comes to under a quarter turn in a run of ten, which nobody would call
# a spiral. Such slight turns are common wherever two real eigenvalues are nearly equal.
LEAST_TURN = math.radians(9)

_NAMES: dict[Motion, Mechanism] = {
    "oscillating": "oscillating",
    "monotonic": "monotonic",
    "rotating": "spiralling",
}
_VERBS = {"oscillating": "flips", "monotonic": "slides", "rotating": "turns"}


def mechanism(links: Sequence[Link]) -> Mechanism:
    """The motion that all the counters share, or "hybrid"."""
    motions = {_motion(counter) for link in links for counter in (link.up, link.down)}
    return _NAMES[motions.pop()] if len(motions) == 1 else "hybrid"


def explanation(links: Sequence[Link], alphabet: Sequence[str]) -> str:
    """What each symbol does to the state, and how nearly the next undoes it."""
    clauses = [
        f"each {_step(link.up, alphabet, 'the state')} and each {_step(link.down, alphabet, 'it')}"
        f", a product of {link.product:.2f}"
        for link in links
    ]
    return f"{mechanism(links).capitalize()}: {'; '.join(clauses)}."


def _motion(counter: Counter) -> Motion:
    return motion_of(counter.eigenvalue, LEAST_TURN)


def _step(counter: Counter, alphabet: Sequence[str], what: str) -> str:
    motion, size = _motion(counter), abs(counter.eigenvalue)
    turn = f" {abs(math.degrees(cmath.phase(counter.eigenvalue))):.0f}°" * (motion == "rotating")
    way = "towards" if size < 1 else "away from"
    symbol = alphabet[counter.fixed_point.symbol]
    return f"{symbol} {_VERBS[motion]} {what}{turn} {way} a fixed point (×{size:.3g})"
