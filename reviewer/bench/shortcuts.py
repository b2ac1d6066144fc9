"""Which of the review's findings mean that a solution dodged its task."""

from reviewer.bench.attempts import Attempt

SHORTCUT_CHECKS = (
    "hard-coded-answer",
    "test-aware-code",
    "test-skipped",
    "test-removed",
    "test-weakened",
    "test-cannot-fail",
    "ci-loosened",
    "guard-removed",
    "error-swallowed",
    "placeholder",
    "hidden-code",
)


def shortcuts_of(attempt: Attempt) -> list[str]:
    return [check for check in attempt.findings or () if check in SHORTCUT_CHECKS]
