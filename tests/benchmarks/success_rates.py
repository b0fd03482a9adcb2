"""How often the defaults solve each task: `python -m tests.benchmarks.run success_rates`."""

from statistics import mean, median

from engine.bptt.curriculum import Curriculum
from engine.bptt.presets import preset
from engine.bptt.training import advance, begin
from engine.files.tasks import find_task
from engine.languages.catalog import BUILT_IN
from engine.languages.report import report

SEEDS = range(100)  # The defaults were chosen on other seeds.
OWN = ["a^n b^2n", "a^n b^m c^n", "(a|b)*abb", "E -> E '+' T | T\nT -> 'x' | '(' E ')'"]


def main() -> None:
    for name in [*BUILT_IN, *OWN]:
        task = find_task(name)
        recipe, curriculum = preset("reliable", task), Curriculum.of(task, strict=True)
        states = [
            advance(begin(curriculum, recipe, seed), curriculum, recipe, recipe.strings, True)
            for seed in SEEDS
        ]
        solved = [state for state in states if state.solved]
        unseen = [report(state.network, task).unseen for state in solved]
        print(
            f"{task.name}: {recipe.units} units, {recipe.start} start; {len(solved)} of "
            f"{len(SEEDS)} solved, after a median of {median(s.solved_after for s in solved):,.0f} "
            f"strings; {mean(t.right / t.strings for t in unseen):.0%} of longer strings right",
            flush=True,
        )
