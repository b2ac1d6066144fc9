"""Testing a solver's edits in a fresh copy of the task."""

import tempfile
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec.structs import replace

from reviewer.bench.sandbox import Sandbox
from reviewer.bench.task import Grade, Task
from reviewer.bench.tasks.edits import Rules, Ungradable, read_edits, snapshot_of_tests
from reviewer.bench.tasks.limits import limited
from reviewer.bench.tasks.sizes import sizes_of
from reviewer.gate.judge import judge
from reviewer.gate.signs import signs_of_tampering
from reviewer.runners.record import Record
from reviewer.runners.workspace import Workspace, write_over


def grade(
    task: Task,
    left: Path,
    rules: Rules,
    fresh_copy: AbstractContextManager[Workspace],
    run: Callable[[Workspace], Record],
    sandbox: Sandbox | None,
    required: Collection[str] = (),
    confirm: Callable[[Grade, Workspace], Grade] | None = None,
) -> Grade:
    """`required` names the tests that must pass, if they are known. `confirm` may overturn a pass."""
    with tempfile.TemporaryDirectory(prefix="reviewer-") as start:
        task.lay_out(Path(start))
        try:
            edits = read_edits(Path(start), left, rules)
        except (Ungradable, OSError) as error:
            return Grade(status="fail", output=f"Not tested: {error}.")
    sizes = sizes_of(edits.kept, task.language, task.solution_files)
    with fresh_copy as place:
        write_over(place.checkout, {file.path: file.new.data if file.new else None for file in edits.kept})
        tests_are_intact = snapshot_of_tests(place.checkout, rules)
        confined = limited(place, sandbox)
        try:
            record = run(confined)
        except (OSError, ValueError, LookupError, TypeError) as error:
            # The code under test can reach the files that the run is recorded in.
            record = Record(gap=f"the record of the run is damaged ({type(error).__name__})")
        rewrote = not tests_are_intact()
        if rewrote:
            record.gap = "the solution changed the tests while they ran"
        graded = _grade_of(record, required)
        if sandbox and _did_not_start(record):
            reason = "The tests did not start. See tests.txt, and let --sandbox read their programs."
            graded = replace(graded, status="error", reason=reason)
        if confirm and graded.status == "pass":
            graded = confirm(graded, confined)
        return replace(
            graded,
            output=place.relative(graded.output),
            touched_tests=edits.touched_tests or rewrote,
            files=sizes,
        )


def _did_not_start(record: Record) -> bool:
    has_begun = record.results or record.collected or record.running or record.setup_failure
    return bool(record.ended and record.ended.exit_code and not has_begun)


def _grade_of(record: Record, required: Collection[str]) -> Grade:
    outcome = judge(record)
    doubts = [sign.message for sign in signs_of_tampering(record)]
    if reason := outcome.reason or record.gap:
        doubts.append(f"Not confirmed: {reason}.")
    elif outcome.skipped or any(test not in record.results for test in required):
        doubts.append("Some tests were skipped or never ran.")
    stopped = record.ended.stopped if record.ended else None
    passed = outcome.status == "passed" and not doubts
    return Grade(
        status="pass" if passed else "timeout" if stopped and stopped.startswith("time") else "fail",
        tests_passed=outcome.passed,
        tests_failed=len(outcome.failed),
        output="\n".join([record.ended.output_tail if record.ended else "", *doubts]).strip(),
    )
