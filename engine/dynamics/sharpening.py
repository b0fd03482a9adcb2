"""Imposing the paper's criteria on a trained network, so that it counts into the hundreds.

The counters are replaced by exact ones, and their rate |λ| is moved towards 1 in stages. At each
stage the fixed points and the read-out are fitted again. No string beyond the training range is
read here, not even to choose among the stages. The depth that results is imposed, not learned.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import msgspec
import numpy as np

from engine.arrays import Floats, logistic
from engine.bptt.curriculum import Curriculum
from engine.bptt.revision import Revision
from engine.bptt.trained import TrainedNetwork
from engine.dynamics.fitting import fit
from engine.dynamics.ideal import entry_size, ideal_maps
from engine.dynamics.portrait import Portrait, portrait
from engine.errors import InputError
from engine.languages.counting import CountingTask
from engine.scn.loss import margins
from engine.scn.network import Network
from engine.scn.running import passes, trace

# Where sharpening stops. Both were picked by looking at depth. At the first the trajectory is
# still large enough to see; the second counts past 1,000 within a fiftieth of the state space.
RATES = (0.9, 0.98)
STAGES = 16
LINING_UP_FRAMES = 12


def unsuited(trained: TrainedNetwork) -> str | None:
    """Why the network cannot be sharpened, if it cannot."""
    return _objection(portrait(trained.network, trained.task))


def sharpen(trained: TrainedNetwork, rate: float | None = None) -> Iterator[Revision]:
    """Sharpen until |λ| is `rate`: by default, the first of `RATES` that it has not reached.

    The last revision passes the strict test; the earlier ones are for watching, and may not.
    """
    seen = portrait(trained.network, trained.task)
    if objection := _objection(seen):
        raise InputError(objection)
    origin = msgspec.structs.replace(trained.origin, sharpened=True, sharpening_refused=None)

    def revision(network: Network, fraction: float, words: str) -> Revision:
        return Revision(TrainedNetwork(network, trained.task, origin), fraction, words)

    first = _rate(seen) if trained.origin.sharpened else float(np.clip(_rate(seen), 0.7, 0.85))
    last = rate or next((each for each in RATES if each > first + 1e-6), RATES[-1])
    design, solution = _Design(seen), Curriculum.of(trained.task, strict=True).solution
    result = None
    for stage, gap in enumerate(np.geomspace(1 - first, 1 - last, STAGES)):
        network = design.fitted(gap - 1)
        if stage == 0 and not trained.origin.sharpened:
            for share in np.linspace(0, 1, LINING_UP_FRAMES, endpoint=False)[1:].tolist():
                blend = _blend(trained.network, network, share)
                yield revision(blend, 0.3 * share, "Lining up the fixed points")
        if passes(network, solution):
            words = f"Criteria imposed, with λ = {gap - 1:.3f}"
            result = revision(network, 0.3 + 0.7 * (stage + 1) / STAGES, words)
            yield result
    if result is None:
        raise InputError("With the criteria imposed, it no longer solved its training range.")


def sharpened(trained: TrainedNetwork, rate: float = RATES[-1]) -> TrainedNetwork:
    """The result of `sharpen`, or else the network as it was, marked with the reason."""
    try:
        return deque(sharpen(trained, rate), maxlen=1)[0].trained
    except InputError as reason:
        origin = msgspec.structs.replace(trained.origin, sharpening_refused=str(reason))
        return replace(trained, origin=origin)


def _objection(seen: Portrait) -> str | None:
    if not isinstance(seen.task, CountingTask):
        return (
            "Sharpening needs a language of equal counts, such as aⁿbⁿcⁿ, in which each symbol "
            f"undoes one step of the last; {seen.task.title} is not one."
        )
    if seen.network.kind == "srn":
        return "An SRN has one matrix for all symbols, so their rates cannot be set one by one."
    if seen.network.units < 2:
        return "Sharpening needs two state units: while one counts, the other prepares a count."
    if not seen.solves:
        return "Train the network until it solves its task: sharpening only perfects a solution."
    if seen.mechanism != "oscillating":
        return seen.no_criteria or (
            f"Only oscillating counters can be sharpened, and this network is {seen.mechanism}."
        )
    if abs(_rate(seen) - RATES[-1]) < 1e-6:
        return "The network is fully sharpened already."
    return None


def _rate(seen: Portrait) -> float:
    return float(np.mean([1 / abs(link.down.rate) for link in seen.links]))


class _Design:
    """What is kept of a trained network, and the parameters that are fitted stage by stage.

    These are the net inputs at the two units' fixed points, then the read-outs of all symbols but
    the first. A read-out measures the state from where a count ends, in units of the margin, so
    that each stage's fit is a good start for the next.
    """

    def __init__(self, seen: Portrait) -> None:
        self._seen, self._task = seen, cast(CountingTask, seen.task)
        self._units = _counting_units(seen)
        middle = seen.links[0].down.fixed_point.point[self._units]
        waiting = (
            seen.network.state[self._units[0]],
            seen.links[0].up.fixed_point.point[self._units[1]],
        )
        self._sides = np.where(waiting < middle, -1.0, 1.0)

        symbols = len(self._task.alphabet)
        centres = middle.clip(0.35, 0.65)
        self._anchor = np.append(
            np.log(centres / (1 - centres)), np.zeros((symbols - 1, symbols, 3))
        )
        self._stiffness = np.append(
            [1.0, 1.0], np.tile([1e-2, 1e-2, 1e-6], (symbols - 1) * symbols)
        )
        self._parameters = self._anchor
        counts = np.random.default_rng(0).permutation(self._task.max_n) + 1
        self._tape = self._task.tape_of([1, *counts, *counts[::-1]])

    def fitted(self, slope: float) -> Network:
        symbols = len(self._task.alphabet)

        def margins_of(candidates: Floats) -> Floats:
            maps, readouts = self._layers(candidates, slope)
            # The first string is there only to bring the state to where a string starts.
            return margins(maps, readouts, np.full(2, 0.5), self._tape)[
                :, (symbols - 1) * symbols :
            ]

        self._parameters = fit(margins_of, self._parameters, self._anchor, self._stiffness)
        maps, readouts = self._layers(self._parameters[None], slope)
        return self._network(maps[0], readouts[0])

    def _layers(self, candidates: Floats, slope: float) -> tuple[Floats, Floats]:
        symbols, size = len(self._task.alphabet), entry_size(slope, self._task.max_n)
        centres = logistic(candidates[:, :2]).clip(0.3, 0.7)
        readouts = np.zeros((len(candidates), symbols, symbols, 3))
        readouts[:, 1:] = candidates[:, 2:].reshape(-1, symbols - 1, symbols, 3)
        readouts[..., :2] /= size * (1 - abs(slope))
        last_read = centres + slope * size * self._sides
        readouts[..., 2] -= (readouts[..., :2] * last_read[:, None, None]).sum(axis=-1)
        # Nobody can know when the first run will end, so it is simply expected to go on.
        readouts[:, 0, :, 2] = [1, -1] + [-9] * (symbols - 2)
        return ideal_maps(symbols, slope, centres, size * self._sides), readouts

    def _network(self, maps: Floats, readouts: Floats) -> Network:
        """The two units, set in a network of the trained size whose other units stand still."""
        old, sources = self._seen.network, [*self._units, -1]
        V, W = np.zeros_like(old.V), np.zeros_like(old.W)
        resting = self._seen.visited.mean(axis=0).clip(0.01, 0.99)
        V[:, -1, :-1] = np.log(resting / (1 - resting))[:, None]
        V[np.array(self._units)[:, None], sources, :-1] = np.moveaxis(maps, 0, -1)
        W[:, sources, :-1] = np.moveaxis(readouts, 0, -1)
        network = replace(old, V=V, W=W)
        return replace(network, state=trace(network, self._tape).after[-1])


def _counting_units(seen: Portrait) -> list[int]:
    """The two units most in line with the counters of the even links and of the odd links."""
    shares = np.zeros((2, seen.network.units))
    for place, link in enumerate(seen.links):
        shares[place % 2] += np.abs(link.down.fixed_point.eigenvectors[link.down.rank])
    pairs = shares[0][:, None] + shares[1]
    np.fill_diagonal(pairs, -1)
    return list(divmod(int(pairs.argmax()), len(pairs)))


def _blend(old: Network, new: Network, share: float) -> Network:
    # The new read-out is far steeper, and would otherwise take over the decision lines at once.
    steepness = np.abs(old.readouts).max() / np.abs(new.readouts).max()
    return replace(
        old,
        V=old.V + share * (new.V - old.V),
        W=old.W + share * (steepness * new.W - old.W),
        state=old.state + share * (new.state - old.state),
    )
