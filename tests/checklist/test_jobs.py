"""The verdict on several jobs together."""

import pytest

from reviewer.checklist.jobs import JobResult, judge_together, latest
from reviewer.model.results import Incomplete, TestOutcome
from tests.support.reviews import make_file, make_review

PASSED = TestOutcome(status="passed", passed=3)


@pytest.mark.parametrize(
    ("other", "incomplete", "verdict"),
    [
        (JobResult.of("b", "b", PASSED), (), "light-review"),
        (JobResult.of("b", "b", PASSED), (Incomplete(what="a", why="b"),), "standard-review"),
        (JobResult.of("b", "b", PASSED, is_complete=False), (), "standard-review"),
        (JobResult.of("b", "b", TestOutcome(status="passed", flaky=("a",))), (), "standard-review"),
    ],
    ids=["all clean", "this one incomplete", "another incomplete", "another flaky"],
)
def test_a_light_review_needs_a_clean_pass_in_every_job(other, incomplete, verdict):
    review = make_review(files=(make_file(cosmetic=True),), incomplete=incomplete)
    own = JobResult.of("a", "a", PASSED)
    clean = [JobResult.of(str(number), "", PASSED) for number in range(20)]
    assert judge_together(review, own, latest([own, *clean, other])).verdict == verdict
