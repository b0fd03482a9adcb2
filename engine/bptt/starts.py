"""Initial weights: noise, plus the prior that the recipe's start names."""

import numpy as np

from engine.arrays import Floats
from engine.bptt.recipe import Recipe, Start
from engine.scn.network import free_weights

_WEIGHT_STREAM = 0
_BATCH = 64  # Seeding a generator for every network would take a tenth of a population's time.


def initial_weights(
    recipe: Recipe, symbols: int, outputs: int, seed: int, indices: range
) -> tuple[Floats, Floats]:
    """V and W for each network of `indices`, stacked. They depend on no other network's."""
    units = recipe.units
    shape = (units + outputs, units + 1, symbols + 1)
    first = indices.start - indices.start % _BATCH
    batches = [
        np.random.default_rng([_WEIGHT_STREAM, seed, start]).normal(
            0, recipe.spread, (min(_BATCH, indices.stop - start), *shape)
        )
        for start in range(first, indices.stop, _BATCH)
    ]
    V, W = np.split(np.concatenate(batches)[indices.start - first :], [units], axis=1)
    matrix = _shared_matrix(recipe.start, units)
    V[:, :, :-1, -1] += matrix
    V[:, :, -1, -1] -= matrix.sum(axis=1) / 2  # The centre of the state space stays where it is.
    free_v, free_w = free_weights(recipe.network, units, symbols, outputs)
    return V * free_v, W * free_w


def _shared_matrix(start: Start, units: int) -> Floats:
    """What every symbol's matrix starts near. The logistic's slope at the centre is 1/4."""
    gains = {"random": 0.0, "oscillating": -4.0, "monotonic": 4.0, "spiralling": 4.0}
    return gains[start] * np.eye(units)
