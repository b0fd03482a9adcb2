"""Backpropagation through time, written for one network and run on lanes of many.

A *moment* counts steps since the buffers were filled: step t turns the state of moment t into that
of moment t + 1. The arrays over time are rings, so a moment is masked before it is used.
"""

from collections.abc import Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import logistic
from engine.bptt.lanes import LaneArray, fma, in_registers, spliced
from engine.bptt.layer import net_input, net_input_backward, step_backward, step_forward
from engine.bptt.update import LaneOptimiser, update
from engine.cells.unit import Unit
from engine.compiling import inlined
from engine.scn.tape import Steps


class LaneBuffers(NamedTuple):
    """Networks side by side, with all that finding their gradients needs."""

    layers: LaneArray  # like `Cell.layers`
    gradient: LaneArray  # like `layers`
    saved: LaneArray  # [parts, units]: where the next string starts
    frames: LaneArray  # [ring, parts + gates, units]
    from_outputs: LaneArray  # [steps, parts, units]: the outputs' share of each state's gradient
    outputs: LaneArray  # [outputs]: those of one step
    room: LaneArray  # two frames, for passing use
    symbols: NDArray[np.uint32]  # [ring]
    squared_error: LaneArray  # [1]


class Clock(NamedTuple):
    """Where training stands."""

    now: int
    earliest: int  # No error goes back past this moment.
    updates: int


class KernelConfig(NamedTuple):
    """A recipe, in the form that compiled code takes."""

    cross_entropy: bool
    exact: bool
    unfold_steps: int
    reads_new_state: bool
    carries_state: bool
    check_every: int


@spliced
def learn_string(
    unit: Unit,
    buffers: LaneBuffers,
    optimiser: LaneOptimiser,
    config: KernelConfig,
    tape: Steps,
    string: int,
    clock: Clock,
    each_unit: Sized,
) -> Clock:
    """Read one string, take its errors back through time, and update the weights."""
    layers, frames, mask = buffers.layers, buffers.frames, unsigned(len(buffers.symbols) - 1)
    units, end, h = len(each_unit), tape.starts[string + 1], config.unfold_steps
    now = began = clock.now
    earliest = now if tape.resets[string] else clock.earliest
    copy_state(unit, buffers.saved, frames[now & mask], units)

    for step in range(tape.starts[string], end):
        symbol = buffers.symbols[now & mask] = unsigned(tape.symbols[step])
        step_forward(unit, layers, symbol, frames[now & mask], frames[(now + 1) & mask], units)
        read = now + config.reads_new_state
        now += 1
        first_read = read if config.exact else began + config.reads_new_state
        frame, share = frames[read & mask], buffers.from_outputs[read - first_read]
        _outputs_backward(unit, buffers, config.cross_entropy, tape, step, frame, share, each_unit)
        if tape.trained[step] if config.exact else step == end - 1:
            reach = read - h if config.exact else min(began, now - h)
            latest = read if config.exact else now
            _carry_back(unit, buffers, max(earliest, reach), latest, first_read, read, each_unit)

    if config.carries_state:
        copy_state(unit, frames[now & mask], buffers.saved, units)
    update(unit, optimiser, layers, buffers.gradient, clock.updates + 1, units)
    return Clock(now, max(earliest, now - h), clock.updates + 1)


@inlined
def unsigned(index: Any) -> Any:
    """An index that Numba need not test for counting from the end."""
    return np.uint32(index)


@inlined
def copy_state(unit: Unit, source: LaneArray, target: LaneArray, units: int) -> None:
    """Copy the state of one frame to another."""
    for part in range(unit.parts):
        for index in range(units):
            target[part, index] = source[part, index]


@inlined
def _clear(unit: Unit, target: LaneArray, units: int) -> None:
    for part in range(unit.parts):
        for index in range(units):
            target[part, index] = 0.0


@spliced
def _outputs_backward(
    unit: Unit,
    buffers: LaneBuffers,
    cross_entropy: bool,
    tape: Steps,
    step: int,
    frame: LaneArray,
    share: LaneArray,
    each_unit: Sized,
) -> None:
    """Take one step's errors back to the read-out's weights, and to the state that it read."""
    layers, gradient = buffers.layers, buffers.gradient
    symbol, target = unsigned(tape.symbols[step]), unsigned(tape.target_rows[step])
    units = len(each_unit)
    by_state = in_registers(buffers.room[0], unit.parts, each_unit)
    _clear(unit, by_state, units)
    squared_error = buffers.squared_error[0]
    outputs = buffers.outputs[: len(buffers.outputs) if tape.trained[step] else 0]
    for output in range(len(outputs)):
        row = unit.nets * units + output
        outputs[output] = logistic(net_input(unit, layers, symbol, row, frame, units))
    for output in range(len(outputs)):
        row, value = unit.nets * units + output, outputs[output]
        miss = value - tape.targets[target, output]
        squared_error = fma(miss, miss, squared_error)
        delta = miss if cross_entropy else miss * value * (1.0 - value)
        net_input_backward(unit, layers, gradient, symbol, row, frame, by_state, delta, units)
    buffers.squared_error[0] = squared_error
    copy_state(unit, by_state, share, units)


@spliced
def _carry_back(
    unit: Unit,
    buffers: LaneBuffers,
    earliest: int,
    latest: int,
    first_read: int,
    last_read: int,
    each_unit: Sized,
) -> None:
    """Take the errors of the outputs that read some moments back from `latest` to `earliest`."""
    layers, gradient, _, frames, from_outputs, _, room, symbols, _ = buffers
    units, mask = len(each_unit), unsigned(len(symbols) - 1)
    # The loss's derivatives by the two states of a step. It is storing that takes the time.
    by_old = in_registers(room[0], unit.parts, each_unit)
    by_new = in_registers(room[1], unit.parts, each_unit)
    _clear(unit, by_new, units)
    for moment in range(latest, earliest - 1, -1):
        if first_read <= moment <= last_read:
            copy_state(unit, from_outputs[moment - first_read], by_old, units)
        else:
            _clear(unit, by_old, units)
        if moment < latest:
            old, new = frames[moment & mask], frames[(moment + 1) & mask]
            symbol = symbols[moment & mask]
            step_backward(unit, layers, gradient, symbol, old, new, by_old, by_new, units)
        copy_state(unit, by_old, by_new, units)
