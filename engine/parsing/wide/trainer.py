"""A wide parser in training: its weights, its optimiser and its pool of recent strings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from itertools import chain, count
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Integers, Singles
from engine.parsing.wide.batches import Batch, Encoded, Pair, Vocabulary
from engine.parsing.wide.loss import (
    PREDICTION_WEIGHT,
    Assessment,
    Weights,
    assess,
    initial_weights,
    terminal_corners,
)
from engine.parsing.wide.soap import Soap

Sampler = Callable[[Random, float], Pair]  # Draws a string, at a stage of training from 0 to 1.
TrainerState = Mapping[str, NDArray[Any]]

MAX_WIDTH = 512  # State units, or decoder units.

WARM_UP_STEPS = 50
SLOWING_FROM = 0.2  # The share of the steps after which the rate falls straight to zero.
# The predictor's logits have far to go to rule a token out, so it moves fast and decays slowly.
PREDICTOR_PACE, PREDICTOR_DECAY = 6, 0.05
CLIP = 1.5  # Times the usual size of a gradient.
POOL_STEPS = 400  # For how many steps a string stays in the pool.
LEAST_PRIORITY = 0.1  # Of a string that was easy; a hard one has about 1.
FAR_MISS = 5  # A tree's loss, above which it is drawn less often once near misses count most.
JITTER = 0.3  # Of the points that are pulled onto the terminals.
JITTERED_POINTS = 40


@dataclass(frozen=True)
class Hyperparameters:
    """The sizes of a wide parser, and how long and how fast it trains."""

    states: int  # Of the SCN.
    units: int  # Of the decoder.
    batch: int  # Strings per step.
    steps: int
    rate: float
    weight_decay: float = 0.05
    noise: float = 0.0  # The most that is added to or taken from each input of each map.
    prediction_weight: float = PREDICTION_WEIGHT  # Of the next-token loss, beside the trees'.
    shards: int = 1  # Equal parts of a batch, each with a thread of its own.
    near_misses_from: float = 1.0  # The share of the steps after which those count most.
    finishing_from: float = 1.0  # The same, for the attractor and the first token; see `assess`.


class WideTrainer:
    """Each step's random numbers come from the seed and the step's number alone, so `state` is all
    that is needed to go on exactly as if there had been no interruption."""

    def __init__(
        self, vocabulary: Vocabulary, sampler: Sampler, settings: Hyperparameters, seed: int
    ) -> None:
        self.vocabulary, self.settings, self.seed = vocabulary, settings, seed
        self.step = 0
        rng = np.random.default_rng(seed)
        self.weights = initial_weights(vocabulary, settings.states, settings.units, rng)
        self.corners = terminal_corners(len(vocabulary.terminals), settings.units, rng)
        self._sampler = sampler
        phases = count()
        self._optimisers = [
            [Soap(matrix.shape, next(phases)) for matrix in stack] for stack in self.weights
        ]
        self._usual_size = np.zeros(1)
        # Once it has freed a block this large, glibc keeps the smaller ones of each step, which it
        # would otherwise hand back to the system and fault in again, at a seventh of the time.
        np.empty(30 * 2**20, np.uint8)
        # Row `step % POOL_STEPS` holds the strings that were new at that step.
        self._priorities = np.zeros((POOL_STEPS, -(-settings.batch // 2)))
        self._pool: dict[int, list[Encoded]] = {}

    def learn(self) -> tuple[float, float]:
        """Make one update. Returns the new strings' mean tree loss, and the share that is right."""
        rng = np.random.default_rng([self.seed, self.step + 1])
        chosen = self._choose(rng)
        strings = [self._string(place) for place in chosen.tolist()]
        shards = self.settings.shards
        with ThreadPoolExecutor(shards) as threads:
            spread = threads.map if shards > 1 else map
            parts = [strings[shard::shards] for shard in range(shards)]
            assessments = list(spread(self._assess, parts, rng.spawn(shards)))
            stacks = zip(*(each.gradient for each in assessments), strict=True)
            self._update(Weights(*(reduce(np.add, stack) for stack in stacks)), spread)
        losses = np.column_stack([each.tree_losses for each in assessments]).ravel()
        right = np.column_stack([each.right for each in assessments]).ravel()
        need = np.minimum(losses, 1)
        if self._is_past(self.settings.near_misses_from):
            need /= np.maximum(losses / FAR_MISS, 1)
        self._priorities.flat[chosen] = LEAST_PRIORITY + need
        new = slice(self._priorities.shape[1])
        return float(losses[new].mean()), float(right[new].mean())

    def accuracy(self, batch: Batch) -> float:
        """The share of trees that are right. It changes nothing."""
        return float(assess(self.weights, self.corners, batch, self.corners[None]).right.mean())

    def state(self) -> TrainerState:
        """A copy of all that training has changed."""
        arrays = {str(number): array.copy() for number, array in enumerate(self._arrays())}
        return arrays | {"step": np.array([self.step])}

    def restore(self, state: TrainerState) -> None:
        """Go back to a `state` of a trainer that was made as this one was."""
        for number, array in enumerate(self._arrays()):
            array[:] = state[str(number)]
        self.step = int(state["step"][0])
        self._pool.clear()

    def _arrays(self) -> list[NDArray[Any]]:
        moments = [array for stack in self._optimisers for each in stack for array in each.arrays]
        return [*self.weights, *moments, self._usual_size, self._priorities]

    def _choose(self, rng: np.random.Generator) -> Integers:
        """Places in the pool: half a batch of new strings, then recent ones, hard ones oftener.

        With fewer new ones, the networks begin to memorise the pool.
        """
        row, new = self.step % POOL_STEPS, self._priorities.shape[1]
        self._pool.pop(row, None)
        self._priorities[row] = LEAST_PRIORITY
        shares = self._priorities.cumsum()
        again = np.searchsorted(shares, shares[-1] * rng.random(self.settings.batch - new), "right")
        return np.concatenate([row * new + np.arange(new), again])

    def _string(self, place: int) -> Encoded:
        """A row of the pool is drawn when it is first needed, and so again after `restore`."""
        row, column = divmod(place, self._priorities.shape[1])
        if row not in self._pool:
            step = self.step - (self.step - row) % POOL_STEPS
            rng, stage = Random(f"{self.seed} {step}"), step / self.settings.steps
            pairs = (self._sampler(rng, stage) for _ in self._priorities[row])
            self._pool[row] = list(map(self.vocabulary.encode, pairs))
        return self._pool[row][column]

    def _assess(self, strings: Sequence[Encoded], rng: np.random.Generator) -> Assessment:
        copies = -(-JITTERED_POINTS // len(self.corners))
        jitter = JITTER * rng.standard_normal((copies, *self.corners.shape), np.float32)

        def noise(shape: tuple[int, ...]) -> Singles:
            return (rng.random(shape, np.float32) - 0.5) * np.float32(2 * self.settings.noise)

        return assess(
            self.weights,
            self.corners,
            Batch.of(strings, self.vocabulary),
            np.clip(self.corners + jitter, -1, 1),
            noise if self.settings.noise else None,
            self._is_past(self.settings.near_misses_from),
            self._is_past(self.settings.finishing_from),
            self.settings.prediction_weight,
        )

    def _is_past(self, share: float) -> bool:
        return self.step >= share * self.settings.steps

    def _update(self, gradient: Weights, spread: Callable[..., Iterator[None]]) -> None:
        size = sum(float(np.vdot(stack, stack)) for stack in gradient) ** 0.5
        usual = float(self._usual_size[0]) or size
        clipped = min(size, CLIP * usual)
        self._usual_size[0] = 0.95 * usual + 0.05 * clipped
        remaining = (1 - self.step / self.settings.steps) / (1 - SLOWING_FROM)
        self.step += 1
        rate = self.settings.rate * min(self.step / WARM_UP_STEPS, 1, remaining)

        def move(matrix: Singles, slope: Singles, optimiser: Soap) -> None:
            predicts = optimiser in self._optimisers[Weights._fields.index("predictor")]
            pace = PREDICTOR_PACE if predicts else 1
            matrix *= 1 - rate * (PREDICTOR_DECAY if predicts else self.settings.weight_decay)
            matrix -= pace * rate * optimiser.direction(slope * (clipped / size), self.step)

        list(spread(move, chain(*self.weights), chain(*gradient), chain(*self._optimisers)))
