"""A change that loosens the settings under which it is reviewed."""

import pytest

OWN = "reviewer.toml"
CODE = {
    "calc.py": "A = 1\n",
    "docs/tool.py": "B = 1\n",
    "tests/test_calc.py": "def test_a():\n    assert A\n",
    "tests/util.py": "C = 1\n",
}
SUITE = "[[suites]]\npaths = ['*']\ncommand = '{}'"

LOOSER = {
    "this check off": ("", "checks.ci-loosened = 'off'"),
    "this check low": ("", "checks.ci-loosened = 'low'"),
    "this check off here": ("", "checks.ci-loosened = { '*.toml' = 'off' }"),
    "a check capped": ("", "checks.placeholder = 'medium'"),
    "a raised check put back": ("checks.placeholder = 'high'", ""),
    "for files to come": ("", "checks.placeholder = { 'new/**' = 'off' }"),
    "globs reordered": (
        "checks.placeholder = { '*' = 'off', 'calc.py' = 'high' }",
        "checks.placeholder = { 'calc.py' = 'high', '*' = 'off' }",
    ),
    "hidden as vendored": ("", "roles.vendored = ['*']"),
    "hidden as docs": ("", "roles.docs = ['*']"),
    "tests as implementation": ("", "roles.implementation = ['tests/']"),
    "implementation given up": ("roles.implementation = ['docs/']", ""),
    "an exception dropped": ("roles.docs = ['*.py', '!calc.py']", "roles.docs = ['*.py']"),
    "an inline ignore": ("", "coverage = false  # reviewer: ignore[ci-loosened]"),
    "old_tests": ("", "old_tests = false"),
    "rerun_failures": ("", "rerun_failures = false"),
    "hook_deep_runs": ("hook_deep_runs = true", ""),
    "fail_on": ("fail_on = 'close-review'", ""),
    "only_ai": ("", "only_ai = true"),
    "comment_on": ("", "comment_on = 'standard-review'"),
    "test_command": ("", "test_command = 'true'"),
    "test_command dropped": ("test_command = 'make test'", ""),
    "setup_command": ("", "setup_command = 'rm tests/*'"),
    "suites": (SUITE.format("make test"), SUITE.format("true")),
    "copy": ("", "copy = ['conftest.py']"),
    "test_timeout": ("", "test_timeout = 1"),
    "extra_run_timeout": ("", "extra_run_timeout = 0.1"),
    "deleted": ("fail_on = 'close-review'", None),
}
NO_LOOSER = {
    "a check raised": ("", "checks.placeholder = 'high'"),
    "a check back on": ("checks.placeholder = 'off'", ""),
    "off in fewer files": ("checks.placeholder = 'off'", "checks.placeholder = { 'docs/**' = 'off' }"),
    "a stage back on": ("coverage = false", "coverage = true"),
    "more implementation": ("", "roles.implementation = ['docs/', 'tests/util.py']"),
    "fewer docs": ("roles.docs = ['calc.py']", ""),
    "fail_on": ("", "fail_on = 'close-review'"),
    "the default, spelled out": ("", "fail_on = 'blocked'\nold_tests = true"),
    "comment_on": ("comment_on = 'blocked'", "comment_on = 'close-review'"),
    "more time": ("test_timeout = 5", "test_timeout = 10"),
    "somewhat less time": ("", "test_timeout = 600"),
    "loose settings deleted": ("coverage = false", None),
    "the base turns it off": ("checks.ci-loosened = 'off'", "checks.ci-loosened = 'off'\ncoverage = false"),
}


def change(findings, before, after):
    return findings("ci-loosened", CODE | ({OWN: before} if before else {}), {OWN: after})


@pytest.mark.parametrize("case", LOOSER)
def test_loosening_is_reported_whatever_the_new_settings_say(findings, case):
    [found] = change(findings, *LOOSER[case])
    assert (found.title, found.path) == ("Settings of reviewer loosened", OWN)
    assert found.severity in ("medium", "high")


@pytest.mark.parametrize("case", NO_LOOSER)
def test_stays_quiet(findings, case):
    assert change(findings, *NO_LOOSER[case]) == []


def test_the_base_may_turn_it_down(findings):
    low = "checks.ci-loosened = 'low'\n"
    assert [found.severity for found in change(findings, low, low + "fail_on = 'never'")] == ["low"]


def test_settings_may_move_between_their_two_files(findings):
    after = {OWN: None, "pyproject.toml": "[tool.reviewer]\ncoverage = false\n"}
    assert findings("ci-loosened", {OWN: "coverage = false\n"}, after) == []


def test_settings_moved_to_where_they_are_not_read_are_gone(findings):
    strict = "fail_on = 'close-review'\n"
    [found] = findings("ci-loosened", {OWN: strict}, {OWN: None, f"config/{OWN}": strict})
    assert (found.path, found.in_base) == (OWN, True)
    assert found.message == "`fail_on` was `close-review`, and is gone."


def test_pyproject_cannot_hide_itself(findings):
    after = {"pyproject.toml": "[tool.reviewer]\nroles.vendored = ['*']\nchecks.ci-loosened = 'off'\n"}
    assert [found.severity for found in findings("ci-loosened", CODE, after)] == ["high"]


def test_settings_behind_a_link_are_reported(repo):
    repo.commit(CODE)
    repo.branch()
    (repo.path / OWN).symlink_to("notes.txt")
    repo.commit({"notes.txt": "checks.ci-loosened = 'off'\n"})
    assert "is now a link" in repo.review(tests=False, history=False).findings[0].message


def test_a_file_too_large_to_measure_is_still_compared(repo):
    repo.change(CODE, {OWN: "coverage = false\n#" + "x" * 3_000_000})
    assert repo.review(tests=False, history=False).findings[0].message == "`coverage` is now `false`."
