"""What CI's checks on a commit say of its tests."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from reviewer.model.results import TestFailure, TestOutcome
from reviewer.prose import code, listing

OWN_CHECK = "reviewer"
State = Literal["passed", "failed", "running", "cancelled", "skipped"]
# A word of its own, so not the end of "ubuntu-latest", but "unit_tests" and "UnitTests".
_TEST_WORD = re.compile(r"(?:(?<![A-Za-z])(?i:(?:py)?tests?)|(?<=[a-z])Tests?)(?![a-z])")
_CHECKING = (
    r"lint(?:s|er|ers|ing)?|format(?:ting)?|fmt|style|type[-_ ]?check(?:s|ing)?|types|typing"
    r"|docs?|documentation"
    r"|mypy|pyright|ruff|flake8|pylint|eslint|prettier|clippy|rustfmt|pre-commit"
)
_OTHER_WORK = (
    r"publish(?:ing)?|deploy(?:ment)?|upload|pypi|label(?:s|l?er)?|notify|comment|changelog|set-?up|changes"
)
_OTHER_WORD = re.compile(rf"(?<![a-z])(?:{_CHECKING}|{_OTHER_WORK})(?![a-z])", re.IGNORECASE)
_CHECKING_WORD = re.compile(_CHECKING, re.IGNORECASE)
_TEST_PYPI = re.compile(r"test[-_. ]?pypi", re.IGNORECASE)
# "Lint and test" and "lint-test" name two tasks. "Lint tests" names one.
_BETWEEN_TASKS = re.compile(r"(?<![a-z])and(?![a-z])|[&+,/]|(?<=lint)[-_](?=test)", re.IGNORECASE)


class Check(NamedTuple):
    name: str
    state: State
    workflow: str | None = None

    @property
    def label(self) -> str:
        return f"{self.workflow} / {self.name}" if self.workflow else self.name


def counts_as_tests(check: Check, patterns: Sequence[str] | None) -> bool:
    """`patterns` is the setting `test_checks`."""
    if check.name.lower() == OWN_CHECK:
        return False
    if patterns is None:
        return _is_named_as_tests(check)
    names = [name.lower() for name in (check.name, check.workflow, check.label) if name]
    # Matrix jobs have brackets in their names, which a glob would read as a class.
    globs = [pattern.lower().replace("[", "[[]") for pattern in patterns]
    return any(fnmatchcase(name, glob) for name in names for glob in globs)


def _is_named_as_tests(check: Check) -> bool:
    """Go by the nearest name that says what the job does: its own, its caller's, then its workflow's."""
    matrix = check.name.partition(" (")[2]
    if any(_CHECKING_WORD.fullmatch(value) for value in matrix.removesuffix(")").split(", ")):
        return False
    for name in (*reversed(check.name.split(" / ")), check.workflow or ""):
        runs_tests = _says_tests(name)
        if runs_tests is not None:
            return runs_tests
    return False


def _says_tests(name: str) -> bool | None:
    """Whether a name is that of tests or of other work. None if it tells neither, as `build` or `3.12`."""
    name = _TEST_PYPI.sub("PyPI", name)
    for task in _BETWEEN_TASKS.split(name):
        test = _TEST_WORD.search(task)
        # In "Publish test results", the first word is the work.
        if test and not _OTHER_WORD.search(task, endpos=test.start()):
            return True
    return False if _OTHER_WORD.search(name) else None


def judge_checks(checks: Sequence[Check], patterns: Sequence[str] | None) -> TestOutcome:
    used = sorted((check for check in checks if counts_as_tests(check, patterns)), key=lambda c: c.label)
    if not used:
        reason = "no check on GitHub counts as tests; name yours in the setting `test_checks`"
        return TestOutcome(status="unconfirmed", reason=reason)

    def having(state: State) -> list[Check]:
        return [check for check in used if check.state == state]

    source = f"GitHub's {_named(used, 10)}"
    if failed := having("failed"):
        failures = tuple(TestFailure(test=check.label, message="") for check in failed)
        return TestOutcome(status="failed", reason=_named(failed), failures=failures, source=source)
    if running := having("running"):
        return TestOutcome(status="unconfirmed", reason=f"{_named(running)} still running", source=source)
    if cancelled := having("cancelled"):
        return TestOutcome(status="unconfirmed", reason=f"{_named(cancelled)} cancelled", source=source)
    if not having("passed"):
        return TestOutcome(status="unconfirmed", reason=f"{_named(used)} skipped", source=source)
    # A job that counts by its workflow alone may only have built what the skipped tests needed.
    by_own_name = [check for check in used if _says_tests(check.name)]
    if patterns is None and by_own_name and all(check.state == "skipped" for check in by_own_name):
        return TestOutcome(status="unconfirmed", reason=f"{_named(by_own_name)} skipped", source=source)
    return TestOutcome(status="passed", source=source)


def _named(checks: Sequence[Check], limit: int = 3) -> str:
    names = listing([code(check.label, 80) for check in checks], limit)
    return f"{'check' if len(checks) == 1 else 'checks'} {names}"
