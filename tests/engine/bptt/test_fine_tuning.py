from dataclasses import replace

import msgspec
import numpy as np
import pytest

from engine.bptt.curriculum import Curriculum
from engine.bptt.fine_tuning import fine_tune, fine_tuned
from engine.bptt.presets import preset
from engine.bptt.trained import train_one
from engine.bptt.training import advance, resume
from engine.dynamics.sharpening import sharpened
from engine.errors import InputError
from engine.files.examples import EXAMPLES, opening_network
from engine.languages.catalog import built_in
from engine.languages.counting import CountingTask
from engine.languages.depth import depth
from engine.scn.running import passes


def test_the_reliable_way_doubles_the_papers_mean_from_short_strings(monkeypatch):
    trained, lengths, tape_of = opening_network(), [], CountingTask.tape_of

    def recording(task, counts, *rest, **named):
        lengths.extend(counts)
        return tape_of(task, counts, *rest, **named)

    monkeypatch.setattr(CountingTask, "tape_of", recording)
    revisions, solution = list(fine_tune(trained)), trained.task.solution_tape(strict=True)
    assert max(lengths) == 10
    assert all(passes(each.trained.network, solution) for each in revisions)
    result = revisions[-1].trained
    assert depth(result.network, result.task) >= 25
    assert (result.network.maps != trained.network.maps).all()
    assert "fine-tuned" in result.origin.labels


def test_the_papers_way_is_more_strings_at_a_low_rate():
    trained = next(each for each in EXAMPLES if each.name == "anbncn-paper").open()
    origin, curriculum = trained.origin, Curriculum.of(trained.task, False)
    recipe = msgspec.structs.replace(origin.recipe, learning_rate=0.01)
    state = resume(trained.network, origin.seed, origin.index, origin.strings)
    expected = advance(state, curriculum, recipe, 10_000).network
    assert passes(expected, curriculum.solution)
    assert np.array_equal(fine_tuned(trained).network.V, expected.V)


def test_other_tasks_are_tuned_and_stay_solved():
    task = built_in("tomita1")
    trained = train_one(task, preset("reliable", task), seed=0)
    result = fine_tuned(trained)
    assert result.origin.fine_tuned
    assert passes(result.network, task.solution_tape(strict=True))


def test_a_tuning_that_ruins_the_solution_is_not_kept(monkeypatch):
    monkeypatch.setattr("engine.bptt.fine_tuning.refit", lambda old, *_: replace(old, V=0 * old.V))
    trained = opening_network()
    assert fine_tuned(trained) is trained


def test_it_refuses_what_is_unsolved_or_sharpened():
    trained = opening_network()
    with pytest.raises(InputError, match="until it solves"):
        fine_tuned(replace(trained, network=replace(trained.network, W=0 * trained.network.W)))
    with pytest.raises(InputError, match="would not be learned"):
        fine_tuned(sharpened(trained))
