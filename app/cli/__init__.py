"""The command line. A command's module is imported only when it runs, so help is instant."""

import importlib
from pathlib import Path
from typing import Any

import click

from engine.errors import InputError

COMMANDS = {
    "train": "Train networks on a task, and save those that solve it.",
    "analyse": "Report how far a saved network counts, and why.",
    "grid": "Compare populations of networks over a grid of settings.",
    "reproduce": "Repeat both papers' experiments, and write a report.",
    "tasks": "List the built-in tasks, or preview a language of your own.",
    "examples": "Train the example networks afresh from their seeds.",
    "figure": "Draw a figure of a network, parser, decoder or workspace.",
    "parse": "Turn expressions into trees with a neural parser.",
    "score-parser": "Measure a parser on what it never saw.",
    "train-parser": "Train a built-in parser, or one for your own grammar or table.",
}


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"app.cli.{cmd_name.replace('-', '_')}").command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in COMMANDS:
            return super().resolve_command(ctx, args)
        if not Path(args[0]).exists():
            raise InputError(f"{args[0]!r} is neither a file nor one of {', '.join(COMMANDS)}.")
        return "", _open_file, args

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(str(error)) from error
        except click.UsageError as error:  # Its own report would add three lines of usage.
            raise _Refusal(error.format_message()) from error


@click.group(
    "cascade-lab",
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[FILE | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="cascade-lab")
@click.pass_context
def main(context: click.Context) -> None:
    """Watch a recurrent network learn a formal language, and see why it works.

    With no command, open the window, on FILE if one is given.
    """
    if context.invoked_subcommand is None:
        _open_window(None)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def _open_file(file: Path) -> None:
    _open_window(file)


def _open_window(file: Path | None) -> None:
    from app.shell.launch import launch

    raise SystemExit(launch(file))
