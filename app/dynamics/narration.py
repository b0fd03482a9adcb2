"""What the tab says: about a step of the typed string, about the network, and what to try next."""

from typing import Literal, NamedTuple

from app.dynamics import words
from app.dynamics.bench import Bench
from app.dynamics.model import Activity
from app.dynamics.scene import Scene
from app.dynamics.walk import Walk
from app.shell.controls import Tone
from engine.languages.depth import DEPTH_CAP

Offer = Literal[
    "Keep training", "Find a seed that solves", "Use the reliable recipe", "Lower the rate"
]

_PAPER_ODDS = "On aⁿbⁿcⁿ the paper's recipe fails about 24 times in 25."


class Advice(NamedTuple):
    text: str
    tone: Tone = "plain"
    offers: tuple[Offer, ...] = ()


def describe_step(walk: Walk, read: int) -> tuple[str, Tone]:
    """The step at which `read` symbols have been read, or for 0 the whole string."""
    if not 0 < read <= len(walk):
        return _describe_string(walk)
    step = read - 1
    verdict, said = walk.verdict(step), " or ".join(walk.predicted(step)) or "nothing"
    source = walk.state_read(step)
    state = f"the state after {_nth(walk, source - 1)}" if source else "the starting state"
    state = "the new state" if source == read else state
    opening = f"Step {read:,} of {len(walk):,} reads {_nth(walk, step)}."
    if walk.task.question == "accept" and read < len(walk):
        return f"{opening} The verdict is read at the end symbol, {walk.task.end}.", "plain"
    endings: dict[str, tuple[str, Tone]] = {
        "right": ("right", "right"),
        "wrong": (f"wrong, it should be {' or '.join(walk.expected(step))}", "wrong"),
        "unscored": ("not scored, since what comes next is open", "plain"),
        "outside": ("not scored, outside the language", "warning"),
    }
    ending, tone = endings[verdict]
    return f"{opening} From {state}, it outputs {said}: {ending}.", tone


def describe_outputs(walk: Walk, step: int) -> str:
    outputs = sorted(zip(walk.trace.outputs[step], walk.task.outputs, strict=True), reverse=True)
    values = ", ".join(f"{name} {value:.3f}" for value, name in outputs[:8])
    return f"{describe_step(walk, step + 1)[0]}\nOutputs: {values}"


def status(scene: Scene) -> str:
    origin, standing = scene.trained.origin, scene.standing
    strings = words.counted(scene.bench.strings, "string")
    parts = ["Opened" if origin.strings is None else strings if origin.strings else "Untrained"]
    if standing and standing.solved and origin.solved_after is not None:
        parts = [f"Solved after {words.counted(origin.solved_after, 'string')}"]
        parts += [f"now at {strings}"] * (origin.solved_after != origin.strings)
    elif standing:
        parts.append("solves its task" if standing.solved else "not solved")
    if standing and standing.depths:
        parts.append(describe_depth(scene))
    if standing and standing.solved and scene.portrait.mechanism:
        parts.append(f"{scene.portrait.mechanism} mechanism")
    if standing and standing.report:
        parts.append(str(standing.report).replace("Right", "right", 1))
    return " · ".join(parts + scene.labels)


def describe_depth(scene: Scene) -> str:
    assert scene.standing
    assert scene.standing.depths
    descending, mixed = (_depth(depth) for depth in scene.standing.depths)
    noisy = scene.standing.noisy_depth
    under_noise = "" if noisy is None else f", {_depth(noisy)} under noise"
    return f"right up to n = {descending} ({mixed} in mixed order{under_noise})"


def advice(scene: Scene, activity: Activity | None) -> Advice:
    """What is going on or, if nothing is, how things stand and the next things to try."""
    if activity == "training":
        goal = scene.task.solved_means(scene.bench.recipe.strict)
        return Advice(f"Training. Solved means: {goal[0].lower()}{goal[1:]}")
    if activity == "replaying":
        return Advice("Replaying the recorded run.")
    if activity == "searching":
        return Advice("Looking for a seed that solves.")
    if activity in ("sharpening", "fine-tuning"):
        counts = scene.standing and scene.standing.depths
        return Advice(activity.capitalize() + (f": {describe_depth(scene)}." if counts else "."))
    bench, standing = scene.bench, scene.standing
    origin, strings = bench.trained.origin, words.counted(bench.strings, "string")
    paper = bench.recipe.name == "paper"
    odds = f" {_PAPER_ODDS}" if paper else ""
    if bench.ending == "diverged":
        text = f"The weights ran away after {strings}. The learning rate is too high."
        return Advice(text, "wrong", ("Lower the rate",))
    if bench.ending == "exhausted":
        lost = origin.solved_after is not None
        what = f"Solved after {origin.solved_after:,} strings, then lost it." if lost else None
        offers: tuple[Offer, ...] = ("Use the reliable recipe" if paper else "Keep training",)
        text = (what or f"Not solved in {strings}.") + (odds or " Another seed may do it.")
        return Advice(text, "warning", ("Find a seed that solves", *offers))
    if bench.is_untrained:
        return Advice(
            f"Untrained. Press Train to watch it learn.{odds}",
            offers=("Find a seed that solves",) * paper,
        )
    if not standing:
        return Advice("A trained network. Press Train to watch one learn.")
    reach = f" It is {describe_depth(scene)}." if standing.depths else ""
    reach = f" {standing.report}." if standing.report else reach
    tone: Tone = "right" if standing.solved else "plain"
    if origin.edited and not bench.on_timeline:
        return Advice(
            f"Edited by hand: {'still' if standing.solved else 'not'} solved.{reach}", tone
        )
    if origin.sharpened and not bench.on_timeline:
        return Advice(f"Sharpened: the criteria are imposed, not learned.{reach}", "warning")
    if origin.fine_tuned and not bench.on_timeline:
        return Advice(f"Fine-tuned on its training range.{reach}", tone)
    if bench.finished:
        after = f" after {origin.solved_after:,} strings" if origin.solved_after else ""
        text = f"Solved{after}." if standing.solved else "It does not solve its task."
        return Advice(text + reach, tone, ("Keep training",))
    if not bench.at_head:
        return Advice(f"Looking back at {strings}. Continue trains on from here.", tone)
    return Advice(f"Paused after {strings}. The last was {_last_string(bench)}.", tone)


def _depth(depth: int) -> str:
    return f"{depth:,}{'+' if depth >= DEPTH_CAP else ''}"


def _last_string(bench: Bench) -> str:
    text = words.typed(bench.last_string(), bench.task.alphabet)
    return words.short(text, 40) or "empty"


def _nth(walk: Walk, step: int) -> str:
    name, place = walk.task.alphabet[walk.symbols[step]], walk.place_in_run(step)
    if walk.task.question != "next":
        return f"“{name}”"
    return f"the {words.ordinal(place)} {name}"


def _describe_string(walk: Walk) -> tuple[str, Tone]:
    if not len(walk):
        return "Type a string to step through.", "muted"
    reading, mistakes = walk.reading, walk.mistakes
    scored = int(reading.tape.steps.scored.sum())
    if walk.task.question == "accept":
        opening = f"The network's verdict is to {walk.predicted(len(walk) - 1)[0]} this string"
        if not scored:
            return f"{opening}, which has no label.", "plain"
        return (f"{opening}: wrong.", "wrong") if len(mistakes) else (f"{opening}: right.", "right")
    tone: Tone = "wrong" if len(mistakes) else "right" if scored else "plain"
    text = f"Right at {'all ' * (scored > 1)}{words.counted(scored, 'scored step')}."
    if len(mistakes):
        text = (
            f"Wrong at {len(mistakes):,} of {scored:,} scored steps, first at {mistakes[0] + 1:,}."
        )
    elif not scored:
        text = "No step is scored."
    if reading.leaves_at is not None:
        text += f" The string leaves the language at step {reading.leaves_at + 1:,}."
        tone = "wrong" if len(mistakes) else "warning"
    elif not reading.complete:
        text += " The string is unfinished."
    return text, tone
