import random
from fractions import Fraction

import pytest

from reviewer.baseline.outliers import Ranks
from reviewer.baseline.samples import Size


def grew(units):
    return Size(units, abs(units), abs(units))


def statements(number, name="new"):
    """Three units each."""
    return "".join(f"{name}{line} = {line}\n" for line in range(number))


@pytest.mark.parametrize(
    ("past", "size", "kinds"),
    [
        pytest.param([1] * 18, grew(1000), [], id="18 values are too few"),
        pytest.param([1] * 19, grew(50), ["growth"], id="19 are enough"),
        pytest.param([1] * 19, grew(49), [], id="under 50 units"),
        pytest.param([60] * 19, grew(60), [], id="a tie counts against it"),
        pytest.param([60] * 19, grew(61), ["growth"], id="one over the record"),
        pytest.param([1] * 37 + [999], grew(60), [], id="second of 39"),
        pytest.param([1] * 38 + [999], grew(60), ["growth"], id="second of 40"),
        pytest.param([1] * 48, grew(-1000), [], id="48 are too few for a deletion"),
        pytest.param([1] * 49, grew(-50), ["deletion"], id="49 are enough"),
        pytest.param([1] * 19, Size(-10, 60, 60), ["rewrite"], id="50 replaced"),
        pytest.param([1] * 19, Size(-11, 60, 60), [], id="49 replaced"),
        pytest.param([1] * 19, Size(0, 1000, 0), [], id="only moved"),
        pytest.param([], grew(1000), [], id="no history"),
    ],
)
def test_the_rule_at_its_edges(past, size, kinds):
    assert [kind for kind, _, _ in Ranks(map(grew, past)).flagged(size)] == kinds


def test_the_thresholds_agree_with_the_formula():
    chance = random.Random(1)
    for n in range(160):
        past = [chance.randint(-70, 70) for _ in range(n)]
        ranks = Ranks(map(grew, past))
        for kind, sign, limit in (("growth", 1, Fraction(5, 100)), ("deletion", -1, Fraction(2, 100))):
            for x in range(45, 75):
                p = Fraction(1 + sum(sign * value >= x for value in past), 1 + n)
                flagged = [found for found, _, _ in ranks.flagged(grew(sign * x))]
                assert flagged == ([kind] if x >= 50 and p <= limit else [])


def review_after(repo, past, files):
    repo.commit({})
    repo.history(past)
    repo.branch()
    repo.commit(files)
    return repo.review(tests=False)


def test_a_large_change_asks_for_a_close_review(repo):
    review = review_after(repo, [2] * 19, {"big.py": statements(20), "test_big.py": statements(99)})
    assert review.verdict == "close-review"
    assert [(o.kind, o.path, o.value, o.percentile, o.samples) for o in review.outliers] == [
        ("growth", None, 60, 100, 19),
        ("growth", "big.py", 60, 100, 19),
    ]


def test_with_too_little_history_the_review_says_so(repo):
    review = review_after(repo, [2] * 18, {"big.py": statements(200)})
    assert (review.outliers, review.baselines[0].usable) == ((), False)
    assert "There is no baseline: 18 past" in repo.cli("review", "--no-tests", "--details").stdout


def test_a_large_file_alone_does_not_set_the_verdict(repo):
    trimmed = "".join(statements(2, f"v{number}_") for number in range(17))
    review = review_after(repo, [2] * 19, {"big.py": statements(20), "past.py": trimmed})
    assert review.totals["python"].net_units == 48
    assert ([o.path for o in review.outliers], review.verdict) == (["big.py"], "standard-review")


@pytest.mark.parametrize(("percentile", "kinds"), [(95, []), (90, ["growth"]), (100, [])])
def test_the_setting_moves_the_threshold(repo, percentile, kinds):
    repo.commit({"reviewer.toml": f"outlier_percentile = {percentile}"})
    repo.history([2] * 24 + [60])
    code = "".join(f"name{n} = {n}\n" for n in range(200 if percentile == 100 else 30))
    review = repo.change({}, {"large.py": code}).review(tests=False)
    assert [outlier.kind for outlier in review.outliers if outlier.path is None] == kinds
