"""The compiled loop that trains lanes of networks, and keeps each as it first solves the task."""

from collections.abc import Sized
from typing import NamedTuple

from engine.arrays import Floats, Integers
from engine.bptt.kernel import Clock, KernelConfig, LaneBuffers, copy_state, learn_string, unsigned
from engine.bptt.lanes import LaneArray, above, lane_of, spliced
from engine.bptt.layer import net_input, step_forward
from engine.bptt.update import LaneOptimiser
from engine.cells.unit import Unit
from engine.compiling import inlined, uncounted
from engine.scn.running import Workings, add_theta, tape_is_right
from engine.scn.tape import Steps


class FirstSolutions(NamedTuple):
    """Each lane's network at the moment when it first solved the task, and room to test it."""

    solved_after: Integers  # [lanes]: -1 until then
    weights: Floats  # like `Stack.weights`
    states: Floats  # [lanes, state size]
    layers: Floats  # like `Cell.layers`
    work: Workings


@uncounted
def train(
    unit: Unit,
    each_unit: Sized,
    buffers: LaneBuffers,
    optimiser: LaneOptimiser,
    config: KernelConfig,
    training: Steps,
    solution: Steps,
    order: Integers,
    presented: int,
    clock: Clock,
    unsolved: int,
    first: FirstSolutions | None,
    keep_going: bool,
) -> tuple[int, Clock, bool]:
    """Present the strings in `order`. Returns the new count of strings presented, and the clock.

    `unsolved` has a bit for each lane that is still to be tested. With no `first`, which is a
    third quicker to compile, it stops at a likely solution and says so, for Python to confirm.
    If `each_unit` is a tuple, its length is a constant, and the compiler unrolls loops over it.
    """
    hardest, units = 0, len(each_unit)
    for string in order:
        if not (unsolved or keep_going):
            break
        clock = learn_string(unit, buffers, optimiser, config, training, string, clock, each_unit)
        presented += 1
        if unsolved and presented % config.check_every == 0:
            likely, hardest = _screen(unit, buffers, config, solution, unsolved, hardest, units)
            if first is None:
                if likely:
                    return presented, clock, True
                continue
            for lane in range(len(first.solved_after) if likely else 0):
                if likely >> lane & 1 and _confirm(
                    unit, optimiser.weights, buffers.saved, solution, lane, first
                ):
                    first.solved_after[lane] = presented
                    unsolved ^= 1 << lane
    return presented, clock, False


@spliced
def _screen(
    unit: Unit,
    buffers: LaneBuffers,
    config: KernelConfig,
    tape: Steps,
    lanes: int,
    start: int,
    units: int,
) -> tuple[int, int]:
    """Which of `lanes` pass the tape in float32, and the string at which to start next time.

    What follows a reset does not depend on what came before it, so the screen starts with the
    stretch that stopped it last time, which usually stops it again.
    """
    string = stretch = start
    old, layers, frames = 0, buffers.layers, buffers.room
    for _ in range(len(tape.resets)):
        if string == 0 or tape.resets[string]:
            stretch = string
            copy_state(unit, buffers.saved, frames[old], units)
        for step in range(tape.starts[string], tape.starts[string + 1]):
            symbol, target = unsigned(tape.symbols[step]), unsigned(tape.target_rows[step])
            step_forward(unit, layers, symbol, frames[old], frames[old ^ 1], units)
            read, old = frames[old ^ config.reads_new_state], old ^ 1
            if tape.scored[step]:
                for output in range(tape.targets.shape[1]):
                    net = net_input(unit, layers, symbol, unit.nets * units + output, read, units)
                    low, high = tape.low[target, output], tape.high[target, output]
                    lanes &= above(net, low) & ~above(net, high)
                if not lanes:
                    return 0, stretch
        string = string + 1 if string + 1 < len(tape.resets) else 0
    return lanes, start


@inlined
def _confirm(
    unit: Unit, weights: LaneArray, saved: LaneArray, tape: Steps, lane: int, first: FirstSolutions
) -> bool:
    """Copy one network into `first`, and judge it in float64, exactly as it would be saved."""
    own_weights, state = first.weights[lane], first.states[lane]
    for place in range(saved.size):
        state[place] = lane_of(saved.flat[place], lane)
    for place in range(weights.size):
        own_weights.flat[place] = lane_of(weights.flat[place], lane)
    add_theta(unit, own_weights, saved.shape[1], first.layers)
    return tape_is_right(unit, first.layers, state, first.work, tape)
