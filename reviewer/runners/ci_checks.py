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
        return _TEST_WORD.search(check.label) is not None
    names = [name.lower() for name in (check.name, check.workflow, check.label) if name]
    # Matrix jobs have brackets in their names, which a glob would read as a class.
    globs = [pattern.lower().replace("[", "[[]") for pattern in patterns]
    return any(fnmatchcase(name, glob) for name in names for glob in globs)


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
    return TestOutcome(status="passed", source=source)


def _named(checks: Sequence[Check], limit: int = 3) -> str:
    names = listing([code(check.label, 80) for check in checks], limit)
    return f"{'check' if len(checks) == 1 else 'checks'} {names}"
