import numpy as np
import pytest

from engine.files.examples import EXAMPLES
from engine.scn.loss import weights_of
from engine.scn.network import Network


@pytest.fixture(scope="session")
def examples():
    return {example.name: example.open() for example in EXAMPLES}


@pytest.fixture(scope="session")
def network_of():
    """Builds an SCN from each symbol's `[matrix, bias]`."""

    def build(*maps, readouts=None):
        maps = np.array(maps, dtype=float)
        symbols, units, _ = maps.shape
        readouts = np.zeros((symbols, symbols, units + 1)) if readouts is None else readouts
        weights = weights_of(maps), weights_of(np.array(readouts, dtype=float))
        return Network(tuple("abcdef"[:symbols]), *weights, np.full(units, 0.5))

    return build
