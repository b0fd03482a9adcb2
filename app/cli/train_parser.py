"""`cascade-lab train-parser`"""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from app.cli.common import PATH, SEED, echo_json, json_option, prepare_folder, progress_bar
from app.cli.score_parser import score_lines
from engine.errors import InputError
from engine.files.disk import read_text
from engine.files.parsers import SHIPPED, save_parser
from engine.parsing.courses import ARITHMETIC_PRESETS, arithmetic_course
from engine.parsing.levy import train_levy
from engine.parsing.own import course_from_text
from engine.parsing.snapshot import Snapshot
from engine.parsing.training import train

NAMES = tuple(dict.fromkeys([*ARITHMETIC_PRESETS, *SHIPPED]))
SAVE_EVERY_SECONDS = 60


@click.command("train-parser", epilog=f"The built-in models are {', '.join(NAMES)}.")
@click.argument("source")
@click.option("--out", type=PATH, metavar="FILE", required=True, help="The parser file to write.")
@click.option("--seed", type=SEED, default=0, help="The same seed gives the same parser.")
@click.option("--states", type=click.IntRange(2, 256), help="The SCN's state units.")
@click.option("--units", type=click.IntRange(16, 256), help="The decoder's units.")
@click.option("--steps", type=click.IntRange(1, 10**7), help="How many updates to make.")
@click.option("--longest", type=int, help="For a grammar, the most tokens in a training string.")
@json_option
def command(
    source: str, out: Path, seed: int, longest: int | None, as_json: bool, **sizes: int | None
) -> None:
    """Train a parser. SOURCE is a built-in model, a grammar, or a table of strings and trees."""
    changes = {setting: value for setting, value in sizes.items() if value is not None}
    snapshots = _training(source, seed, longest, changes)
    if out.exists():
        raise InputError(f"{out} already exists; choose another name or remove it.")
    prepare_folder(out.parent)
    began = time.perf_counter()
    last = _drain(snapshots, out)
    if as_json:
        echo_json(
            {
                "file": str(out),
                "seconds": time.perf_counter() - began,
                "train_accuracy": last.train_accuracy,
                "held_out_accuracy": last.held_out_accuracy,
                "scores": last.parser.scores,
            }
        )
        return
    click.echo(f"{last.parser.description}\nTraining trees right: {last.train_accuracy:.1%}")
    if last.held_out_accuracy is not None:
        click.echo(f"Held-out trees right: {last.held_out_accuracy:.1%}")
    for line in score_lines(last.parser.scores, last.parser.size_name):
        click.echo(line)
    click.echo(f"Saved as {out}")


def _training(
    source: str, seed: int, longest: int | None, changes: dict[str, int]
) -> Iterator[Snapshot]:
    if source in ARITHMETIC_PRESETS:
        course = arithmetic_course(source)
    elif source in NAMES:
        if changes or longest is not None:
            raise InputError("Levy's models are trained at his sizes; only --seed applies to them.")
        return train_levy(source, seed)
    elif (file := Path(source)).exists():
        course = course_from_text(file.stem, read_text(file), longest)
    else:
        raise InputError(f"{source!r} is neither a file nor one of {', '.join(NAMES)}.")
    if longest is not None and course.notation != "grammar":
        raise InputError("--longest applies only to a grammar.")
    return train(replace(course, plan=replace(course.plan, **changes)), seed)


def _drain(snapshots: Iterator[Snapshot], out: Path) -> Snapshot:
    """Save now and then, so that a long run that is interrupted leaves its parser so far."""
    saved_at = time.monotonic()
    with progress_bar(100, "Training", "%") as bar:
        for snapshot in snapshots:
            bar.set_postfix_str(f"{snapshot.train_accuracy:.1%} right", refresh=False)
            bar.update(100 * snapshot.progress - bar.n)
            if time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                save_parser(out, snapshot.parser)
                saved_at = time.monotonic()
    save_parser(out, snapshot.parser)
    return snapshot
