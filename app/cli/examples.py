"""`cascade-lab examples`: rebuild the shipped networks."""

from pathlib import Path

import click

from app.cli.common import PATH, prepare_folder
from engine.files.examples import EXAMPLES
from engine.files.networks import save_network


@click.command()
@click.option("--out", type=PATH, required=True, help="The folder to save them in.")
def command(out: Path) -> None:
    """Train the example networks that ship with Cascade Lab afresh, from their seeds."""
    prepare_folder(out, *(example.file_name for example in EXAMPLES))
    for example in EXAMPLES:
        trained = example.train()
        save_network(out / example.file_name, trained)
        after = trained.origin.solved_after
        outcome = "NOT solved" if after is None else f"solved after {after:,} strings"
        click.echo(f"{out / example.file_name}: {example.title}, seed {example.seed}, {outcome}")
