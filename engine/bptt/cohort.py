"""Networks that train side by side on one order of strings: the kernel, as Python sees it."""

import numpy as np

from engine.arrays import Integers, Singles, frozen
from engine.bptt import search
from engine.bptt.curriculum import Curriculum
from engine.bptt.kernel import TINY, Bank, Clock, Rules
from engine.bptt.lanes import LaneArray
from engine.bptt.memory import Memory
from engine.bptt.recipe import Recipe
from engine.bptt.stack import Stack
from engine.scn.network import free_weights

WIDTH = 64


class Cohort:
    """Up to `WIDTH` networks in training. It changes in place, and belongs to one thread."""

    def __init__(self, curriculum: Curriculum, recipe: Recipe, stack: Stack, strings: int) -> None:
        self._curriculum, self._template = curriculum, stack
        self._rules = _rules(curriculum, recipe, stack)
        self._bank = _bank(stack, curriculum.training.longest + recipe.unfold_steps)
        self._clock = Clock(0, 0, 0)
        self._catch = search.Catch(
            np.full(len(stack), -1), np.empty_like(stack.weights), np.empty_like(stack.states)
        )
        self.strings = strings

    def train(self, order: Integers, keep_going: bool) -> None:
        """Present these strings; without `keep_going`, stop once every network has solved."""
        tapes = self._curriculum.training.steps, self._curriculum.solution.steps
        # Lanes exist only in machine code, so this never runs as plain Python.
        self.strings, self._clock = search.train.dispatcher(
            self._bank,
            self._rules,
            *tapes,
            order,
            self.strings,
            self._clock,
            self._catch,
            keep_going,
        )

    @property
    def solved_after(self) -> Integers:
        """For each network, the count of strings at its first solution here, or -1."""
        return self._catch.solved_after

    @property
    def squared_errors(self) -> Singles:
        return self._bank.squared_error.by_lane[: len(self._template), 0]

    def current(self) -> Stack:
        count = len(self._template)
        weights, states = self._bank.weights.by_lane[:count], self._bank.saved.by_lane[:count]
        return self._template.holding(weights, states)

    def first_solutions(self) -> Stack:
        """Each network as it was when it first solved the task, or else as it is now."""
        current, solved = self.current(), self.solved_after >= 0
        current.weights[solved] = self._catch.weights[solved]
        current.states[solved] = self._catch.states[solved]
        return current

    def memory(self) -> Memory:
        """What the first network needs, besides its weights, to go on exactly as it would here."""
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
