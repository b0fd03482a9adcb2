"""A wide parser in training: its weights, its optimiser and the strings that it is revising."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from engine.arrays import Singles
from engine.parsing.batches import Batch, Encoded, Pair, Vocabulary
from engine.parsing.soap import Soap
from engine.parsing.wide import Weights, assess, initial_weights, terminal_corners

WARM_UP_STEPS = 50
SLOWING = 0.8  # The share of training, at its end, over which the rate falls to zero.
# The predictor's logits have far to go to rule a token out, so it moves fast and decays slowly.
PREDICTOR_PACE, PREDICTOR_DECAY = 6, 0.05
CLIP = 1.5  # Times the usual size of a gradient.
POOL_BATCHES = 200
LEAST_PRIORITY = 0.1  # Of a string that was easy; a new or a hard one has about 1.
JITTER = 0.3  # Of the points that are pulled onto the terminals.
JITTERED_POINTS = 40


@dataclass(frozen=True)
class Plan:
    states: int  # Of the SCN.
    units: int  # Of the decoder.
    batch: int  # Strings per step.
    steps: int
    rate: float
    weight_decay: float = 0.05
    noise: float = 0.0  # The most that is added to or taken from each input of each map.


class Learner:
    def __init__(self, vocabulary: Vocabulary, plan: Plan, seed: int) -> None:
        self.vocabulary, self.plan = vocabulary, plan
        self.steps = 0
        self._rng = np.random.default_rng(seed)
        self.weights = initial_weights(vocabulary, plan.states, plan.units, self._rng)
        self.corners = terminal_corners(len(vocabulary.terminals), plan.units, self._rng)
        phases = count()
        self._optimisers = [
            [Soap(matrix.shape, next(phases)) for matrix in stack] for stack in self.weights
        ]
        self._usual_size = np.inf
        # Once it has freed a block this large, glibc keeps the smaller ones of each step, which it
        # would otherwise hand back to the system and fault in again, at a seventh of the time.
        np.empty(30 * 2**20, np.uint8)
        # Making a string costs a good part of learning it, so each is used a few times, and
        # the harder it proves, the more often.
        self._pool: list[Encoded] = []
        self._priorities = np.zeros(POOL_BATCHES * plan.batch)
        self._added = 0

    def learn(self, fresh: Sequence[Pair]) -> tuple[float, float]:
        """Take in new strings, and make one update on a batch of recent ones.

        Returns the trees' loss per string, and the share that were right. Hard strings are drawn
        more often, so each counts for less, and the figures stand for the whole pool.
        """
        for pair in fresh:
            place = self._added % len(self._priorities)
            self._pool[place : place + 1] = [self.vocabulary.encode(pair)]
            self._priorities[place] = 1
            self._added += 1
        shares = self._priorities.cumsum()
        chosen = np.searchsorted(shares, shares[-1] * self._rng.random(self.plan.batch))
        batch = Batch.of([self._pool[place] for place in chosen], self.vocabulary)
        copies = -(-JITTERED_POINTS // len(self.corners))
        jitter = JITTER * self._rng.standard_normal((copies, *self.corners.shape), np.float32)
        nearby = np.clip(self.corners + jitter, -1, 1)
        noise = self._noise if self.plan.noise else None
        assessment = assess(self.weights, self.corners, batch, nearby, noise)
        counts = 1 / self._priorities[chosen]
        counts /= counts.sum()
        self._priorities[chosen] = LEAST_PRIORITY + np.minimum(assessment.tree_losses, 1)
        self._update(assessment.gradient)
        return float(counts @ assessment.tree_losses), 1 - float(counts @ ~assessment.right)

    def accuracy(self, batch: Batch) -> float:
        """The share of trees that are right. It changes nothing, not even the random stream."""
        return float(assess(self.weights, self.corners, batch, self.corners[None]).right.mean())

    def _noise(self, shape: tuple[int, ...]) -> Singles:
        return (self._rng.random(shape, np.float32) - 0.5) * np.float32(2 * self.plan.noise)

    def _update(self, gradient: Weights) -> None:
        size = sum(float(np.vdot(stack, stack)) for stack in gradient) ** 0.5
        clipped = min(size, CLIP * self._usual_size)
        self._usual_size = 0.95 * self._usual_size + 0.05 * clipped if self.steps else size
        remaining = 1 - self.steps / self.plan.steps
        self.steps += 1
        rate = self.plan.rate * min(1, self.steps / WARM_UP_STEPS, remaining / SLOWING)
        for stack, slopes, optimisers in zip(self.weights, gradient, self._optimisers, strict=True):
            predicts = stack is self.weights.predictor
            pace = PREDICTOR_PACE if predicts else 1
            decay = PREDICTOR_DECAY if predicts else self.plan.weight_decay
            for matrix, slope, optimiser in zip(stack, slopes, optimisers, strict=True):
                matrix *= 1 - rate * decay
                matrix -= pace * rate * optimiser.direction(slope * (clipped / size))
