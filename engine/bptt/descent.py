"""Gradient descent on a cohort: the kernel, as Python sees it."""

import numpy as np

from engine.arrays import Floats, frozen
from engine.bptt import search
from engine.bptt.cohort import WIDTH, Batch, Cohort
from engine.bptt.curriculum import Curriculum
from engine.bptt.kernel import TINY, Bank, Clock, Rules
from engine.bptt.lanes import LaneArray
from engine.bptt.memory import Memory
from engine.bptt.recipe import Recipe
from engine.bptt.stack import Stack
from engine.scn.network import free_weights


class Descent(Cohort):
    """Networks that learn side by side from one order of strings."""

    def __init__(self, batch: Batch, stack: Stack, strings: int) -> None:
        super().__init__(batch, stack, strings)
        self._rules = _rules(batch.curriculum, batch.recipe, stack)
        self._bank = _bank(stack, batch.curriculum.training.longest + batch.recipe.unfold_steps)
        self._clock = Clock(0, 0, 0)
        self._steps_trained = 0

    def train(self, strings: int, keep_going: bool) -> None:
        curriculum, first = self.batch.curriculum, self.strings
        group = self.batch.indices.start // self.batch.recipe.networks_per_order
        order = curriculum.order(self.batch.seed, group, first, strings)
        tapes = curriculum.training.steps, curriculum.solution.steps
        catch = search.Catch(self.solved_after, self.caught.weights, self.caught.states)
        # Lanes exist only in machine code, so this never runs as plain Python.
        self.strings, self._clock = search.train.dispatcher(
            self._bank, self._rules, *tapes, order, first, self._clock, catch, keep_going
        )
        self._steps_trained += int(curriculum.trained_steps[order[: self.strings - first]].sum())

    def errors(self) -> Floats:
        totals = self._bank.squared_error.by_lane[: len(self.caught), 0].astype(np.float64)
        return totals / max(self._steps_trained, 1)

    def current(self) -> Stack:
        count, bank = len(self.caught), self._bank
        return self.caught.holding(bank.weights.by_lane[:count], bank.saved.by_lane[:count])

    def memory(self) -> Memory:
        bank, clock = self._bank, self._clock
        moments = np.arange(clock.earliest, clock.now) % len(bank.symbols)
        return Memory(
            updates=clock.updates,
            velocity=frozen(bank.velocity.by_lane[0], np.float32),
            variance=frozen(bank.variance.by_lane[0], np.float32),
            states=frozen(bank.states.by_lane[0, moments], np.float32),
            symbols=frozen(bank.symbols[moments], np.int32),
        )

    def recall(self, memory: Memory) -> None:
        bank, steps = self._bank, min(len(memory.symbols), self._rules.unfold_steps)
        bank.velocity.by_lane[0], bank.variance.by_lane[0] = memory.velocity, memory.variance
        bank.states.by_lane[0, :steps] = memory.states[len(memory.states) - steps :]
        bank.symbols[:steps] = memory.symbols[len(memory.symbols) - steps :]
        self._clock = Clock(steps, 0, memory.updates)


def _rules(curriculum: Curriculum, recipe: Recipe, stack: Stack) -> Rules:
    sizes = stack.units, len(curriculum.alphabet), curriculum.outputs
    free_v, free_w = free_weights(stack.kind, *sizes)
    rates = Stack.pack(free_v * recipe.state_rate, free_w * recipe.learning_rate)
    return Rules(
        rates=frozen(rates, np.float32),
        momentum=float(recipe.momentum),
        adam=recipe.optimiser == "adam",
        cross_entropy=recipe.loss == "cross-entropy",
        exact=recipe.unfolding == "exact",
        unfold_steps=recipe.unfold_steps,
        reads_new_state=stack.kind == "srn",
        carries_state=not curriculum.reset,
        check_every=recipe.check_every,
    )


def _bank(stack: Stack, steps_remembered: int) -> Bank:
    width = 1 if len(stack) == 1 else WIDTH
    ring, units = 1 << steps_remembered.bit_length(), stack.units
    weights = stack.weights.shape[1:]
    layers = (weights[0] - 1, *weights[1:])
    bank = Bank(
        weights=LaneArray.zeros(weights, width),
        layers=LaneArray.zeros(layers, width),
        gradient=LaneArray.zeros(layers, width),
        velocity=LaneArray.zeros(weights, width),
        variance=LaneArray.zeros(weights, width),
        saved=LaneArray.zeros((units,), width),
        states=LaneArray.zeros((ring, units), width),
        blame=LaneArray.zeros((ring, units), width),
        symbols=np.zeros(ring, dtype=np.int32),
        squared_error=LaneArray.zeros((1,), width),
        scratch=LaneArray.zeros((2, units), width),
    )
    singles = bank.weights.by_lane
    singles[: len(stack)], bank.saved.by_lane[: len(stack)] = stack.weights, stack.states
    bank.layers.by_lane[:] = singles[:, :-1] + singles[:, -1:]
    bank.gradient.by_lane[:] = TINY
    return bank
