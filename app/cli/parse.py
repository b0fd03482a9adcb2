"""`cascade-lab parse`"""

from pathlib import Path

import click

from app.cli.common import PATH, echo_json, json_option, progress_bar
from engine.errors import InputError
from engine.files.disk import read_text
from engine.files.parsers import DEFAULT, SHIPPED, find_parser
from engine.parsing.lists import Refusal, Row, Tally, inputs_in, parse_each


@click.command("parse")
@click.argument("expressions", metavar="[EXPRESSION]...", nargs=-1)
@click.option("--file", type=PATH, metavar="LINES", help="A file with an expression on each line.")
@click.option(
    "--model", default=DEFAULT, metavar="NAME|FILE", help=f"{', '.join(SHIPPED)}, or a parser file."
)
@json_option
def command(expressions: tuple[str, ...], file: Path | None, model: str, as_json: bool) -> None:
    """Print the tree that the networks give each expression, and whether it is right."""
    if not expressions and file is None:
        raise InputError("Give an expression, such as 'a*(b+c)', or a --file of them.")
    inputs = inputs_in("\n".join([*expressions, read_text(file) if file else ""]))
    rows, tally = [], Tally()
    with progress_bar(len(inputs), "Parsing") as bar:
        for row in parse_each(find_parser(model), inputs):
            rows.append(row)
            tally.add(row)
            bar.update()
    for row in rows:
        if as_json:
            echo_json(row)
        else:
            click.echo(_in_words(row))
    if not as_json and len(rows) != 1:
        click.echo(f"{tally.in_words}.")
    if first := next((row for row in rows if isinstance(row, Refusal)), None):
        raise InputError(first.error)


def _in_words(row: Row | Refusal) -> str:
    if isinstance(row, Refusal):
        return f"{row.input}\n{_pointer(row.position or 0)} {row.error}"
    renaming = ", ".join(f"{name} as {symbol}" for name, symbol in row.renamed.items())
    notes = {
        "right": row.right,
        f"WRONG: should be {row.reference}": row.right is False,
        "no reference tree": row.right is None,
        f"acceptability {row.acceptability or 0:.2f}": row.acceptability is not None,
        f"{row.verdict}": row.verdict in ("unfinished", "ill-formed"),
        "held out": row.standing == "held-out",
        "not among the training strings": row.standing == "unseen" and row.right is not None,
        "longer than any training string": row.too_long,
        f"read {renaming}": renaming,
    }
    line = f"{row.input}  ->  {row.tree}  [{'; '.join(note for note in notes if notes[note])}]"
    return line if row.suspect is None else f"{line}\n{_pointer(row.suspect)} went wrong here"


def _pointer(position: int) -> str:
    return " " * position + "^"
