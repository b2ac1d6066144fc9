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
        ("Publish to TestPyPI", None, None, False),
        ("Publish to Test PyPI", "Tests", None, False),
        ("build", "Publish to TestPyPI", None, False),
        ("lint", "Lint and test", None, False),
        ("Type-check", "Tests", None, False),
        ("Build docs", "Tests", None, False),
        ("format (3.12)", "Tests", None, False),
        ("label", "Tests", None, False),
        ("Deploy to test", "CI", None, False),
        ("Publish test results", "CI", None, False),
        ("Tests / lint", "CI", None, False),
        ("test (3.12, mypy)", "CI", None, False),
        ("3.12", "Tests", None, True),
        ("build (ubuntu)", "Lint and test", None, True),
        ("Lint and test", "CI", None, True),
        ("build-lint-test", "CI", None, True),
        ("test", "Lint", None, True),
        ("test-deploy-script", "CI", None, True),
        ("Publish / test", "CI", None, True),
        ("docker", "Tests", None, True),
        ("lint", "Tests", ["Tests"], True),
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


@pytest.mark.parametrize("other", ["Publish to TestPyPI", "build"])
def test_another_job_does_not_pass_for_skipped_tests(other):
    checks = [Check(other, "passed", "Tests"), Check("pytest", "skipped", "Tests")]
    found = judge_checks(checks, None)
    assert (found.status, found.reason) == ("unconfirmed", "check `Tests / pytest` skipped")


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


def test_a_lint_job_in_a_workflow_of_tests_fails_no_test(hosted, commit):
    hosted.add_check(commit, "lint", "failure", workflow="Lint and test")
    hosted.add_check(commit, "3.12", "success", workflow="Lint and test")
    assert outcome(hosted, commit).status == "passed"


def test_the_job_that_asks_does_not_wait_for_itself(hosted, commit):
    hosted.add_check(commit, "test", "success")
    own = hosted.add_check(commit, "test and review", None)
    assert outcome(hosted, commit).status == "unconfirmed"
    assert outcome(hosted, commit, own_runs=[own["id"]]).status == "passed"


def test_a_token_that_may_not_read_checks_is_told_so(hosted, commit, proxy):
    proxy.fail("GET", "/check-runs", 403)
    assert "`checks: read`" in outcome(hosted, commit).reason


def test_a_fine_grained_token_is_not_sent_after_a_permission_that_it_cannot_have(hosted, commit, proxy):
    proxy.fail("GET", "/check-runs", 403, "Resource not accessible by personal access token")
    environ = hosted.environ("github_pat_11AAAA")
    reader = CheckReader(connect(locate(None, environ), environ), None)
    assert "use a classic one" in reader.outcome(commit).reason
