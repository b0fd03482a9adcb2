"""The tab's part of a workspace. It needs no Qt, so `cascade-lab grid` can write one too."""

import msgspec

from engine.experiments.document import Design, ResultsDocument
from engine.languages.catalog import SavedTask

ALL_CELLS = -1
UNSORTED = -1


class ExperimentsState(msgspec.Struct, frozen=True):
    design: Design  # What the settings say, which may have changed since the results were made.
    results: ResultsDocument | None = None
    own_tasks: tuple[SavedTask, ...] = ()
    cell: int = ALL_CELLS
    sorted_by: int = UNSORTED
    descending: bool = False
