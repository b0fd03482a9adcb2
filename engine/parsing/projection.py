"""Linear pictures, in two dimensions, of spaces that have many."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from engine.arrays import Floats
from engine.dynamics.plane import principal_plane
from engine.iraam.decoder import Decoder
from engine.iraam.decoding import Decoding

_MOST_DOTS = 400
_INNER_WEIGHT = 0.05
_RIDGE = 1e-4  # Keeps a fit to few vectors from flinging new ones far away.


@dataclass(frozen=True, eq=False)
class Projection:
    """An affine map to the plane, with the vectors that it was fitted to."""

    axes: Floats  # [2, units]
    offset: Floats  # [2]
    typical: Floats  # [count, units]: vectors from other inputs
    terminals: Floats  # [terminals, 2]: where each one's leaves were fitted to land
    variance: float | None = None  # The share of it that principal components keep.

    def project(self, vectors: Floats) -> Floats:
        """`[count, 2]`, from `[count, units]`."""
        return vectors @ self.axes.T + self.offset

    @property
    def dots(self) -> Floats:
        """Where some of the typical vectors land."""
        return self.project(self.typical[:: len(self.typical) // _MOST_DOTS + 1])


def principal_projection(typical: Floats) -> Projection:
    """The two directions in which the vectors vary most."""
    plane, spread = principal_plane(typical), typical.var(axis=0).sum()
    share = (typical @ plane.axes.T).var(axis=0).sum() / spread if spread else 1
    return Projection(plane.axes, -plane.axes @ plane.origin, typical, np.empty((0, 2)), share)


def fit_tree_projection(decoder: Decoder, decodings: Sequence[Decoding]) -> Projection:
    """The linear map under which these orbits look most like trees that fall onto the terminals.

    It is fitted by least squares to put each terminal at its own place on the ground, and each node
    above its children. Principal components would heap all the operands on one spot.
    """
    nodes = [node for decoding in decodings for node in decoding.nodes]
    # First children stand on the left, so that fewer edges cross. A finer order is only noise.
    maps = {s: [n.map or 0 for n in nodes if n.symbol == s] or [0] for s in decoder.symbols}
    order = sorted(maps, key=lambda symbol: (fmean(maps[symbol]) > 0.5, symbol))
    ranks = {symbol: rank for rank, symbol in enumerate(order)}
    typical = np.array([node.vector for node in nodes])
    vectors = np.vstack([typical, decoder.points])
    wanted = np.vstack(
        [
            *(_places(decoding, ranks) for decoding in decodings),
            [(ranks[symbol], 0) for symbol in decoder.symbols],
        ]
    )
    # Across, it is the leaves that must be told apart; a node may stand anywhere above them.
    leaves = np.where(wanted[:, 1] == 0, 1, _INNER_WEIGHT)
    across = _fit(vectors, wanted[:, 0], leaves)
    up = _fit(vectors, wanted[:, 1], np.ones(len(vectors)))
    layer = np.array([across, up])
    return Projection(layer[:, :-1], layer[:, -1], typical, wanted[len(nodes) :])


def _fit(vectors: Floats, wanted: Floats, weights: Floats) -> Floats:
    """Weighted ridge regression: a coefficient for each unit, and then the intercept."""
    origin, middle = np.average(vectors, 0, weights), np.average(wanted, 0, weights)
    weighted = (vectors - origin).T * weights / weights.sum()
    covariance = weighted @ (vectors - origin) + _RIDGE * np.eye(len(origin))
    axis = np.linalg.solve(covariance, weighted @ (wanted - middle))
    return np.append(axis, middle - axis @ origin)


def _places(decoding: Decoding, ranks: dict[str, int]) -> Floats:
    """`[nodes, 2]`: each node midway between its children, and one above the highest."""
    places = np.array([(ranks.get(node.symbol or "", 0), 0.0) for node in decoding.nodes])
    for child in range(len(places) - 1, 0, -1):  # Children come after their parents.
        parent = places[decoding.parents[child]]
        parent[0] += places[child, 0] / decoding.arity
        parent[1] = max(parent[1], places[child, 1] + 1)
    return places
