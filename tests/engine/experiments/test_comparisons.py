import numpy as np
import pytest

from engine.experiments.intervals import independent_rate, mean
from engine.experiments.reproduction.comparisons import (
    compare_best,
    compare_majority,
    compare_means,
    compare_presence,
    compare_rates,
)


@pytest.mark.parametrize(
    ("successes", "count", "verdict", "words"),
    [
        (280, 4000, "consistent", ""),
        (40, 4000, "differs", "Solved: ours is 1.0%, below the paper's 7.5%."),
        (800, 4000, "differs", "Solved: ours is 20.0%, above the paper's 7.5%."),
        (0, 2, "too few to tell", ""),
        (0, 0, "too few to tell", ""),
    ],
)
def test_rates(successes, count, verdict, words):
    comparison = compare_rates("Solved", 15, 200, independent_rate(successes, count))
    assert (comparison.verdict, comparison.difference) == (verdict, words)


def test_equal_means_seldom_differ_and_unequal_ones_do():
    rng = np.random.default_rng(0)

    def differs(shift):
        theirs, ours = rng.normal(size=20), rng.normal(shift, size=100)
        published = theirs.mean(), theirs.std(ddof=1), 20
        comparison = compare_means("λ", published, mean(ours, np.arange(100)), ours, places=2)
        return comparison.verdict == "differs"

    assert np.mean([differs(0) for _ in range(400)]) < 0.07
    assert np.mean([differs(1) for _ in range(100)]) > 0.9


def test_a_record_is_judged_by_the_size_of_the_papers_sample():
    depths = np.repeat([10.0, 12.0, 18.0], [1000, 900, 100])
    assert compare_best("Best", 18, 20, depths).verdict == "consistent"
    assert "below" in compare_best("Best", 18, 20, depths.clip(max=12).repeat(2)).difference
    assert "above" in compare_best("Best", 18, 20, depths + 10).difference
    assert compare_best("Best", 18, 20, depths[:5]).verdict == "too few to tell"


def test_claims_in_words():
    def verdicts(compare, claim, *counts):
        return [compare("It", claim, independent_rate(*each)).verdict for each in counts]

    expected = ["consistent", "differs", "too few to tell"]
    assert verdicts(compare_majority, "most", (12, 12), (1, 12), (6, 12)) == expected
    assert verdicts(compare_presence, True, (1, 900), (0, 900), (0, 5)) == expected
    assert verdicts(compare_presence, False, (0, 900), (1, 900), (0, 5)) == expected
