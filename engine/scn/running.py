"""Running a network over a tape in float64. Every verdict that users see comes from here."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Flags, Floats, frozen
from engine.compiling import compiled, inlined
from engine.scn.network import Network
from engine.scn.tape import Steps, Tape


@dataclass(frozen=True, eq=False)
class Trace:
    """Everything that a network did along a tape."""

    before: Floats  # [steps, units]: the state that each symbol met
    after: Floats  # [steps, units]: the state that it left
    outputs: Floats  # [steps, outputs]
    right: Flags  # [steps]: whether the outputs met the target, scored or not

    @property
    def states(self) -> Floats:
        """`[steps + 1, units]`: the trajectory of a tape that resets only at its start."""
        return np.concatenate([self.before[:1], self.after])


def trace(network: Network, tape: Tape, noise: Floats | None = None) -> Trace:
    """Run the whole tape from the saved state; `noise[step, unit]` is added to each new state."""
    length = len(tape.steps.symbols)
    before, after = np.empty((2, length, network.units))
    outputs, right = np.empty((length, network.outputs)), np.empty(length, dtype=bool)
    jolts = frozen(np.empty((0, network.units)) if noise is None else noise)
    _record(*_parts(network), tape.steps, jolts, before, after, outputs, right)
    return Trace(before, after, outputs, right)


def passes(network: Network, tape: Tape) -> bool:
    """Whether every scored step is right. Stops at the first that is not."""
    return all_right(*_parts(network), tape.steps)


def strings_right(network: Network, tape: Tape, noise: Floats | None = None) -> Flags:
    """For each string of the tape, whether all its scored steps are right."""
    wrong = tape.steps.scored & ~trace(network, tape, noise).right
    wrong_so_far = np.concatenate([[0], np.cumsum(wrong)])
    return np.diff(wrong_so_far[tape.steps.starts]) == 0


def _parts(network: Network) -> tuple[Floats, Floats, Floats, bool]:
    return network.maps, network.readouts, network.state, network.reads_new_state


@inlined
def logistic(net: float) -> float:
    # This form, not the one with tanh: it keeps a sharpened network right for longer.
    return 1.0 / (1.0 + np.exp(-net))


@inlined
def net_input(layers: Floats, symbol: int, unit: int, state: Floats) -> float:
    """Row `unit` of `layers[symbol] · [state, 1]`."""
    total = layers[symbol, unit, len(state)]
    for source in range(len(state)):
        total += layers[symbol, unit, source] * state[source]
    return total


@inlined
def read_symbol(maps: Floats, symbol: int, old: Floats, new: Floats) -> None:
    """Move the state in `new` on by one symbol, and leave the one that it was in `old`."""
    copy_state(new, old)
    for unit in range(len(new)):
        new[unit] = logistic(net_input(maps, symbol, unit, old))


@inlined
def copy_state(source: Floats, target: Floats) -> None:
    for unit in range(len(source)):  # Assigning a slice takes seconds to compile.
        target[unit] = source[unit]


@compiled
def all_right(
    maps: Floats, readouts: Floats, saved: Floats, reads_new_state: bool, tape: Steps
) -> bool:
    old, new = saved.copy(), saved.copy()
    for string in range(len(tape.resets)):
        if tape.resets[string]:
            copy_state(saved, new)
        for step in range(tape.starts[string], tape.starts[string + 1]):
            symbol, row = tape.symbols[step], tape.target_rows[step]
            read_symbol(maps, symbol, old, new)
            if tape.scored[step]:
                for output in range(readouts.shape[1]):
                    net = net_input(readouts, symbol, output, new if reads_new_state else old)
                    if not tape.low[row, output] < net <= tape.high[row, output]:
                        return False
    return True


@compiled
def _record(
    maps: Floats,
    readouts: Floats,
    saved: Floats,
    reads_new_state: bool,
    tape: Steps,
    noise: Floats,
    before: Floats,
    after: Floats,
    outputs: Floats,
    right: Flags,
) -> None:
    read = after if reads_new_state else before
    for string in range(len(tape.resets)):
        for step in range(tape.starts[string], tape.starts[string + 1]):
            symbol, row = tape.symbols[step], tape.target_rows[step]
            afresh = step == 0 or (step == tape.starts[string] and tape.resets[string])
            for unit in range(len(saved)):
                before[step, unit] = saved[unit] if afresh else after[step - 1, unit]
            for unit in range(len(saved)):
                after[step, unit] = logistic(net_input(maps, symbol, unit, before[step]))
                if len(noise):
                    after[step, unit] += noise[step, unit]
            right[step] = True
            for output in range(readouts.shape[1]):
                net = net_input(readouts, symbol, output, read[step])
                outputs[step, output] = logistic(net)
                right[step] &= tape.low[row, output] < net <= tape.high[row, output]
