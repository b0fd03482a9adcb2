"""A task on a language that is known only from a list of strings."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from operator import eq

import numpy as np

from engine.arrays import frozen
from engine.errors import InputError
from engine.languages.continuations import Continuations
from engine.languages.corpus import Corpus
from engine.languages.sampled import SampledTask, Sized, Split
from engine.languages.tapes import evenly_drawn, needs_memory, recognition_tape
from engine.languages.task import QUESTIONS, Reading
from engine.languages.typed import spell
from engine.scn.tape import Tape

USUAL_HELD_OUT = 20
MAX_HELD_OUT = 90


class ListedTask(SampledTask, frozen=True, kw_only=True, tag="listed", forbid_unknown_fields=True):
    corpus: Corpus
    held_out_percent: int = USUAL_HELD_OUT

    def __post_init__(self) -> None:
        if not 0 <= self.held_out_percent <= MAX_HELD_OUT:
            raise InputError(f"The held-out share must be between 0 and {MAX_HELD_OUT}%.")

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.corpus.alphabet

    @property
    def title(self) -> str:
        return self.name

    @property
    def description(self) -> str:
        return f"{QUESTIONS[self.question]}: a list of {self.examples:,} strings."

    @property
    def examples(self) -> int:
        return len(self.corpus.rows)

    @cached_property
    def example(self) -> str:
        accepted = [string for string in self._training if string in self.corpus.accepted]
        return spell(min(accepted, key=lambda string: abs(len(string) - 12)), self.symbols)

    def solved_means(self, strict: bool) -> str:
        strings = f"all {len(self._training):,} training strings"
        if self.question == "accept":
            return f"The verdict is right on {strings}."
        if self.question == "next":
            return f"In {strings}, the next symbol is predicted wherever the list leaves no choice."
        if self._memorises:
            return f"At every step of {strings}, exactly the list's continuations are predicted."
        return (
            f"At every step of {strings} the next symbol is among those predicted, and after "
            "a common prefix exactly the list's continuations are."
        )

    def read(self, symbols: Sequence[int]) -> Reading:
        """A list cannot say where a string leaves the language; what it lacks is not scored."""
        string = self._before_end(bytes(list(symbols)))
        accepted = string in self.corpus.accepted
        if self.question == "accept":
            label = accepted if accepted or string in self.corpus.rejected else None
            return Reading(recognition_tape([string], [label], len(self.symbols)), None, accepted)
        source, index, shared = self._closest(string)
        steps = source.steps
        known = slice(steps.starts[index], steps.starts[index] + shared)
        rest = (0, len(string) - shared)
        typed = steps._replace(
            symbols=frozen(list(string), np.int32),
            target_rows=frozen(np.pad(steps.target_rows[known], rest), np.int32),
            trained=frozen(np.zeros(len(string)), bool),
            scored=frozen(np.pad(steps.scored[known], rest), bool),
            starts=frozen([0, len(string)], np.int64),
            resets=frozen([True], bool),
        )
        return Reading(Tape(typed), None, accepted)

    def _closest(self, string: bytes) -> tuple[Tape, int, int]:
        """The tape and place of the listed string that shares most of `string`, and how much."""
        place = bisect_left(self._in_order, (string,))
        neighbours = self._in_order[max(place - 1, 0) : place + 1][::-1]
        closest, seen, index = max(neighbours, key=lambda entry: _shared(string, entry[0]))
        return (
            (self.split.training if seen else self.split.unseen).tape,
            index,
            _shared(string, closest),
        )

    @cached_property
    def _in_order(self) -> list[tuple[bytes, bool, int]]:
        sides = ((True, self._training), (False, self._held_out))
        return sorted((s, seen, index) for seen, side in sides for index, s in enumerate(side))

    @cached_property
    def _usable(self) -> dict[bytes, int]:
        if self.question == "accept":
            if not self.corpus.accepted or not self.corpus.rejected:
                raise InputError("Accepting and rejecting needs strings with each of the labels.")
            return self.corpus.accepted | self.corpus.rejected
        usable = {string: rows for string, rows in self.corpus.accepted.items() if string}
        if not usable:
            raise InputError("No string is labelled as belonging to the language.")
        return usable

    @cached_property
    def _held_out(self) -> dict[bytes, int]:
        chosen = self.corpus.held_out(self.held_out_percent)
        return {string: self._usable[string] for string in sorted(chosen & self._usable.keys())}

    @cached_property
    def _training(self) -> dict[bytes, int]:
        chosen = sorted(self._usable.keys() - self._held_out.keys())
        if not chosen:
            raise InputError("No string is left for training; hold out fewer.")
        return {string: self._usable[string] for string in chosen}

    @cached_property
    def split(self) -> Split:
        sizes, unseen_sizes = (
            np.array([len(string) for string in side], dtype=np.int64)
            for side in (self._training, self._held_out)
        )
        if self.question == "accept":
            labels = np.array([string in self.corpus.accepted for string in self._training])
            training = evenly_drawn(self._recognition(self._training), sizes, labels)
            unseen = self._recognition(self._held_out)
        else:
            training, unseen = self._prediction()
            training = evenly_drawn(training, sizes)
        return Split(Sized(training, sizes), Sized(unseen, unseen_sizes), "length")

    def _recognition(self, strings: Mapping[bytes, int]) -> Tape:
        labels = [string in self.corpus.accepted for string in strings]
        return recognition_tape(list(strings), labels, len(self.symbols))

    def _prediction(self) -> tuple[Tape, Tape]:
        """Training targets come from training strings alone, the others from the whole list."""
        seen = Continuations.of(self._training, len(self.symbols))
        everything = Continuations.of(self._training | self._held_out, len(self.symbols))
        if self.question == "next":
            training, whole = seen.next_symbol_tape(), everything.next_symbol_tape()
            if not needs_memory(training):
                raise InputError(
                    "Where the list fixes the next symbol, the current one gives it away, so "
                    "that needs no memory; predict the legal next symbols instead."
                )
        else:
            training = seen.legal_set_tape(seen.attested | self._memorises)
            whole = everything.legal_set_tape(everything.attested | self._memorises)
        return training, whole.take(np.arange(len(self._training), len(whole)))

    @cached_property
    def _memorises(self) -> bool:
        """Whether the list is so thin that it can only be taken as the whole language."""
        seen = Continuations.of(self._training, len(self.symbols))
        return not needs_memory(seen.legal_set_tape(seen.attested))


def _shared(one: bytes, other: bytes) -> int:
    """The length of the common prefix."""
    return sum(takewhile(bool, map(eq, one, other)))
