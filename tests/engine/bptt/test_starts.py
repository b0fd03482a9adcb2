import numpy as np
import pytest
from msgspec.structs import replace

from engine.bptt.curriculum import Curriculum
from engine.bptt.population import train_population
from engine.bptt.recipe import RELIABLE
from engine.bptt.training import begin
from engine.dynamics.census import census
from engine.dynamics.mechanism import MECHANISMS
from engine.dynamics.portrait import portrait
from engine.languages.catalog import built_in

TASK = built_in("anbn")
STARTS = ["oscillating", "monotonic", "spiralling"]


@pytest.mark.parametrize("start", STARTS)
def test_each_start_finds_its_mechanism(start):
    recipe = replace(RELIABLE, start=start)
    *_, progress = train_population(Curriculum.of(TASK, True), recipe, seed=5, count=64, threads=1)
    (outcome,) = progress.finished
    found = census(outcome.stack, TASK).mechanisms[outcome.solved_after >= 0]
    assert (found == MECHANISMS.index(start)).sum() > 32


@pytest.mark.parametrize("kind", ["scn", "srn"])
@pytest.mark.parametrize("units", [2, 5])
@pytest.mark.parametrize("start", STARTS)
def test_a_start_keeps_the_centre_fixed(start, units, kind):
    recipe = replace(RELIABLE, start=start, units=units, network=kind, spread=0.0)
    seen = portrait(begin(Curriculum.of(TASK, True), recipe, 0).network, TASK)
    assert seen.mechanism == start
    assert np.array([fixed.point for fixed in seen.used]) == pytest.approx(0.5)
