"""Two jobs of a matrix write at once. GitHub has no conditional edit."""

import pytest

from reviewer.checklist.jobs import JobResult, judge_together, latest
from reviewer.github import comment
from reviewer.github.client import connect
from reviewer.github.location import locate
from reviewer.model.results import TestOutcome
from reviewer.report.comment_state import read_state
from reviewer.report.markdown import MAX_BYTES, render
from tests.support.reviews import make_review


def post(project, name, status):
    tests = TestOutcome(status=status, failed=("test_one",) if status == "failed" else ())
    verdict = "blocked" if status == "failed" else "standard-review"
    review = make_review(head_commit=project.head, tests=tests, verdict=verdict)
    github = connect(locate(None, project.environ()), project.environ())
    job = JobResult.of(name, name, tests)
    comment.post_review(github, project.number, review, is_ancestor=lambda *_: False, job=job)


@pytest.mark.parametrize(("slow", "quick"), [("passed", "failed"), ("failed", "passed")])
def test_two_jobs_that_both_create_leave_one_blocked_comment(project, proxy, slow, quick):
    project.open()
    proxy.before("POST", "/comments", lambda: post(project, "quick", quick))
    post(project, "slow", slow)
    [body] = project.comments
    assert "### Blocked" in body
    assert len(read_state(body).jobs) == 2


def test_a_failure_that_is_overwritten_is_written_again(project, monkeypatch):
    post(project.open(), "passing", "passed")
    [stale] = project.hosted.comments(project.number)
    late_writes = [stale["body"]]

    def settle(_):
        if late_writes:
            project.hosted.edit_comment(stale, late_writes.pop())

    monkeypatch.setattr(comment.time, "sleep", settle)
    post(project, "failing", "failed")
    assert not late_writes
    assert "### Blocked" in project.comments[0]


def test_the_largest_matrix_fits_in_a_comment():
    tests = TestOutcome(status="failed", failed=("é -->" * 200,) * 50)
    jobs = latest(JobResult.of(str(number), "名" * 500, tests) for number in range(256))
    body = render(judge_together(make_review(), JobResult("own", "passed"), jobs), jobs=jobs)
    assert len(body.encode()) < MAX_BYTES
    assert read_state(body).jobs == jobs
    assert "256 of 256 jobs" in body
