"""The record of one training run: its curves, and its sample trees as they now are."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from app.parse.orders import Subject
from engine.iraam.trees import s_expression
from engine.parsing.parse import parse
from engine.parsing.parser import Parser
from engine.parsing.snapshot import Snapshot


class Point(NamedTuple):
    step: int
    loss: float
    trained: float  # The share of trees right,
    held_out: float | None  # and the same among held-out strings.


class Sample(NamedTuple):
    """Trees are S-expressions."""

    text: str
    tree: str
    wanted: str


class Run(msgspec.Struct, frozen=True):
    subject: Subject
    title: str
    progress: float = 0
    curve: tuple[Point, ...] = ()
    samples: tuple[Sample, ...] = ()
    kept: bool = False  # Whether its parser went into the library, under this title.

    @property
    def finished(self) -> bool:
        return self.progress == 1

    @property
    def accuracy_in_words(self) -> str:
        if not self.curve:
            return "no updates yet"
        last = self.curve[-1]
        trained = f"{_percent(last.trained)} of training trees"
        if last.held_out is None:
            return f"{trained} right"
        return f"{_percent(last.held_out)} of held-out trees right, and {trained}"


def record(run: Run, snapshots: Iterable[Snapshot]) -> Iterator[tuple[Run, Parser]]:
    """It runs on the worker, so the curve misses no point when the window skips a snapshot."""
    curve, samples, sampled = run.curve, run.samples, None
    for snapshot in snapshots:
        parser = snapshot.parser
        point = Point(
            snapshot.step, snapshot.loss, snapshot.train_accuracy, snapshot.held_out_accuracy
        )
        if point.step and curve[-1:] != (point,):
            # The final test, on all held-out strings, replaces the last estimate.
            curve = (*(curve[:-1] if curve and curve[-1].step == point.step else curve), point)
        if parser is not sampled:
            sampled = parser
            samples = tuple(
                Sample(text, s_expression(parse(parser, text).tree), s_expression(wanted))
                for text, wanted in snapshot.samples
            )
        yield Run(run.subject, run.title, snapshot.progress, curve, samples), parser


def _percent(share: float) -> str:
    """Only a faultless score reads as 100%."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"
