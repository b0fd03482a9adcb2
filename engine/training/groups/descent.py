"""Gradient descent on a group of networks: the kernel, as Python sees it."""

import numpy as np

from engine.arrays import Floats, frozen
from engine.bptt import loop
from engine.bptt.kernel import Clock, KernelConfig, LaneBuffers
from engine.bptt.lanes import LaneArray
from engine.bptt.layer import TINY
from engine.bptt.optimiser_state import OptimiserState
from engine.bptt.update import LaneOptimiser
from engine.cells.cell import layers_of
from engine.cells.stack import Stack
from engine.scn.running import Workings, passes
from engine.training.groups.trainer import WIDTH, GroupSpec, GroupTrainer
from engine.training.recipe import Recipe

_UNROLLED_UNITS = 2  # The usual size, for which populations have machine code of their own.


class Descent(GroupTrainer):
    """Networks that learn side by side from one order of strings."""

    def __init__(self, spec: GroupSpec, stack: Stack, strings: int) -> None:
        super().__init__(spec, stack, strings)
        like, recipe, width = stack.like, spec.recipe, 1 if len(stack) == 1 else WIDTH
        self._config = KernelConfig(
            cross_entropy=recipe.loss == "cross-entropy",
            exact=recipe.unfolding == "exact",
            unfold_steps=recipe.unfold_steps,
            reads_new_state=like.reads_new_state,
            carries_state=not spec.task_tapes.reset,
            check_every=recipe.check_every,
        )
        self._optimiser = _optimiser(stack, recipe, width)
        remembered = max(spec.task_tapes.training.longest, recipe.unfold_steps + 1)
        self._buffers = _buffers(stack, self._optimiser.weights, remembered, width)
        room = np.empty(self._buffers.layers.shape), Workings.of(like)
        first = loop.FirstSolutions(self.solved_after, self.kept.weights, self.kept.states, *room)
        self._first = first if width > 1 else None
        unrolled = like.units == _UNROLLED_UNITS
        self._units = like.unit, (0,) * like.units if unrolled else np.arange(like.units)
        self._clock = Clock(0, 0, 0)
        self._steps_trained = 0

    def train(self, strings: int, keep_going: bool) -> None:
        """Present more strings; without `keep_going`, stop once every network has solved."""
        task_tapes, first = self.spec.task_tapes, self.strings
        group = self.spec.indices.start // self.spec.recipe.networks_per_order
        order = task_tapes.order(self.spec.seed, group, first, strings)
        networks = *self._units, self._buffers, self._optimiser, self._config
        tapes = task_tapes.training.steps, task_tapes.solution.steps
        while self.strings < first + strings and (keep_going or self.solved_after.min() < 0):
            unsolved = np.sum(1 << np.flatnonzero(self.solved_after < 0))
            course = order[self.strings - first :], self.strings, self._clock, unsolved
            # Lanes exist only in machine code, so this never runs as plain Python.
            self.strings, self._clock, likely = loop.train.dispatcher(
                *networks, *tapes, *course, self._first, keep_going
            )
            if likely and passes((current := self.current()).network(0), task_tapes.solution):
                self.kept, self.solved_after[0] = current, self.strings
        self._steps_trained += int(task_tapes.trained_steps[order[: self.strings - first]].sum())

    def errors(self) -> Floats:
        """Each network's mean squared error of a step."""
        totals = self._buffers.squared_error.by_lane[: len(self.kept), 0].astype(np.float64)
        return totals / max(self._steps_trained, 1)

    def current(self) -> Stack:
        """The networks as they are now."""
        count = len(self.kept)
        states = self._buffers.saved.by_lane[:count].reshape(count, -1)
        return self.kept.holding(self._optimiser.weights.by_lane[:count], states)

    def memory(self) -> OptimiserState:
        """What the first network needs, besides its weights, to go on exactly as it would here."""
        buffers, clock = self._buffers, self._clock
        moments = np.arange(clock.earliest, clock.now) % len(buffers.symbols)
        frames = buffers.frames.by_lane[0].reshape(len(buffers.symbols), -1)
        return OptimiserState(
            updates=clock.updates,
            velocity=frozen(self._optimiser.velocity.by_lane[0], np.float32),
            variance=frozen(self._optimiser.variance.by_lane[0], np.float32),
            states=frozen(frames[moments], np.float32),
            symbols=frozen(buffers.symbols[moments], np.int32),
        )

    def recall(self, memory: OptimiserState) -> None:
        """Give the first network what `memory` returned."""
        buffers, steps = self._buffers, min(len(memory.symbols), self._config.unfold_steps)
        self._optimiser.velocity.by_lane[0] = memory.velocity
        self._optimiser.variance.by_lane[0] = memory.variance
        frames = memory.states[len(memory.states) - steps :]
        buffers.frames.by_lane[0, :steps] = frames.reshape(steps, *buffers.frames.shape[1:])
        buffers.symbols[:steps] = memory.symbols[len(memory.symbols) - steps :]
        self._clock = Clock(steps, 0, memory.updates)


def _optimiser(stack: Stack, recipe: Recipe, width: int) -> LaneOptimiser:
    like, shape = stack.like, stack.weights.shape[1:]
    row_rates = np.full((shape[1], 1), recipe.state_rate, dtype=np.float32)
    row_rates[-like.outputs :] = recipe.learning_rate
    weights, velocity, variance = (LaneArray.zeros(shape, width) for _ in range(3))
    weights.by_lane[: len(stack)] = stack.weights
    free, adam = like.free, recipe.optimiser == "adam"
    rates = frozen(free * row_rates, np.float32)
    own_matrices = bool(free[0, 0, 0])
    return LaneOptimiser(
        weights, velocity, variance, rates, float(recipe.momentum), adam, own_matrices
    )


def _buffers(stack: Stack, weights: LaneArray, steps_remembered: int, width: int) -> LaneBuffers:
    unit, units, ring = stack.like.unit, stack.units, 1 << steps_remembered.bit_length()
    layers, frame = layers_of(weights.by_lane, units), (unit.parts + len(unit.gates), units)
    buffers = LaneBuffers(
        layers=LaneArray.zeros(layers.shape[1:], width),
        gradient=LaneArray.zeros(layers.shape[1:], width),
        saved=LaneArray.zeros((unit.parts, units), width),
        frames=LaneArray.zeros((ring, *frame), width),
        from_outputs=LaneArray.zeros((ring, unit.parts, units), width),
        outputs=LaneArray.zeros((stack.like.outputs,), width),
        room=LaneArray.zeros((2, *frame), width),
        symbols=np.zeros(ring, dtype=np.uint32),
        squared_error=LaneArray.zeros((1,), width),
    )
    buffers.layers.by_lane[:], buffers.gradient.by_lane[:] = layers, TINY
    buffers.saved.by_lane[: len(stack)] = stack.states.reshape(len(stack), unit.parts, units)
    return buffers
