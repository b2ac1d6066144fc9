"""What the loop over suites and stages promises, whatever the stage."""

import subprocess
import sysconfig

import pytest

from tests.gate.small_project import PROJECT, RIGHT, TEST, WRONG, gate, not_done
from tests.support.programs import require

OLD_TESTS = "running the base's tests on the new code"
NEW_TESTS = "running the new tests on the base's code"
LINES = "finding the changed lines that no test ran"
FAULTS = "planting faults in the changed lines"
# It gives every stage something to do.
CHANGE = {"app.py": WRONG + "def g():\n    return 3\n", "test_a.py": TEST.replace("== 1", "== 2")}


def test_a_command_names_each_stage_that_it_cannot_serve(repo):
    review = repo.change(PROJECT, CHANGE).review(history=False, test_command="true")
    assert not_done(review) == [
        (OLD_TESTS, "reviewer cannot select tests with a test command"),
        (NEW_TESTS, "reviewer cannot select tests with a test command"),
        (LINES, "reviewer cannot trace lines with a test command"),
        (FAULTS, "reviewer cannot trace lines with a test command"),
    ]
    assert review.tests.notes == ()


def test_failing_tests_name_the_stages_that_they_stop(repo):
    repo.change(PROJECT, {**CHANGE, "test_b.py": "def test_b(): assert 0"})
    assert not_done(gate(repo)) == [
        (OLD_TESTS, "tests fail"),
        (NEW_TESTS, "tests fail"),
        (LINES, "tests fail"),
        (FAULTS, "tests fail"),
    ]


def test_a_file_that_cannot_be_analysed_is_named(repo):
    repo.change(PROJECT, {"unused.py": "def f(:\n"})
    (entry,) = gate(repo).incomplete
    assert (entry.what, entry.paths) == (LINES, ("unused.py",))


@pytest.mark.survives_crashes
def test_a_stage_that_crashes_costs_only_itself(repo, monkeypatch):
    monkeypatch.setattr("reviewer.gate.stages.old_tests.affected_old_tests", lambda suite: 1 / 0)
    result = gate(repo.change(PROJECT, CHANGE))
    ((what, why),) = not_done(result)
    assert (what, "bug in reviewer" in why) == (OLD_TESTS, True)
    assert (result.outcome.status, result.unrun_lines) == ("passed", {"app.py": {3}})


def test_the_deadline_bounds_the_first_run(repo):
    repo.change(PROJECT, {"test_b.py": "import time\ndef test_b(): time.sleep(600)"})
    outcome = gate(repo, deadline=0).outcome
    assert (outcome.status, outcome.reason) == ("unconfirmed", "time ran out after 0.1 s")


def test_a_reused_pass_hides_nothing(repo):
    repo.change(PROJECT, CHANGE)
    shallow, shallow_again = [gate(repo, reuse_passes=True, deep=False) for _ in range(2)]
    deep, deep_again = [gate(repo, reuse_passes=True) for _ in range(2)]
    assert [result.reused for result in (shallow, shallow_again, deep, deep_again)] == [
        False,
        True,
        True,
        True,
    ]
    assert [what for what, _ in not_done(shallow_again)] == [NEW_TESTS, LINES, FAULTS]
    assert [hit.check for hit in deep_again.hits] == ["old-test-fails"]
    assert deep_again.unrun_lines == {"app.py": {3}}


@pytest.mark.parametrize("first_line", ["N = int", "type N = int"])
def test_syntax_newer_than_our_interpreter_changes_no_finding(repo, tmp_path, first_line):
    environment = tmp_path / "newer"
    subprocess.run([require("python3.14"), "-m", "venv", "--without-pip", environment], check=True)
    (next(environment.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    after = {
        "app.py": f"{first_line}\n{RIGHT}def g():\n    return 3\n",
        "test_b.py": f"{first_line}\nimport app\ndef test_b(): assert app.f()",
    }
    review = repo.change(PROJECT, after).review(history=False, python=str(environment))
    found = [(finding.check, finding.path, finding.line) for finding in review.findings]
    assert ("test-proves-nothing", "test_b.py", 3) in found
    assert ("untested-change", "app.py", 4) in found
    assert review.incomplete == ()
