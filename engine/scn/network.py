"""The Sequential Cascaded Network of Bodén and Wiles's equations 1 and 2, and Elman's SRN."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.arrays import Flags, Floats, frozen
from engine.errors import InputError

Kind = Literal["scn", "srn"]


@dataclass(frozen=True, eq=False)
class Network:
    """An immutable network. In `V[i, j, k]` and `W[i, j, k]`, the last j and the last k are θ.

    With one-hot input each symbol k selects one affine map of the state z:

        next state = σ(maps[k] · [z, 1])        outputs = σ(readouts[k] · [z, 1])

    An SCN's outputs read the state from *before* the symbol, an SRN's the state after it.
    """

    alphabet: tuple[str, ...]
    V: Floats  # [units, units + 1, symbols + 1]
    W: Floats  # [outputs, units + 1, symbols + 1]
    state: Floats  # [units]: where the next string starts
    kind: Kind = "scn"
    end: str | None = None  # Appended to every string, so that an output can read the last state.
    reset: bool = False  # Whether every string starts from `state`.

    def __post_init__(self) -> None:
        for name in ("V", "W", "state"):
            object.__setattr__(self, name, frozen(getattr(self, name)))
        inputs = (self.units + 1, len(self.alphabet) + 1)
        if self.state.ndim != 1 or not self.units:
            raise InputError("The state must be a list of at least one number.")
        if self.V.shape != (self.units, *inputs) or self.W.shape[1:] != inputs:
            raise InputError(
                f"The shapes of V {self.V.shape} and W {self.W.shape} do not fit "
                f"{self.units} state units and {len(self.alphabet)} symbols."
            )
        if len(set(self.alphabet)) != len(self.alphabet):
            raise InputError("The alphabet names a symbol twice.")
        if self.end is not None and self.end not in self.alphabet:
            raise InputError(f"The end symbol {self.end!r} is not in the alphabet.")

    @property
    def units(self) -> int:
        return self.state.size

    @property
    def outputs(self) -> int:
        return len(self.W)

    @property
    def reads_new_state(self) -> bool:
        return self.kind == "srn"

    @cached_property
    def maps(self) -> Floats:
        """`[symbols, units, units + 1]`: each symbol's matrix, with its bias as the last column."""
        return _per_symbol(self.V)

    @cached_property
    def readouts(self) -> Floats:
        """`[symbols, outputs, units + 1]`, laid out like `maps`."""
        return _per_symbol(self.W)


def free_weights(kind: Kind, units: int, symbols: int, outputs: int) -> tuple[Flags, Flags]:
    """Which entries of V and of W a kind of network has; the others stay zero."""
    free_v = np.ones((units, units + 1, symbols + 1), dtype=bool)
    free_w = np.ones((outputs, units + 1, symbols + 1), dtype=bool)
    if kind == "srn":
        free_v[:, :-1, :-1] = False  # One recurrent matrix for all symbols,
        free_w[:, :, :-1] = False  # and one read-out.
    return free_v, free_w


def _per_symbol(weights: Floats) -> Floats:
    return frozen(np.moveaxis(weights[:, :, :-1] + weights[:, :, -1:], 2, 0))
