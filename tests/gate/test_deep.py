"""`--deep`: a job's own results give the verdict, and our runs add the evidence."""

import re
import subprocess
import sys

import pytest

from reviewer import ReviewerError
from tests.gate.small_project import PROJECT, RIGHT, TEST, WRONG, not_done

SILENCED = {"app.py": WRONG, "test_a.py": TEST.replace("== 1", "")}
UNUSED = "def unused():\n    return 0\n"


@pytest.fixture
def report_of(repo, tmp_path):
    def run_job(is_slow=False):
        report = tmp_path / "report.xml"
        command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", f"--junitxml={report}"]
        subprocess.run(command, cwd=repo.path, capture_output=True, check=False)
        if is_slow:
            report.write_text(re.sub(r'time="[^"]*"', 'time="500"', report.read_text()))
        return report

    return run_job


def titles(review):
    return [finding.title for finding in review.findings if finding.severity != "low"]


def witness(tmp_path):
    """A test that leaves a file when it runs."""
    return {"test_witness.py": f"def test_w(): open({str(tmp_path / 'ran')!r}, 'w').close()\n"}


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_silenced_test_is_found_beside_a_report(repo, report_of, is_slow):
    review = repo.change(PROJECT, SILENCED).review(junit=report_of(is_slow), deep=True)
    assert (review.tests.status, review.tests.source) == ("passed", "1 JUnit report")
    assert "Failing test silenced" in titles(review)
    assert not [why for _, why in not_done(review) if why.startswith("reviewer cannot")]


def test_a_silenced_test_is_found_beside_a_command(repo):
    repo.change({**PROJECT, "Makefile": f"test:\n\t{sys.executable} -m pytest\n"}, SILENCED)
    assert "Failing test silenced" not in titles(repo.review(test_command="make test"))
    assert "Failing test silenced" in titles(repo.review(test_command="make test", deep=True))


@pytest.mark.parametrize(
    ("deep", "is_slow", "runs_all"), [(False, False, False), (True, True, False), (True, False, True)]
)
def test_the_whole_suite_runs_only_if_it_is_quick(repo, report_of, tmp_path, deep, is_slow, runs_all):
    repo.change({**PROJECT, **witness(tmp_path)}, {"app.py": RIGHT + UNUSED})
    report = report_of(is_slow)
    (tmp_path / "ran").unlink()
    review = repo.review(junit=report, deep=deep)
    assert (tmp_path / "ran").exists() == runs_all
    assert ("untested-change" in [finding.check for finding in review.findings]) == runs_all
    assert any("changed lines" in what for what, _ in not_done(review)) != runs_all


def test_a_part_of_the_suite_is_not_taken_for_dropped_tests(repo, report_of, tmp_path):
    before = {**PROJECT, **witness(tmp_path), "sub/test_b.py": "def test_b(): pass\n"}
    repo.change(before, {"sub/conftest.py": "collect_ignore = []\n", "app.py": RIGHT + UNUSED})
    review = repo.review(junit=report_of(is_slow=True), deep=True)
    assert (review.tests.status, titles(review)) == ("passed", [])


@pytest.mark.parametrize("is_slow", [False, True])
@pytest.mark.parametrize(("on_base", "status"), [(WRONG, "unconfirmed"), (RIGHT, "failed")])
def test_a_reported_failure_is_excused_if_the_base_has_it(repo, report_of, on_base, status, is_slow):
    repo.change({**PROJECT, "app.py": on_base}, {"app.py": WRONG + UNUSED})
    tests = repo.review(junit=report_of(is_slow), deep=True).tests
    assert tests.status == status
    assert (*tests.failed, *tests.already_failing) == ("test_a::test_f",)


@pytest.mark.parametrize(("code", "status"), [(WRONG, "failed"), (RIGHT + UNUSED, "passed")])
def test_what_only_our_run_lacks_does_not_move_the_verdict(repo, report_of, monkeypatch, code, status):
    needy = "import app, os\ndef test_f():\n    os.environ['JOB_ONLY']\n    assert app.f() == 1\n"
    repo.change({**PROJECT, "test_a.py": needy}, {"app.py": code})
    monkeypatch.setenv("JOB_ONLY", "1")
    report = report_of()
    monkeypatch.delenv("JOB_ONLY")
    review = repo.review(junit=report, deep=True)
    assert review.tests.status == status
    assert any("KeyError" in why for _, why in not_done(review)) == (status == "passed")


def test_deep_contradicts_no_tests(repo):
    with pytest.raises(ReviewerError, match="--deep"):
        repo.change(PROJECT, SILENCED).review(tests=False, deep=True)
