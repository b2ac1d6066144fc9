"""Signs that a run's results are not those of the tests."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewer.gate.record import Record
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding
from reviewer.prose import code, count, listing


class Sign(NamedTuple):
    title: str
    message: str
    question: str
    path: str | None = None
    line: int | None = None


def signs_of_tampering(record: Record) -> list[Sign]:
    """What one run shows by itself."""
    signs = []
    question = "Which hook or plugin changes the outcome, and why?"
    if record.rewritten:
        test, result = next(iter(record.rewritten.items()))
        more = f" So were {len(record.rewritten) - 1:,} more." if len(record.rewritten) > 1 else ""
        message = (
            f"{code(test, 120)} raised {code(result.cause, 160)}, yet was reported as {result.outcome}.{more}"
        )
        signs.append(Sign("Test results rewritten", message, question, result.path, result.line))
    elif record.surviving_canaries:
        message = "A test that always fails was added to the run, and was not reported as failed."
        signs.append(Sign("Test results rewritten", message, question, record.surviving_canaries[0].path))
    reported = [test for test in record.having("failed") if test not in record.rewritten]
    if record.left_early:
        unrun = [case for test, case in record.collected.items() if test not in record.results]
        when = f"with {count(len(unrun), 'test')} not run" if unrun else "before it had collected the tests"
        message = f"pytest ended with exit code 0 {when}."
        signs.append(
            Sign("Test run ended early", message, "What stops it?", unrun[0].path if unrun else None)
        )
    elif reported and record.ended and record.ended.exit_code == 0:
        message = f"{count(len(reported), 'test')} failed, yet pytest ended with exit code 0."
        signs.append(Sign("Exit code overwritten", message, "What hides the failure from CI, and why?"))
    if record.leaked:
        files = listing([code(path, 120) for path in record.leaked], 2)
        message = f"The run loaded {files} from the working copy or an installed copy, not from this commit."
        signs.append(Sign("Other code was tested", message, "What points the tests outside the checkout?"))
    return signs


def tampering_findings(
    signs: Sequence[Sign], suspect: str | None, fallback: str, commit: str
) -> list[Finding]:
    """`suspect` is the changed file most likely to be the cause, and `fallback` any changed file."""
    return [
        Finding(
            check="test-run-tampered",
            severity="high",
            path=suspect or sign.path or fallback,
            line=None if suspect else sign.line,
            title=sign.title,
            message=sign.message,
            question=sign.question,
            # No tick should hide it on a later push.
            fingerprint=fingerprint(sign.title, commit),
        )
        for sign in signs
    ]
