"""How far beyond its training range a network counts."""

from functools import lru_cache
from typing import Literal

import numpy as np

from engine.languages.counting import CountingTask
from engine.scn.network import Network
from engine.scn.running import passes
from engine.scn.tape import Tape

Order = Literal["descending", "mixed"]

# A depth equal to the cap means "at least this".
DEPTH_CAP = 1024


def depth(
    network: Network, task: CountingTask, order: Order = "descending", cap: int = DEPTH_CAP
) -> int:
    """An N for which the pass over n ≤ N is all right, and the pass over n ≤ N + 1 is not.

    The paper's pass descends from N to 1; the mixed one is the same strings in a fixed shuffle.
    Several N may qualify, so the search is part of the definition: double from the training
    range, then bisect.
    """
    right, trial = 0, min(task.max_n, cap)
    while passes(network, counting_pass(task, trial, order)):
        if trial == cap:
            return cap
        right, trial = trial, min(2 * trial, cap)
    wrong = trial
    while wrong - right > 1:
        middle = (right + wrong) // 2
        if passes(network, counting_pass(task, middle, order)):
            right = middle
        else:
            wrong = middle
    return right


@lru_cache(maxsize=48)
def counting_pass(task: CountingTask, longest: int, order: Order) -> Tape:
    counts = np.arange(longest, 0, -1)
    if order == "mixed":
        counts = np.random.default_rng(longest).permutation(counts)
    return task.tape_of(counts)
