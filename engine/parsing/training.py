"""Training a wide parser: the SCN, the decoder and the token predictions together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from random import Random
from statistics import fmean
from typing import TypeVar

from threadpoolctl import threadpool_limits

from engine.parsing.batches import Batch, Pair
from engine.parsing.courses import Course
from engine.parsing.evaluation import outcome, scores_of
from engine.parsing.export import decoder_of, network_of
from engine.parsing.learner import Learner
from engine.parsing.parser import Example, Parser
from engine.parsing.snapshot import Snapshot

Item = TypeVar("Item")

REPORTS = 100  # How many times in a run the parser is exported and tested.
WATCHED = 256  # Strings behind each live accuracy. The final held-out one uses them all.
SAMPLES = 4
KEPT_SAMPLES = 48  # Held-out strings saved with a parser whose others are known by a rule.
REUSE = 4  # How many times, on average, each drawn string is trained on.
# A token is taken for a mistake if it had less than this share of an even chance.
SURPRISE = 0.04

# Shares of the progress.
_PARSING, _SCORING = 0.25, 0.03
_STRINGS_PER_SLICE = 8


def train(course: Course, seed: int) -> Iterator[Snapshot]:
    """On one machine, the same course and seed give the same parser.

    Snapshots of step 0 come first, while the strings are made; they have no figures yet.
    """
    # The matrices are too small for threads to pay, and their number could change the rounding.
    threadpool_limits(1, "blas")
    learner = Learner(course.vocabulary, course.plan, seed)
    start = Snapshot(_untrained(course, learner, seed), 0.0, 0, 0.0, 0.0)
    listed: list[Pair] = []
    held_out: list[Pair] = []
    for found, pairs in ((listed, course.listed()), (held_out, course.held_out())):
        for pair in pairs:
            found.append(pair)
            if len(found) % _STRINGS_PER_SLICE == 0:
                parsed = (len(listed) + len(held_out)) / course.to_parse if course.to_parse else 0
                start = replace(start, progress=_PARSING * parsed)
                yield start
    gap = " " if any(len(token) > 1 for token in course.vocabulary.tokens) else ""
    examples, tests = (
        tuple(Example(gap.join(tokens), tree) for tokens, tree, _ in pairs)
        for pairs in (listed, held_out)
    )
    kept = tests if listed else _spread(tests, KEPT_SAMPLES)
    parser = replace(start.parser, examples=examples, held_out=kept)
    start = replace(start, parser=parser, samples=_spread(tests or examples, SAMPLES))
    for snapshot in _learn(course, learner, Random(seed), listed, held_out, start):
        yield snapshot
    yield from _score(snapshot, tests)


def _learn(
    course: Course,
    learner: Learner,
    rng: Random,
    listed: Sequence[Pair],
    held_out: Sequence[Pair],
    snapshot: Snapshot,
) -> Iterator[Snapshot]:
    plan, vocabulary, begun = course.plan, course.vocabulary, snapshot.progress
    in_turn = cycle(sorted(listed, key=lambda _: rng.random()))
    draw = course.draw or (lambda *_: next(in_turn))
    seen, unseen = (
        Batch.of(list(map(vocabulary.encode, _spread(pairs, WATCHED))), vocabulary)
        if pairs
        else None
        for pairs in (listed, held_out)
    )
    losses, accuracies = [], []
    for step in range(1, plan.steps + 1):
        count = plan.batch if step == 1 else plan.batch // REUSE
        loss, accuracy = learner.learn([draw(rng, step / plan.steps) for _ in range(count)])
        losses.append(loss)
        accuracies.append(accuracy)
        if step * REPORTS // plan.steps > (step - 1) * REPORTS // plan.steps:
            snapshot = replace(
                snapshot,
                parser=replace(
                    snapshot.parser,
                    network=network_of(learner.weights, vocabulary),
                    decoder=decoder_of(learner.weights, learner.corners, vocabulary),
                ),
                step=step,
                loss=fmean(losses),
                train_accuracy=learner.accuracy(seen) if seen else fmean(accuracies),
                held_out_accuracy=learner.accuracy(unseen) if unseen else None,
            )
            losses, accuracies = [], []
        yield replace(snapshot, progress=begun + (1 - _SCORING - begun) * step / plan.steps)


def _score(snapshot: Snapshot, tests: Sequence[Example]) -> Iterator[Snapshot]:
    """Test the parser as it is saved, in the way that it is used."""
    outcomes = []
    for example in tests:
        outcomes.append(outcome(snapshot.parser, example))
        if len(outcomes) % _STRINGS_PER_SLICE == 0:
            yield replace(snapshot, progress=1 - _SCORING * (1 - len(outcomes) / (len(tests) + 1)))
    yield replace(
        snapshot,
        parser=replace(snapshot.parser, scores=scores_of(outcomes)),
        progress=1.0,
        held_out_accuracy=fmean(right for _, right in outcomes) if tests else None,
    )


def _untrained(course: Course, learner: Learner, seed: int) -> Parser:
    return Parser(
        name=course.name,
        network=network_of(learner.weights, course.vocabulary),
        decoder=decoder_of(learner.weights, learner.corners, course.vocabulary),
        notation=course.notation,
        description=course.description,
        grammar=course.grammar,
        longest=course.longest,
        least_chance=SURPRISE / (len(course.vocabulary.tokens) + 1),
        seed=seed,
    )


def _spread(items: Sequence[Item], count: int) -> tuple[Item, ...]:
    """At most `count` of the items, evenly spaced."""
    count = min(count, len(items))
    return tuple(items[(2 * place + 1) * len(items) // (2 * count)] for place in range(count))
