"""Training one network, from one immutable checkpoint to the next."""

from dataclasses import dataclass

from engine.bptt.curriculum import Curriculum
from engine.bptt.memory import Memory
from engine.bptt.recipe import Recipe
from engine.bptt.stack import Stack
from engine.scn.network import Network
from engine.scn.running import passes

_MOST_AT_ONCE = 100_000  # Bounds the memory of the order, and the rounding of the summed error.


@dataclass(frozen=True, eq=False)
class TrainingState:
    """A network in training. Advancing it gives the same result however the run is sliced."""

    network: Network
    seed: int
    index: int
    strings: int = 0
    solved: bool = False  # Whether it has solved the task, and still does.
    solved_after: int | None = None  # When it first did.
    error: float | None = None  # The mean squared error of a step, since the previous state.
    diverged: bool = False
    memory: Memory | None = None


def begin(curriculum: Curriculum, recipe: Recipe, seed: int, index: int = 0) -> TrainingState:
    """Member `index` of the population of `seed`, untrained."""
    stack = Stack.untrained(curriculum, recipe, seed, range(index, index + 1))
    return TrainingState(stack.network(0), seed, index)


def resume(network: Network, seed: int, index: int = 0, strings: int = 0) -> TrainingState:
    """Take up any network, with an optimiser that remembers nothing."""
    return TrainingState(network, seed, index, strings)


def advance(
    state: TrainingState,
    curriculum: Curriculum,
    recipe: Recipe,
    strings: int,
    stop_when_solved: bool = False,
) -> TrainingState:
    """Present `strings` more strings, or stop at the next check that finds the task solved."""
    from engine.bptt.cohort import Cohort  # Imports Numba.

    if strings <= 0:
        return state
    cohort = Cohort(curriculum, recipe, Stack.of(state.network), state.strings)
    if state.memory is not None:
        cohort.recall(state.memory)
    if state.solved_after is not None and not stop_when_solved:
        cohort.solved_after[0] = state.solved_after  # Nothing is left to look for.

    last, group, steps = state.strings + strings, state.index // recipe.networks_per_order, 0
    while cohort.strings < last and not (stop_when_solved and cohort.solved_after[0] >= 0):
        first = cohort.strings
        order = curriculum.order(state.seed, group, first, min(last - first, _MOST_AT_ONCE))
        cohort.train(order, keep_going=not stop_when_solved)
        steps += int(curriculum.trained_steps[order[: cohort.strings - first]].sum())

    stack, found = cohort.current(), int(cohort.solved_after[0])
    network = stack.network(0)
    solved_after = found if state.solved_after is None and found >= 0 else state.solved_after
    return TrainingState(
        network=network,
        seed=state.seed,
        index=state.index,
        strings=cohort.strings,
        solved=solved_after is not None and passes(network, curriculum.solution),
        solved_after=solved_after,
        error=float(cohort.squared_errors[0]) / max(steps, 1),
        diverged=stack.diverged(0),
        memory=cohort.memory(),
    )
