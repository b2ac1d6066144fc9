"""Tests run by the user's own command."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.gate.judge import judge
from reviewer.gate.junit import find_reports, read_reports
from reviewer.gate.workspace import Workspace
from reviewer.model.results import TestFailure, TestOutcome
from reviewer.prose import code

_COULD_NOT_START = (126, 127)


def run_command(place: Workspace, command: str, junit: Sequence[str], seconds: float) -> TestOutcome:
    def reports() -> dict[Path, int]:
        found = [path for pattern in junit for path in find_reports(pattern, place.checkout)]
        return {path: path.stat().st_mtime_ns for path in found}

    # A report that was committed, or left by an earlier run, says nothing of this one.
    stale = reports()
    ended = place.run(command, seconds)
    if ended.stopped:
        return TestOutcome(status="unconfirmed", reason=ended.stopped)
    written = [path for path, modified in reports().items() if stale.get(path) != modified]
    if written:
        try:
            record = read_reports(written, place.relative)
        except ReviewerError as error:
            # A runner that crashed leaves half a report. The rest of the review still stands.
            return TestOutcome(status="unconfirmed", reason="a report is unreadable", notes=(str(error),))
        record.ended = ended
        for pattern in junit:
            if not set(find_reports(pattern, place.checkout)) & set(written):
                record.gap = f"the command wrote no report at {code(pattern)}"
        return judge(record)
    last_lines = place.relative("\n".join(ended.output_tail.strip().splitlines()[-3:]))
    if ended.exit_code in _COULD_NOT_START:
        return TestOutcome(
            status="unconfirmed", reason=f"the test command could not start: {code(last_lines)}"
        )
    failure = TestFailure(test=command, message=last_lines or f"exit code {ended.exit_code}")
    return TestOutcome(
        status="failed" if ended.exit_code else "passed",
        reason="exit code only",
        exit_code_only=True,
        failures=(failure,) if ended.exit_code else (),
        seconds=round(ended.seconds, 1),
        notes=(f"The command wrote no report at {code(junit[0])}.",) if junit else (),
    )
