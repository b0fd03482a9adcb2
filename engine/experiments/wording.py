"""Results in a line of words, for the window and the command line alike."""

from engine.experiments.intervals import percent
from engine.experiments.results import Results


def headline(results: Results, cell: int | None = None) -> str:
    """How one cell did, or the whole experiment."""
    experiment, samples = results.experiment, results.cells
    title = experiment.task.title
    if cell is None and len(samples) > 1:
        # No interval: the cells differ, so their sum estimates nothing.
        solved = sum(sample.solved.successes for sample in samples)
        return (
            f"{title}: {solved:,} of {len(results.pooled.rows):,} solved, in {len(samples)} cells"
        )
    rate = samples[cell or 0].solved
    if not rate.count:
        return f"{title}: nothing to count yet"
    return (
        f"{title}: {rate.successes:,} of {rate.count:,} solved, {percent(rate.value)} ({rate.span})"
    )


def provenance(results: Results) -> str:
    """The seed, the time taken, and whatever was built in."""
    experiment = results.experiment
    tests = {
        "the strict test" if cell.recipe.strict else "the paper's test" for cell in experiment.cells
    }
    parts = [
        f"{len(results):,} trained in {duration(results.seconds)}",
        f"seed {experiment.seed}",
        f"solved by {tests.pop() if len(tests) == 1 else 'the test of each cell'}",
        *experiment.priors,
    ]
    return " · ".join(parts)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.{1 if seconds < 10 else 0}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


def time_left(seconds: float | None) -> str:
    return "" if seconds is None else f"{duration(max(round(seconds), 1)).replace('.0 ', ' ')} left"
