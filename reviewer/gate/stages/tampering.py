"""`test-run-tampered`: a run whose results are not those of the tests."""

from collections.abc import Sequence

from msgspec.structs import replace

from reviewer.findings.incomplete import TAMPERED
from reviewer.gate.run import GateRun
from reviewer.gate.signs import Sign, signs_of_tampering
from reviewer.gate.stage import Stage
from reviewer.model.hit import WHOLE_CHANGE, Hit


def report_tampering(signs: Sequence[Sign], run: GateRun) -> None:
    """Report each sign, and take back a pass."""
    if not signs:
        return
    run.is_tampered = True
    if run.outcome.status == "passed":
        run.outcome = replace(run.outcome, status="unconfirmed", reason=TAMPERED)
    for sign in signs:
        path, line = _place_of(sign, run)
        hit = Hit(
            check="test-run-tampered",
            severity="high",
            path=path,
            line=line,
            title=sign.title,
            message=sign.message,
            question=sign.question,
            subject=sign.subject,
            group=WHOLE_CHANGE,
            # No tick should hide it on a later push.
            key=(sign.title, run.change.head_commit),
        )
        run.hits.append(hit)


def _place_of(sign: Sign, run: GateRun) -> tuple[str, int | None]:
    """Point at the changed file that is likeliest to be the cause."""
    suspects = run.suite_change.steering_files
    if suspects:
        return suspects[0].path, None
    if sign.path:
        return sign.path, sign.line
    return run.change.files[0].path if run.change.files else ".", None


STAGE = Stage(
    what="looking for tampering with the test run",
    applies=lambda run: True,
    run=lambda run: report_tampering(signs_of_tampering(run.record), run),
)
