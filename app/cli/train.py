"""`cascade-lab train`: train a population, and save the networks that solve the task."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median_low
from typing import Any

import click
import msgspec
import numpy as np

from app.cli.common import PATH, echo_json, json_option, prepare_folder, progress_bar
from app.cli.recipes import chosen_recipe, recipe_options
from app.cli.tasks import notation_option, task_options
from engine.evaluation.depth import DEPTH_CAP
from engine.evaluation.evaluate import Level
from engine.evaluation.report import Tally
from engine.files.networks import save_network
from engine.files.tasks import find_task
from engine.languages.notations import Notation
from engine.languages.preview import understood
from engine.languages.tasks.task import Question, Task
from engine.training.populations import (
    MAX_NETWORKS,
    Outcome,
    PopulationProgress,
    groups,
    load_machine_code,
    train_groups,
)
from engine.training.presets import with_stages
from engine.training.recipe import Recipe
from engine.training.trained import Account, TrainedNetwork

_ROWS_SHOWN = 20
_INTERRUPTED = 130  # The exit status that shells give to Ctrl+C.


class NetworkRow(msgspec.Struct):
    """What is reported of one network."""

    index: int | None
    solved_after: int | None
    proved: bool | None
    level: Level
    verdict: str
    kind: str
    units: int
    account: Account | None
    starts: int | None
    updates: int | None
    labels: list[str]
    depth: int | None
    mixed_depth: int | None
    training: Tally
    unseen: Tally
    tested: Tally
    baseline: float | None
    fine_tuned: bool
    sharpened: bool
    sharpening_refused: str | None
    file: str | None


class _Saver:
    """Saves each solution as it comes. Of the other networks it keeps only the best."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.saved: list[NetworkRow] = []

    def take(self, outcome: Outcome) -> TrainedNetwork | None:
        """Runs on the training threads. Returns the best failure, while there is no solution."""
        for position in np.flatnonzero(outcome.solved_after >= 0).tolist():
            self.saved.append(self.row(outcome.trained(position), "network"))
        failures = () if self.saved else range(len(outcome.indices))
        return max(map(outcome.trained, failures), key=_nearness, default=None)

    def row(self, trained: TrainedNetwork, save_as: str | None) -> NetworkRow:
        origin, evaluation = trained.origin, trained.evaluate()
        path = self.folder / f"{save_as}-{origin.index:04}.json"
        if save_as:
            save_network(path, trained)
        return NetworkRow(
            index=origin.index,
            solved_after=origin.solved_after,
            proved=evaluation.proved,
            level=evaluation.level,
            verdict=evaluation.verdict,
            kind=trained.network.kind,
            units=trained.network.units,
            account=origin.account,
            starts=origin.starts,
            updates=origin.updates,
            labels=origin.labels,
            depth=evaluation.depth,
            mixed_depth=evaluation.mixed_depth,
            training=evaluation.report.training,
            unseen=evaluation.report.unseen,
            tested=evaluation.tested,
            baseline=evaluation.baseline,
            fine_tuned=origin.fine_tuned,
            sharpened=origin.sharpened,
            sharpening_refused=origin.sharpening_refused,
            file=str(path) if save_as else None,
        )


@click.command()
@click.argument("task_name", metavar="TASK")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Where to save networks.")
@click.option("--count", type=click.IntRange(1, MAX_NETWORKS), default=1, help="How many to train.")
@partial(recipe_options, default="general")
@click.option("--keep-going", is_flag=True, help="Present every string, even once solved.")
@click.option("--fine-tune", is_flag=True, help="Train each solution further before saving.")
@click.option("--sharpen", is_flag=True, help="Impose the paper's criteria before saving.")
@click.option("--keep-best", is_flag=True, help="If none solves the task, save the nearest.")
@notation_option
@task_options
@json_option
def command(
    task_name: str,
    out: Path,
    count: int,
    recipe_name: str,
    seed: int,
    threads: int | None,
    keep_going: bool,
    fine_tune: bool,
    sharpen: bool,
    keep_best: bool,
    notation: Notation | None,
    question: Question | None,
    max_size: int | None,
    held_out_percent: int | None,
    as_json: bool,
    **edits: Any,
) -> None:
    """Train networks on TASK, and save each that solves it as soon as it does.

    TASK is a built-in name (see `cascade-lab tasks`), a file of yours, or a definition such as
    "a^n b^2n".
    """
    task = find_task(task_name, question, max_size, held_out_percent, notation)
    recipe = chosen_recipe(recipe_name, task, edits)
    recipe = with_stages(recipe, task, fine_tune, sharpen, online=keep_going)
    waiting = groups(task, recipe, seed, count)
    prepare_folder(out, "network-*.json", "unsolved-*.json")
    click.echo(understood(task), err=as_json)
    load_machine_code(task, recipe, count)

    saver, best, interrupted, began = _Saver(out), None, False, time.perf_counter()
    progress = PopulationProgress[TrainedNetwork | None]([], 0, 0, 0)
    training = train_groups(waiting, saver.take, threads, keep_going, early=True)
    try:
        with progress_bar(count, "Training", " networks") as bar, closing(training):
            for progress in training:
                best = max(filter(None, [best, *progress.new]), key=_nearness, default=None)
                bar.update(progress.networks - bar.n)
    except KeyboardInterrupt:
        interrupted = True

    seconds = time.perf_counter() - began
    saved = sorted(saver.saved, key=lambda row: row.index or 0)
    nearest = saver.row(best, "unsolved" if keep_best else None) if best and not saved else None
    if as_json:
        echo_json(
            {
                "count": count,
                "solved": len(saved),
                "proved": _proved(saved, task),
                "interrupted": interrupted,
                "strings_presented": progress.strings_presented,
                "train_seconds": progress.seconds,
                "task": {"name": task.name, "alphabet": task.alphabet, "examples": task.examples},
                "recipe": recipe,
                "seed": seed,
                "networks": saved,
                "nearest": nearest,
            }
        )
    else:
        stopped = " Stopped by Ctrl+C." if interrupted else ""
        click.echo(f"{_headline(saved, count, task)}, in {seconds:.2f} s.{stopped}")
        click.echo(f"Solved means: {task.solved_means(recipe.strict)}")
        click.echo("\n".join(_solutions(saved, recipe, out) if saved else _failure(nearest)))
    if interrupted:
        raise SystemExit(_INTERRUPTED)


def _nearness(trained: TrainedNetwork) -> tuple[int, int]:
    """By the training strings alone. A tie goes to the lower index, whichever finished first."""
    return trained.evaluate().training.right, -(trained.origin.index or 0)


def _proved(saved: list[NetworkRow], task: Task) -> int | None:
    return sum(bool(row.proved) for row in saved) if task.examples is None else None


def _headline(saved: list[NetworkRow], count: int, task: Task) -> str:
    solved = f"{len(saved):,} of {count:,} solved the training strings of {task.title}"
    parts = {
        "proved right at every length": sum(row.level == "proved" for row in saved),
        "right as far as tested": sum(row.level == "tested" for row in saved),
        "wrong on other strings": sum(row.level == "fits" for row in saved if row.tested.strings),
    }
    return ", ".join(
        [solved, *(f"{number:,} {words}" for words, number in parts.items() if number)]
    )


def _solutions(saved: list[NetworkRow], recipe: Recipe, folder: Path) -> Iterator[str]:
    labels = dict.fromkeys(label for row in saved for label in row.labels)
    yield "; ".join([f"Recipe: {recipe.name}", *labels]) + ".\n"
    for row in saved[:_ROWS_SHOWN]:
        yield f"{row.index:>5}  {row.verdict} {_details(row)}".rstrip()
    if len(saved) > _ROWS_SHOWN:
        yield f"… and {len(saved) - _ROWS_SHOWN:,} more; --json lists them all."
    if recipe.is_online:
        cost = f"{median_low(row.solved_after or 0 for row in saved):,} strings"
    else:
        cost = f"{median_low(row.updates or 0 for row in saved):,} updates, over all its starts"
    yield f"\nThe median took {cost}. Saved in {folder}."


def _details(row: NetworkRow) -> str:
    if row.sharpening_refused:
        return f"Not sharpened: {row.sharpening_refused}"
    if row.account:
        units = "one unit" if row.units == 1 else f"{row.units} units"
        return f"The simplest account: {row.account}, in {units} (starts: {row.starts})."
    if row.mixed_depth is None or row.mixed_depth == DEPTH_CAP:
        return ""
    return f"In mixed order, to {row.mixed_depth:,}."


def _failure(nearest: NetworkRow | None) -> Iterator[str]:
    if nearest:
        yield f"The nearest was network {nearest.index}. {nearest.verdict}"
    if nearest and nearest.file:
        yield f"It is saved as {nearest.file}."
    else:
        yield "Nothing was saved; --keep-best saves the nearest."
    yield "Try a larger --count, or more --strings or --states."
