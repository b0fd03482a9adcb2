"""Builds or loads the machine code that trains networks."""

from engine.bptt.curriculum import Curriculum
from engine.bptt.recipe import RELIABLE
from engine.bptt.training import advance, begin
from engine.languages.counting import CountingTask
from engine.scn.running import passes, trace

_TASK = CountingTask(("a", "b"), max_n=1)


def warm_up() -> None:
    """What one network needs: running it, and training it."""
    curriculum = Curriculum.of(_TASK, strict=False)
    state = advance(begin(curriculum, RELIABLE, seed=0), curriculum, RELIABLE, strings=1)
    passes(state.network, curriculum.solution)
    trace(state.network, curriculum.solution)


def warm_up_populations() -> None:
    from engine.bptt.cohort import Cohort
    from engine.bptt.stack import Stack

    curriculum = Curriculum.of(_TASK, strict=False)
    stack = Stack.untrained(curriculum, RELIABLE, seed=0, indices=range(2))
    Cohort(curriculum, RELIABLE, stack, 0).train(curriculum.order(0, 0, 0, 1), keep_going=True)
