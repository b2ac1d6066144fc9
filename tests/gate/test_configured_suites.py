import pytest

from tests.gate.small_project import PROJECT, RIGHT, WRONG

SUITES = """
[[suites]]
paths = ["engine/"]
command = "grep right engine/lib.rs && cp green.xml out.xml"
junit = "out.xml"

[[suites]]
paths = ["*.go"]
command = "false"
"""
BASE = {
    **PROJECT,
    "reviewer.toml": SUITES,
    "engine/lib.rs": "// right",
    "green.xml": '<testsuite><testcase name="engine"/></testsuite>',
}
GOOD = {"engine/lib.rs": "// still right"}


def test_a_covered_file_calls_for_its_suite_alone(repo):
    review = repo.change(BASE, {**GOOD, "engine/tool.py": "tool = 1"}).review(history=False)
    assert (review.tests.status, review.tests.passed) == ("passed", 1)
    assert "pytest" not in review.tests.source


def test_its_failure_blocks(repo):
    assert repo.change(BASE, {"engine/lib.rs": "// wrong"}).review(history=False).verdict == "blocked"


def test_pytest_and_its_stages_take_the_other_files(repo):
    untested = RIGHT + "def g(x):\n    y = x + 1\n    z = y * 2\n    return z\n"
    review = repo.change(BASE, {**GOOD, "app.py": untested}).review(history=False)
    assert (review.tests.status, review.tests.passed) == ("passed", 3)
    assert "untested-change" in [finding.check for finding in review.findings]
    left_out = [entry.what for entry in review.incomplete if "engine/lib.rs" in entry.paths]
    assert left_out == ["measuring and checking"]


def test_a_passing_suite_does_not_hide_pytests_failure(repo):
    tests = repo.change(BASE, {**GOOD, "app.py": WRONG}).review(history=False).tests
    assert tests.failed == ("test_a.py::test_f",)


def test_a_readme_beside_it_calls_for_no_pytest_in_a_project_without_python(repo):
    base = {name: content for name, content in BASE.items() if name not in PROJECT}
    assert repo.change(base, {**GOOD, "README.md": "Words"}).review(history=False).tests.status == "passed"


def test_a_file_that_moves_out_still_calls_for_the_suite(repo):
    repo.change(BASE, {"engine/lib.rs": None, "lib.rs": "// right"})
    assert repo.review(history=False).tests.status == "failed"


@pytest.mark.parametrize(("more", "runs"), [({}, False), ({"app.py": WRONG}, True)])
def test_the_setting_test_command_takes_the_other_files(repo, more, runs):
    repo.change({**BASE, "reviewer.toml": 'test_command = "echo rest"' + SUITES}, {**GOOD, **more})
    source = repo.review(history=False).tests.source
    assert "grep right" in source
    assert ("echo rest" in source) is runs


def test_the_callers_command_or_report_replaces_every_suite(repo):
    repo.change(BASE, {"main.go": "package main"})
    assert repo.review(test_command="true").tests.source == "the command `true`"
    assert repo.review(junit=repo.path / "green.xml").tests.source == "1 JUnit report"
