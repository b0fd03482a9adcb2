"""Builds or loads the machine code that measures the depths of a population."""

import numpy as np

from engine.languages.counting import CountingTask
from engine.languages.depth import depths


def warm_up() -> None:
    maps, readouts, states = np.zeros((1, 2, 1, 2)), np.zeros((1, 2, 2, 2)), np.zeros((1, 1))
    depths(maps, readouts, states, False, CountingTask(("a", "b")))
