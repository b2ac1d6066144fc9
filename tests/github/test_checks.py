import pytest

from reviewer.github.checks import CheckReader
from reviewer.github.client import connect
from reviewer.github.location import locate
from reviewer.runners.ci_checks import Check, counts_as_tests, judge_checks


@pytest.mark.parametrize(
    ("name", "workflow", "patterns", "counts"),
    [
        ("test (3.12)", None, None, True),
        ("unit_tests", None, None, True),
        ("UnitTests", None, None, True),
        ("ci/circleci: pytest", None, None, True),
        ("build", "Tests", None, True),
        ("build (ubuntu-latest)", "CI", None, False),
        ("attestation", None, None, False),
        ("testimonials", None, None, False),
        ("reviewer", "Tests", None, False),
        ("build [3.12]", "CI", ["Build [*]"], True),
        ("build", "CI", ["CI / build"], True),
        ("test", "CI", ["build"], False),
    ],
)
def test_which_checks_count(name, workflow, patterns, counts):
    assert counts_as_tests(Check(name, "passed", workflow), patterns) is counts


@pytest.mark.parametrize(
    ("states", "status"),
    [
        ([], "unconfirmed"),
        (["passed", "skipped"], "passed"),
        (["passed", "running"], "unconfirmed"),
        (["passed", "cancelled"], "unconfirmed"),
        (["skipped"], "unconfirmed"),
        (["passed", "failed", "running"], "failed"),
    ],
)
def test_what_checks_say_together(states, status):
    checks = [Check(f"test {number}", state) for number, state in enumerate(states)]
    assert judge_checks([*checks, Check("lint", "failed")], None).status == status


@pytest.fixture
def commit(repo, hosted):
    head = repo.commit({"a.py": ""})
    hosted.push(repo.path, "main")
    return head


def outcome(hosted, commit, **options):
    github = connect(locate(None, hosted.environ()), hosted.environ())
    return CheckReader(github, None).outcome(commit, **options)


def test_the_checks_that_were_used_are_named(hosted, commit):
    hosted.add_check(commit, "test", "success")
    hosted.add_check(commit, "lint", "failure")
    hosted.add_status(commit, "ci/tests", "pending")
    hosted.add_status(commit, "ci/tests", "success")
    found = outcome(hosted, commit)
    assert (found.status, found.source) == ("passed", "GitHub's checks `ci/tests` and `test`")


def test_a_failing_status_is_not_hidden_by_a_passing_check(hosted, commit):
    hosted.add_check(commit, "test", "success")
    hosted.add_status(commit, "ci/tests", "error")
    assert outcome(hosted, commit).status == "failed"


def test_a_job_counts_by_its_workflow(hosted, commit):
    hosted.add_check(commit, "build", "timed_out", workflow="Tests")
    assert outcome(hosted, commit).reason == "check `Tests / build`"


def test_the_job_that_asks_does_not_wait_for_itself(hosted, commit):
    hosted.add_check(commit, "test", "success")
    own = hosted.add_check(commit, "test and review", None)
    assert outcome(hosted, commit).status == "unconfirmed"
    assert outcome(hosted, commit, own_runs=[own["id"]]).status == "passed"


def test_a_token_that_may_not_read_checks_is_told_so(hosted, commit, proxy):
    proxy.fail("GET", "/check-runs", 403)
    assert "`checks: read`" in outcome(hosted, commit).reason
