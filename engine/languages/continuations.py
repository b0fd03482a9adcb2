"""What a list of strings reveals about which symbols can follow a prefix.

A list never shows that something is impossible, so a prefix's continuations count as known only
where the list gives good evidence for them.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Integers
from engine.languages.tapes import following, joined
from engine.scn.tape import Tape

# A prefix is well attested when it begins this many rows for each continuation that it has.
ROWS_FOR_EACH_CONTINUATION = 20


class Continuations(NamedTuple):
    """Arrays with an entry for each step of the strings, unless marked."""

    symbols: Integers
    lengths: Integers  # [strings]
    next_symbols: Integers
    sets: Flags  # [rows, outputs]: the single symbols first, then the larger sets that occur
    set_rows: Integers
    attested: Flags
    # The symbol read is one after which no prefix in the list goes on in two ways, like b in aⁿbⁿ.
    determined: Flags

    @classmethod
    def of(cls, rows: Mapping[bytes, int], end: int) -> "Continuations":
        """`rows` has the number of rows that hold each string."""
        symbols, lengths = joined(list(rows))
        after = following(symbols, lengths, end)
        prefixes = _prefix_numbers(list(rows), lengths)
        prefix_count = int(prefixes.max(initial=0)) + 1
        one_way = np.zeros(prefix_count, dtype=np.uint8)
        one_way[prefixes] = after
        branches = np.zeros(prefix_count, dtype=bool)
        branches[prefixes[one_way[prefixes] != after]] = True
        at_branch = branches[prefixes]
        branch_numbers = (np.cumsum(branches) - 1)[prefixes[at_branch]]
        table = np.zeros((branches.sum(), end + 1), dtype=bool)
        table[branch_numbers, after[at_branch]] = True
        row_of: dict[bytes, int] = {}
        table_rows = np.array([row_of.setdefault(row.tobytes(), len(row_of)) for row in table], int)
        larger = np.frombuffer(b"".join(row_of), dtype=bool).reshape(-1, end + 1)
        sets = np.concatenate([np.eye(end + 1, dtype=bool), larger])
        set_rows = after.astype(np.int64)
        set_rows[at_branch] = end + 1 + table_rows[branch_numbers]
        support = np.bincount(prefixes, np.repeat(list(rows.values()), lengths))[prefixes]
        attested = support >= ROWS_FOR_EACH_CONTINUATION * sets.sum(axis=1)[set_rows]
        opens = np.bincount(symbols[at_branch], minlength=end) > 0
        return cls(symbols, lengths, after, sets, set_rows, attested, ~opens[symbols])  # type: ignore[arg-type]

    def next_symbol_tape(self) -> Tape:
        return Tape.of(
            symbols=self.symbols,
            lengths=self.lengths,
            targets=np.eye(self.sets.shape[1]),
            target_rows=self.next_symbols,
            scored=self.determined,
            resets=True,
        )

    def legal_set_tape(self, known: Flags) -> Tape:
        """Exactly the continuations where they are `known`; elsewhere, at least what came next."""
        width = self.sets.shape[1]
        needed, rows = np.unique(self.set_rows[known], return_inverse=True)
        target_rows = self.next_symbols.astype(np.int64)
        target_rows[known] = width + rows
        # In the rows for single symbols, the other outputs are right whatever they say.
        lenient = np.where(np.eye(width), 0.5, 2.0)
        return Tape.of(
            symbols=self.symbols,
            lengths=self.lengths,
            targets=np.concatenate([np.eye(width), self.sets[needed]]),
            tolerance=np.concatenate([lenient, np.full((len(needed), width), 0.5)]),
            target_rows=target_rows,
            trained=known,
            resets=True,
        )


def _prefix_numbers(strings: list[bytes], lengths: Integers) -> Integers:
    """For each step, a number that it shares with the steps that have the same prefix."""
    symbols, _ = joined(strings)
    starts = np.cumsum(lengths) - lengths
    numbers = np.arange(len(symbols))
    # In sorted order, strings with a common prefix are neighbours. Follow them until they part.
    active = np.array(sorted(range(len(strings)), key=strings.__getitem__), dtype=np.int64)
    groups = np.zeros(len(active), dtype=np.int64)
    for depth in range(lengths.max(initial=0)):
        long_enough = lengths[active] > depth
        active, groups = active[long_enough], groups[long_enough]
        if len(active) < 2:
            break
        steps = starts[active] + depth
        leads = np.r_[True, (np.diff(groups) != 0) | (np.diff(symbols[steps]) != 0)]
        groups = steps[leads][np.cumsum(leads) - 1]
        numbers[steps] = groups
        accompanied = ~(leads & np.r_[leads[1:], True])
        active, groups = active[accompanied], groups[accompanied]
    return numbers
