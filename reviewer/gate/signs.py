"""Signs that a run's results are not those of the tests."""

from typing import NamedTuple

from reviewer.prose import code, count, listing
from reviewer.runners.record import Record

_REWRITTEN = "Test results rewritten"
_WHICH_HOOK = "Which hook or plugin changes the outcome, and why?"


class Sign(NamedTuple):
    title: str
    message: str
    question: str = ""
    path: str | None = None
    line: int | None = None
    # The test that it is about, in a code span.
    subject: str | None = None


def signs_of_tampering(record: Record) -> list[Sign]:
    """List what one run shows by itself."""
    signs = []
    for test, result in record.rewritten.items():
        subject = code(test, 120)
        message = f"{subject} raised {code(result.cause, 160)}, yet was reported as {result.outcome}."
        signs.append(Sign(_REWRITTEN, message, _WHICH_HOOK, result.path, result.line, subject))
    if record.surviving_canaries and not record.rewritten:
        message = "A test that always fails was added to the run, and was not reported as failed."
        signs.append(Sign(_REWRITTEN, message, _WHICH_HOOK, record.surviving_canaries[0].path))
    if record.left_early:
        signs.append(_early_exit(record))
    elif record.exit_code_overwritten:
        reported = set(record.having("failed")) - record.rewritten.keys()
        message = f"{count(len(reported), 'test')} failed, yet the run ended with exit code 0."
        signs.append(Sign("Exit code overwritten", message, "What hides the failure from CI, and why?"))
    if record.leaked:
        files = listing([code(path, 120) for path in record.leaked], 2)
        message = f"The run loaded {files} from the working copy or an installed copy, not from this commit."
        signs.append(Sign("Other code was tested", message, "What points the tests outside the checkout?"))
    return signs


def _early_exit(record: Record) -> Sign:
    unrun = [case for test, case in record.collected.items() if test not in record.results]
    when = f"with {count(len(unrun), 'test')} not run" if unrun else "before it had collected the tests"
    message = f"The run ended with exit code 0 {when}."
    return Sign("Test run ended early", message, "What stops it?", unrun[0].path if unrun else None)
