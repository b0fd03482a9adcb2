"""Builds or loads the machine code that trains networks."""

from msgspec.structs import replace

from engine.bptt.cohort import Batch
from engine.bptt.curriculum import Curriculum
from engine.bptt.recipe import RELIABLE, Optimiser
from engine.bptt.training import start_cohort
from engine.languages.counting import CountingTask
from engine.scn.network import Network
from engine.scn.running import passes, trace

_TASK = CountingTask(("a", "b"), max_n=1)


def warm_up() -> None:
    """What one network needs: training it, and running it."""
    network, tape = warm_up_training("adam", networks=1), _TASK.solution_tape(strict=False)
    passes(network, tape)
    trace(network, tape)


def warm_up_populations() -> None:
    warm_up_training("adam", networks=2)
    warm_up_training("hill-climbing", networks=2)


def warm_up_training(optimiser: Optimiser, networks: int) -> Network:
    recipe = replace(RELIABLE, optimiser=optimiser)
    batch = Batch(Curriculum.of(_TASK, strict=False), recipe, 0, range(networks))
    cohort = start_cohort(batch, batch.untrained())
    cohort.train(1, keep_going=True)
    return cohort.current().network(0)
