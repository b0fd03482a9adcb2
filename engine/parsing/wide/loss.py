"""The wide parser in the centred coordinates that it trains in, with its loss and gradient."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Singles
from engine.parsing.wide.batches import Batch, Vocabulary
from engine.parsing.wide.forest import Noise, layer, layer_gradient

# A terminal's squared radius, per decoder unit. On this scale the centre of the cube is at 1 from
# every terminal, and two terminals are about 2 apart.
SQUARED_RADIUS = 0.9
SHARPNESS = 160.0  # Logits per unit of that scale.
PREDICTION_WEIGHT = 0.4
ATTRACTOR_WEIGHT = 1.0
FINISHING_GAIN = 20


class Weights(NamedTuple):
    """Each is a stack of matrices `[in + 1, out]`, with the bias last."""

    reader: Singles  # The SCN's map for each token.
    writer: Singles  # One matrix, from the last state to the tree vector.
    predictor: Singles  # One matrix, from any state to the logits of the next token.
    decoder: Singles  # The map for each child.


@dataclass(frozen=True, eq=False)
class Assessment:
    """How the weights did on a batch, and how to do better."""

    loss: float  # Per string.
    tree_losses: Floats  # [strings]
    right: Flags  # [strings]: whether the whole tree is
    gradient: Weights


def initial_weights(
    vocabulary: Vocabulary, states: int, units: int, rng: np.random.Generator
) -> Weights:
    """Random orthogonal matrices, which neither shrink nor stretch what passes through them."""

    def orthogonal(count: int, inputs: int, outputs: int) -> Singles:
        size = max(inputs, outputs)
        matrices = np.linalg.qr(rng.normal(size=(count, size, size))).Q[:, :inputs, :outputs]
        biases = rng.normal(0, 0.1, (count, 1, outputs))
        return np.concatenate([matrices, biases], axis=1, dtype=np.float32)

    # A token that at first leaves the state nearly as it was lets the earlier ones be remembered.
    reader = orthogonal(len(vocabulary.tokens), states, states)
    reader[:, :-1] = 0.35 * reader[:, :-1] + 0.85 * np.eye(states, dtype=np.float32)
    return Weights(
        reader,
        orthogonal(1, states, units),
        np.zeros((1, states + 1, len(vocabulary.tokens) + 1), np.float32),
        orthogonal(vocabulary.branches, units, units),
    )


def terminal_corners(count: int, units: int, rng: np.random.Generator) -> Singles:
    """Corners of the cube, far apart. The maps are flat there, which lets them attract."""
    directions = np.linalg.qr(rng.normal(size=(max(units, count),) * 2)).Q[:count, :units]
    return np.sign(directions).astype(np.float32)


def assess(
    weights: Weights,
    corners: Singles,
    batch: Batch,
    nearby: Singles,
    noise: Noise | None = None,
    near_misses: bool = False,
    finishing: bool = False,
    prediction_weight: float = PREDICTION_WEIGHT,
) -> Assessment:
    """The loss and its gradient. `nearby[copy, terminal]` are points to pull onto each terminal.

    For `near_misses`, the gradient is that of `3 log(1 + tree loss)` for each string, so that trees
    which are nearly right count for more than those which are far from it. When `finishing`, the
    attractor counts for more, and the first token for as much as all the strings that begin there.
    """
    reader, (writer,), (predictor,), decoder = weights
    strings = len(batch.last_rows)
    states, previous = batch.prefixes.forward(reader, np.zeros_like(reader[0, :1]), noise)
    last_states = states[batch.last_rows]
    roots = np.tanh(layer(writer, last_states))
    vectors, parents = batch.trees.forward(decoder, roots, noise)

    node_losses, node_right, node_errors = _label(vectors, corners, batch)
    tree_losses = np.bincount(batch.owners, node_losses).astype(np.float64)
    if near_misses:
        node_errors *= (3 / (1 + tree_losses)).astype(node_errors.dtype)[batch.owners, None]
    decoder_gradient = batch.trees.backward(decoder, vectors, parents, node_errors)
    root_errors = node_errors[:strings] * (1 - roots * roots)
    prediction_loss, logit_errors = _predict(layer(predictor, states), batch, prediction_weight)
    if finishing:
        logit_errors[0] *= strings / batch.visits[0]
    state_errors = logit_errors @ predictor[:-1].T
    np.add.at(state_errors, batch.last_rows, root_errors @ writer[:-1].T)  # A string may recur.
    attractor_loss, attractor_gradient = _attract(decoder, corners, nearby)
    if finishing:
        attractor_gradient *= FINISHING_GAIN

    count = np.float32(strings)
    gradient = Weights(
        batch.prefixes.backward(reader, states, previous, state_errors) / count,
        layer_gradient(last_states, root_errors)[None] / count,
        layer_gradient(states, logit_errors)[None] / count,
        decoder_gradient / count + attractor_gradient,
    )
    loss = float(tree_losses.mean()) + prediction_loss / strings + attractor_loss
    return Assessment(loss, tree_losses, np.bincount(batch.owners, ~node_right) == 0, gradient)


def _label(vectors: Singles, corners: Singles, batch: Batch) -> tuple[Singles, Flags, Singles]:
    """Cross-entropy over the terminals, each the likelier the nearer it is, and "inner node".

    The logit of "inner" is zero, and so is a terminal's at its radius.
    """
    units, nodes = vectors.shape[1], np.arange(len(vectors))
    squared = np.einsum("ij,ij->i", vectors, vectors) - 2 * (corners @ vectors.T) + units
    logits = np.zeros((len(corners) + 1, len(vectors)), vectors.dtype)
    logits[:-1] = SHARPNESS * (SQUARED_RADIUS - squared / units)
    logits -= logits.max(axis=0)
    chances = np.exp(np.maximum(logits, -30))  # Any smaller, and gradients become subnormal.
    totals = chances.sum(axis=0)
    own = logits[batch.labels, nodes]
    chances /= totals
    chances[batch.labels, nodes] -= 1
    pulls = chances[:-1] * (2 * SHARPNESS / units)
    errors = pulls.T @ corners
    errors -= pulls.sum(axis=0)[:, None] * vectors
    return np.log(totals) - own, own == 0, errors


def _cross_entropy(
    logits: Singles, ones: Singles, trials: Singles | float
) -> tuple[float, Singles]:
    """Of logistic outputs that should have been 1 in `ones` of `trials`; and its gradient."""
    softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.minimum(np.abs(logits), 40)))
    loss = float((trials * softplus - ones * logits).sum())
    return loss, trials * (1 + np.tanh(logits / 2)) / 2 - ones


def _predict(logits: Singles, batch: Batch, importance: float) -> tuple[float, Singles]:
    """Each output is to become the chance that its token comes next, or that it may."""
    weight = logits.dtype.type(importance)
    return _cross_entropy(logits, weight * batch.followers, weight * batch.visits)


def _attract(decoder: Singles, corners: Singles, nearby: Singles) -> tuple[float, Singles]:
    """Every map is to send the points near a terminal to its corner."""
    points = nearby.reshape(-1, corners.shape[1])
    weight = ATTRACTOR_WEIGHT / points.size
    ones = np.tile(corners > 0, (len(nearby), 1)) * points.dtype.type(weight)
    parts = [_cross_entropy(2 * layer(weights, points), ones, weight) for weights in decoder]
    gradient = np.array([layer_gradient(points, 2 * errors) for _, errors in parts])
    return sum(loss for loss, _ in parts), gradient
