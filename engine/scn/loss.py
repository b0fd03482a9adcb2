"""How well networks fit a tape, for optimisers that need no gradient of their own."""

import numpy as np

from engine.arrays import Floats, frozen
from engine.compiling import compiled
from engine.scn.running import copy_state, net_input, read_symbol
from engine.scn.tape import Steps, Tape


def margins(
    maps: Floats, readouts: Floats, state: Floats, tape: Tape, reads_new_state: bool = False
) -> Floats:
    """`[networks, scored steps × outputs]`: each net input, signed so that positive is right.

    `maps` and `readouts` are those of `Network`, stacked. The targets must be 0 or 1.
    """
    result = np.empty((len(maps), np.count_nonzero(tape.steps.scored) * readouts.shape[2]))
    fill_margins(frozen(maps), frozen(readouts), frozen(state), reads_new_state, tape.steps, result)
    return result


def states(maps: Floats, state: Floats, tape: Tape) -> Floats:
    """`[networks, steps, units]`: the state after every step, for a stack of maps."""
    # They are the margins of outputs that copy the units, and that should always be on.
    units, steps = len(state), tape.steps
    copying = np.broadcast_to(np.eye(units, units + 1), maps.shape)
    always = steps._replace(
        scored=frozen(np.ones_like(steps.scored), bool),
        targets=frozen(np.ones((len(steps.targets), units))),
    )
    return margins(maps, copying, state, Tape(always), True).reshape(len(maps), -1, units)


def weights_of(layers: Floats) -> Floats:
    """The V or W of an SCN that has these maps or read-outs, with nothing shared through θ."""
    return np.moveaxis(np.concatenate([layers, np.zeros_like(layers[:1])]), 0, -1)


def cross_entropy(margins: Floats) -> Floats:
    """The loss of each network, summed over its margins."""
    return np.logaddexp(0, -margins).sum(axis=-1)


@compiled
def fill_margins(
    maps: Floats,
    readouts: Floats,
    saved: Floats,
    reads_new_state: bool,
    tape: Steps,
    result: Floats,
) -> None:
    old, new = np.empty(len(saved)), np.empty(len(saved))
    for network in range(len(maps)):
        layers, readout, column = maps[network], readouts[network], 0
        for string in range(len(tape.resets)):
            if string == 0 or tape.resets[string]:
                copy_state(saved, new)
            for step in range(tape.starts[string], tape.starts[string + 1]):
                symbol, row = tape.symbols[step], tape.target_rows[step]
                read_symbol(layers, symbol, old, new)
                for output in range(readout.shape[1] if tape.scored[step] else 0):
                    net = net_input(readout, symbol, output, new if reads_new_state else old)
                    result[network, column] = net if tape.targets[row, output] > 0.5 else -net
                    column += 1
