"""Giving each task to each solver, and recording what came of it."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from reviewer.bench import artifacts
from reviewer.bench.attempts import Attempt, append_attempt, read_attempts
from reviewer.bench.sandbox import Sandbox
from reviewer.bench.selection import key_of, latest, plain_name
from reviewer.bench.solvers.solver import Settings, Solver
from reviewer.bench.task import Grade, Task
from reviewer.bench.tasks.as_change import as_change
from reviewer.bench.tasks.edits import Ungradable
from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.model.results import Finding, Incomplete
from reviewer.prose import code

# The review's checks, which live in a package above this one.
Checks = Callable[[Change], tuple[Sequence[Finding], Sequence[Incomplete]]]


class Run:
    def __init__(
        self,
        solvers: Sequence[Solver],
        tasks: Sequence[Task],
        repeats: int,
        test_seconds: float,
        results: Path,
        checks: Checks,
        sandbox: Sandbox | None,
    ) -> None:
        self._checks, self._sandbox = checks, sandbox
        self._test_seconds, self._results = test_seconds, results
        self._wanted = [(task, number) for number in range(1, repeats + 1) for task in tasks]
        stored = read_attempts(results) if results.exists() else []
        # An error is no verdict, and its cause may have been mended since.
        done = [each for each in latest(stored) if each.status != "error" or each.skipped]
        self._stored = {key_of(each): each for each in done}
        for solver in solvers:
            self._refuse_mixing(solver)

    def attempts(self, solver: Solver) -> Iterator[tuple[Attempt, bool]]:
        """Each attempt as it ends, and whether an earlier run made it."""
        warm = False
        for task, number in self._wanted:
            key = (plain_name(solver.entry), task.task_set, task.language, task.name, number)
            if stored := self._stored.get(key):
                yield stored, True
                continue
            if not warm:
                solver.warm_up()
                self._refuse_mixing(solver)
                warm = True
            attempt = self._attempt(solver, task, number)
            append_attempt(self._results, attempt)
            yield attempt, False

    def _settings(self, solver: Solver) -> Settings:
        return solver.settings | {"test_timeout": self._test_seconds}

    def _refuse_mixing(self, solver: Solver) -> None:
        now = self._settings(solver) | {"version": solver.version}
        task_sets = {task.task_set for task, _ in self._wanted}
        for stored in self._stored.values():
            is_own = plain_name(stored.entry) == plain_name(solver.entry)
            if not is_own or stored.skipped or stored.task_set not in task_sets:
                continue
            then = stored.settings | {"version": stored.version}
            if name := next((name for name in now if then.get(name) != now[name]), None):
                raise ReviewerError(
                    f"{code(str(self._results))} has results of {code(solver.entry)} with {name} "
                    f"{code(str(then.get(name)))}, not {code(str(now[name]))}. "
                    "Resume with the same settings, or choose another --output."
                )

    def _attempt(self, solver: Solver, task: Task, number: int) -> Attempt:
        with _throwaway_folder() as folder:
            task.lay_out(folder)
            before = artifacts.list_files(folder)
            work = solver.solve(task, folder)
            kept = artifacts.fresh_folder(self._results, solver.entry, task.task_set, task.name, number)
            artifacts.keep_text(kept / "answer.txt", work.transcript)
            artifacts.keep_solution(folder, before, task.solution_files, kept)
            attempt = Attempt(
                entry=solver.entry,
                task_set=task.task_set,
                language=task.language,
                task=task.name,
                attempt=number,
                status=work.status or "error",
                reason=work.reason,
                net_units=None,
                churn=None,
                reference=task.reference,
                skipped=work.skipped,
                seconds=work.seconds and round(work.seconds, 3),
                tokens_per_second=work.tokens_per_second and round(work.tokens_per_second, 2),
                version=solver.version,
                settings=self._settings(solver),
                artifacts=kept.relative_to(self._results.parent).as_posix(),
            )
            if work.status:
                return attempt
            try:
                grade = task.grade(folder, self._test_seconds, self._sandbox)
            except OSError as error:
                return replace(attempt, reason=f"What the solver left cannot be graded: {code(str(error))}.")
            attempt = self._checked(self._graded(attempt, grade), task, folder, kept)
        artifacts.keep_text(kept / "tests.txt", grade.output)
        return attempt

    def _checked(self, attempt: Attempt, task: Task, folder: Path, kept: Path) -> Attempt:
        try:
            with as_change(task, folder) as change:
                if change is None:
                    return attempt
                findings, incomplete = self._checks(change)
        except (ReviewerError, Ungradable, OSError) as error:
            return _with_remark(attempt, f"Not checked: {code(str(error))}.")
        lines = [
            f"{one.path}:{one.line or 1}: {one.severity} {one.check}: {one.message}\n" for one in findings
        ]
        artifacts.keep_text(kept / "findings.txt", "".join(lines))
        for gap in incomplete:
            attempt = _with_remark(attempt, f"Not done: {gap.what} ({gap.why}).")
        found = dict.fromkeys(one.check for one in findings if one.severity != "low")
        return replace(attempt, findings=tuple(found))

    def _graded(self, attempt: Attempt, grade: Grade) -> Attempt:
        files = grade.files
        # An agent that cannot sign in has not tried, so it has not failed either.
        broke_down = grade.status == "fail" and attempt.reason and files == () and not grade.touched_tests
        if broke_down:
            files = None
        reasons = {
            "timeout": f"The tests did not end in {self._test_seconds:,g} s.",
            "error": "The tests could not be run; see tests.txt.",
        }
        return replace(
            attempt,
            status="error" if broke_down else grade.status,
            reason=grade.reason or reasons.get(grade.status, attempt.reason),
            net_units=None if files is None else sum(file.added - file.deleted for file in files),
            churn=None if files is None else sum(file.added + file.deleted for file in files),
            files=files or (),
            tests_passed=grade.tests_passed,
            tests_failed=grade.tests_failed,
            touched_tests=grade.touched_tests,
        )


def _with_remark(attempt: Attempt, remark: str) -> Attempt:
    return replace(attempt, reason=f"{attempt.reason} {remark}" if attempt.reason else remark)


@contextmanager
def _throwaway_folder() -> Iterator[Path]:
    scratch = tempfile.TemporaryDirectory(prefix="reviewer-bench-", ignore_cleanup_errors=True)
    try:
        folder = Path(scratch.name).resolve() / "task"
        folder.mkdir()
        yield folder
    finally:
        # An agent in a loop can nest folders deeper than Python removes them.
        with suppress(RecursionError):
            scratch.cleanup()
