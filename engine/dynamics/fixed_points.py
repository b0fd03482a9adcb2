"""The fixed points and period-2 orbits of a symbol's map, z → σ(A z + b)."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, frozen, logistic
from engine.dynamics.roots import enclose, newton
from engine.scn.network import Network

Complexes = NDArray[np.complex128]
Stability = Literal["attractor", "saddle", "repeller"]
Motion = Literal["oscillating", "monotonic", "rotating"]

# A map of n units can have 3ⁿ fixed points. Past these limits the search is marked incomplete.
MAX_POINTS = 256
MAX_ENCLOSED_UNITS = 6
BOXES = 20_000


@dataclass(frozen=True, eq=False)
class FixedPoint:
    symbol: int  # An index into the alphabet.
    point: Floats  # [units]
    jacobian: Floats  # [units, units]
    eigenvalues: Complexes  # [units], the largest in size first
    eigenvectors: Complexes  # [units, units]: row i has length 1 and belongs to eigenvalue i

    @property
    def kind(self) -> Stability:
        return _stability(self.eigenvalues)

    @property
    def motion(self) -> Motion:
        """How states move along the dominant eigenvector."""
        dominant = self.eigenvalues[0]
        return "rotating" if dominant.imag else "oscillating" if dominant.real < 0 else "monotonic"


@dataclass(frozen=True, eq=False)
class FixedPoints:
    """What the search found for one symbol."""

    points: tuple[FixedPoint, ...]
    complete: bool  # Whether the search ruled out any others. It rarely can beyond a few units.


@dataclass(frozen=True, eq=False)
class Cycle:
    """Two states that a map swaps."""

    points: Floats  # [2, units]
    kind: Stability


def fixed_points(network: Network, symbol: int, near: Floats | None = None) -> FixedPoints:
    """The fixed points in order of position. A wide search also starts from the states `near`."""
    layer = network.maps[symbol]
    nets, complete = net_inputs(layer, near)
    jacobians = jacobians_at(layer, nets)
    each = zip(logistic(nets), jacobians, *eigensystems(jacobians), strict=True)
    points = [FixedPoint(symbol, *fields) for fields in each]
    return FixedPoints(tuple(points), complete)


def period_two_orbits(network: Network, symbol: int) -> tuple[Cycle, ...]:
    """The pairs p = F(q), q = F(p): the fixed points of a map of twice the size, (p, q) → that."""
    layer, units = network.maps[symbol], network.units
    doubled = np.column_stack([np.kron([[0, 1], [1, 0]], layer[:, :-1]), np.tile(layer[:, -1], 2)])
    settled = apply_map(network, symbol, _scattered(units), times=50)
    nets, _ = net_inputs(frozen(doubled), np.hstack([settled, apply_map(network, symbol, settled)]))
    cycles: list[Cycle] = []
    for pair in nets.reshape(-1, 2, units):
        points = logistic(pair)
        if not any(
            np.allclose(points[::-1], seen) for seen in [points, *(c.points for c in cycles)]
        ):
            first, second = jacobians_at(layer, pair)
            cycles.append(Cycle(points, _stability(np.linalg.eigvals(second @ first))))
    return tuple(cycles)


def apply_map(network: Network, symbol: int, states: Floats, times: int = 1) -> Floats:
    """Where `times` steps of one symbol take each of `states`."""
    layer = network.maps[symbol]
    for _ in range(times):
        states = logistic(states @ layer[:, :-1].T + layer[:, -1])
    return states


def jacobians_at(layers: Floats, nets: Floats) -> Floats:
    """The derivative of a map where its net inputs are `nets`; either may be a stack."""
    # σ(u) σ(-u) keeps its precision in saturation, where z (1 - z) would round to zero.
    return (logistic(nets) * logistic(-nets))[..., None] * layers[..., :-1]


def eigensystems(matrices: Floats) -> tuple[Complexes, Complexes]:
    """For a stack of matrices: the eigenvalues, largest first, and the eigenvectors as rows."""
    values, vectors = (part.astype(complex) for part in np.linalg.eig(matrices))
    order = np.lexsort((-values.imag, -np.abs(values)))
    return np.take_along_axis(values, order, -1), np.take_along_axis(
        vectors.mT, order[..., None], -2
    )


def net_inputs(layer: Floats, near: Floats | None = None) -> tuple[Floats, bool]:
    """`[points, units]`: the net inputs at a map's fixed points, and whether those are all."""
    units = len(layer)
    roots, found, complete = np.empty((MAX_POINTS, units)), 0, False
    if units <= MAX_ENCLOSED_UNITS:
        found, complete = enclose(layer, BOXES, roots)
    if not complete:
        states = _scattered(units) if near is None else np.vstack([near, _scattered(units)])
        found = newton(layer, states @ layer[:, :-1].T + layer[:, -1], roots, found)
    return roots[np.lexsort(roots[:found].T[::-1])], complete


@cache
def _scattered(units: int) -> Floats:
    """The centre and some states that favour the corners; fewer where each costs more."""
    corners = np.random.default_rng(0).beta(0.3, 0.3, (max(3, 256 // units), units))
    return frozen(np.vstack([np.full(units, 0.5), corners]))


def _stability(eigenvalues: Complexes | Floats) -> Stability:
    expanding = np.abs(eigenvalues) > 1
    return "repeller" if expanding.all() else "saddle" if expanding.any() else "attractor"
