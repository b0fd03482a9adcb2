"""Training many networks, in cohorts, on all cores."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice

import numpy as np

from engine.arrays import Integers
from engine.bptt.curriculum import Curriculum
from engine.bptt.recipe import Recipe
from engine.bptt.stack import Stack
from engine.errors import InputError
from engine.scn.network import Network

MAX_NETWORKS = 1_000_000
_SLICE_SECONDS = 0.04


@dataclass(frozen=True, eq=False)
class Outcome:
    """How the networks of one cohort ended."""

    indices: Integers
    solved_after: Integers  # -1 for a network that never solved the task
    strings: Integers  # How many each was trained on.
    stack: Stack

    def network(self, position: int) -> Network:
        """The network as it was when it first solved the task, or else at the end."""
        return self.stack.network(position)


@dataclass(frozen=True, eq=False)
class Progress:
    strings_presented: int  # Summed over the networks, each until it stops learning.
    fraction: float  # Of the whole job, from 0 to 1.
    finished: tuple[Outcome, ...]  # In the order of finishing: each snapshot extends the last.


def train_population(
    curriculum: Curriculum,
    recipe: Recipe,
    seed: int,
    count: int,
    threads: int | None = None,
    keep_going: bool = False,
) -> Iterator[Progress]:
    """Train networks 0 to `count` - 1, each until it solves the task or its strings run out.

    The threads work only while this generator is drained, so pausing it pauses them.
    """
    if not 1 <= count <= MAX_NETWORKS:
        raise InputError(f"The number of networks must be between 1 and {MAX_NETWORKS:,}.")
    threads = threads or os.cpu_count() or 1
    waiting = (_Run(curriculum, recipe, seed, each, keep_going) for each in _cohorts(recipe, count))
    finished: list[Outcome] = []
    networks_done = strings_done = 0
    with ThreadPoolExecutor(threads, "training") as pool:
        # Twice as many runs as threads, so that none idles while this thread hands out work.
        running: dict[Future[Outcome | None], _Run] = {}
        while True:
            for run in islice(waiting, 2 * threads - len(running)):
                running[pool.submit(run.train_a_while)] = run
            if not running:
                return
            for future in wait(running, _SLICE_SECONDS, FIRST_COMPLETED).done:
                run, outcome = running.pop(future), future.result()
                if outcome is None:
                    running[pool.submit(run.train_a_while)] = run
                else:
                    finished.append(outcome)
                    networks_done += len(outcome.indices)
                    strings_done += int(outcome.strings.sum())
            under_way = sum(run.strings_presented for run in running.values())
            fraction = (networks_done + under_way / recipe.strings) / count
            yield Progress(strings_done + under_way, fraction, tuple(finished))


def _cohorts(recipe: Recipe, count: int) -> Iterator[range]:
    from engine.bptt.cohort import WIDTH

    for group in range(0, count, recipe.networks_per_order):
        end = min(group + recipe.networks_per_order, count)
        for start in range(group, end, WIDTH):
            yield range(start, min(start + WIDTH, end))


class _Run:
    """One cohort's training, in slices short enough to cancel."""

    def __init__(
        self, curriculum: Curriculum, recipe: Recipe, seed: int, indices: range, keep_going: bool
    ) -> None:
        from engine.bptt.cohort import Cohort

        self._curriculum, self._recipe, self._seed = curriculum, recipe, seed
        self._indices, self._keep_going = indices, keep_going
        stack = Stack.untrained(curriculum, recipe, seed, indices)
        self._cohort = Cohort(curriculum, recipe, stack, 0)
        self._slice = 1 + 200_000 // stack.weights[0].size
        self.strings_presented = 0

    def train_a_while(self) -> Outcome | None:
        cohort, recipe = self._cohort, self._recipe
        began, group = time.perf_counter(), self._indices.start // recipe.networks_per_order
        count = min(self._slice, recipe.strings - cohort.strings)
        cohort.train(
            self._curriculum.order(self._seed, group, cohort.strings, count), self._keep_going
        )
        self._slice = 1 + int(count * min(8, _SLICE_SECONDS / (time.perf_counter() - began)))

        stopped = (cohort.solved_after >= 0) & (not self._keep_going)
        strings = np.where(stopped, cohort.solved_after, cohort.strings)
        self.strings_presented = int(strings.sum())
        if cohort.strings < recipe.strings and not stopped.all():
            return None
        indices = np.array(self._indices)
        return Outcome(indices, cohort.solved_after, strings, cohort.first_solutions())
