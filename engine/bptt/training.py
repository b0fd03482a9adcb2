"""Training one network, from one immutable checkpoint to the next."""

from dataclasses import dataclass

from engine.bptt.climbing import Climb
from engine.bptt.cohort import Batch, Cohort
from engine.bptt.curriculum import Curriculum
from engine.bptt.memory import Memory
from engine.bptt.recipe import Recipe
from engine.bptt.stack import Stack
from engine.scn.network import Network
from engine.scn.running import passes

_MOST_AT_ONCE = 100_000  # Bounds the memory that the order of strings takes.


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
    if strings <= 0:
        return state
    batch = Batch(curriculum, recipe, state.seed, range(state.index, state.index + 1))
    cohort = start_cohort(batch, Stack.of(state.network), state.strings)
    if state.memory is not None:
        cohort.recall(state.memory)
    if state.solved_after is not None and not stop_when_solved:
        cohort.solved_after[0] = state.solved_after  # Nothing is left to look for.

    last = state.strings + strings
    while cohort.strings < last and not (stop_when_solved and cohort.solved_after[0] >= 0):
        cohort.train(min(last - cohort.strings, _MOST_AT_ONCE), keep_going=not stop_when_solved)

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
        error=float(cohort.errors()[0]),
        diverged=bool(stack.diverged[0]),
        memory=cohort.memory(),
    )


def start_cohort(batch: Batch, stack: Stack, strings: int = 0) -> Cohort:
    if batch.recipe.optimiser == "hill-climbing":
        return Climb(batch, stack, strings)
    from engine.bptt.descent import Descent  # Imports Numba, which is slow.

    return Descent(batch, stack, strings)
