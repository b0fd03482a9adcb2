"""`cascade-lab score-parser`"""

from collections.abc import Callable, Sequence

import click

from app.cli.common import echo_json, json_option, progress_bar
from engine.files.parsers import DEFAULT, SHIPPED, find_parser
from engine.iraam.decoder import RadiusDecoder
from engine.parsing import evaluation
from engine.parsing.attractor import ORBIT_STEPS, Attraction, attraction
from engine.parsing.evaluation import Acceptability
from engine.parsing.parser import Score


@click.command("score-parser")
@click.option(
    "--model", default=DEFAULT, metavar="NAME|FILE", help=f"{', '.join(SHIPPED)}, or a parser file."
)
@click.option(
    "--count", type=click.IntRange(1, 100_000), default=500, help="Expressions of each size."
)
@json_option
def command(model: str, count: int, as_json: bool) -> None:
    """Measure a parser afresh: held-out trees by size, acceptability, and its attractor."""
    parser = find_parser(model)
    decoder, arithmetic = parser.decoder, parser.notation == "arithmetic"
    measures: dict[str, Callable[[], Sequence[Score] | Acceptability | Attraction]] = {}
    if arithmetic:
        measures["held_out"] = lambda: evaluation.arithmetic_scores(parser, count)
        measures["held_out_with_redundant_parentheses"] = lambda: evaluation.arithmetic_scores(
            parser, count, redundancy=evaluation.REDUNDANCY
        )
    else:
        measures["training"] = lambda: evaluation.example_scores(parser, parser.examples)
        measures["held_out"] = lambda: evaluation.example_scores(parser, parser.held_out)
    if arithmetic and parser.predicts:
        measures["acceptability"] = lambda: evaluation.acceptability(parser, -(-count // 4))
    if isinstance(decoder, RadiusDecoder):
        measures["attractor"] = lambda: attraction(decoder, count)
    results = {}
    with progress_bar(len(measures), "Measuring") as bar:
        for name, measure in measures.items():
            results[name] = measure()
            bar.update()
    if as_json:
        echo_json(results)
        return
    for name, result in results.items():
        click.echo(name.replace("_", " ").capitalize())
        if isinstance(result, Acceptability):
            lines = _acceptability_lines(result)
        elif isinstance(result, Attraction):
            lines = _attractor_lines(result)
        else:
            lines = score_lines(result, parser.size_name) or ["none"]
        click.echo("".join(f"  {line}\n" for line in lines))


def score_lines(scores: Sequence[Score], size_name: str) -> list[str]:
    return [
        f"{each.size:>3} {size_name}: {each.right / each.count:7.2%} of {each.count:,} trees right"
        for each in scores
    ]


def _acceptability_lines(result: Acceptability) -> list[str]:
    return [
        f"AUC over {result.expressions:,} expressions and an edit of each: {result.auc:.4f}",
        f"AUC against unbalanced brackets alone: {result.unbalanced_auc:.4f}",
        f"Expressions called well-formed: {result.accepted:.2%}",
        f"Edits called ill-formed or unfinished: {result.rejected:.2%}",
        f"Edits marked at the right token: {result.located:.2%}",
        f"Half-typed expressions called unfinished: {result.unfinished:.2%}",
    ]


def _attractor_lines(result: Attraction) -> list[str]:
    proof = "No bound was found on how far the maps can take a terminal"
    if result.trapped_within is not None:
        proof = f"No sequence of maps takes a terminal further than {result.trapped_within:.3f}"
    return [
        f"{proof}; the radius is {result.radius:.3f}",
        f"Of {result.points:,} random points, terminals from the start: {result.on_it:.1%}",
        f"Terminals after {ORBIT_STEPS} random maps: {result.orbits_fall:.1%}",
        f"Decoding ends on every branch: {result.trees_end:.1%}",
    ]
