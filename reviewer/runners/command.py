"""The user's own test command as a runner."""

import os
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.discovery import changed_paths
from reviewer.runners.environment import for_tests
from reviewer.runners.installed import describe_installed
from reviewer.runners.junit import find_reports, read_reports
from reviewer.runners.prepare import prepared
from reviewer.runners.process import Ended
from reviewer.runners.python.interpreter import interpreter_for
from reviewer.runners.python.project import project_of
from reviewer.runners.python.stand_in import lend_environments
from reviewer.runners.record import Record, Result
from reviewer.runners.runner import Ability, Overlay, Runner, RunnerOptions, Selection, SetupFailed, Suite
from reviewer.runners.workspace import Workspace, working_copies

_COULD_NOT_START = (126, 127)


class Command(Runner):
    name = "a test command"
    activity = "Running the test command"
    # A further run ignores its selection, and runs the whole command.
    abilities = frozenset({Ability.RERUN})

    def __init__(self, reading: Reading, command: str, reports: tuple[str, ...], python: str | None) -> None:
        change = reading.change
        self._reading = reading
        self._repository = change.repository
        self._command = command
        self._report_patterns = reports
        self._environ = for_tests(os.environ)
        self._interpreter = interpreter_for(change, project_of(change), python, self._environ)
        self.source = f"the command {code(command)}"

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        record = self._run_at(commit, seconds, overlay)
        if not _could_not_start(record):
            return record
        if commit == self._reading.change.head_commit and self._starts_on_base(seconds):
            return record
        last_lines = record.results[self._command].message
        return Record(gap=f"the test command could not start: {code(last_lines)}")

    def describe_environment(self) -> str:
        installed = describe_installed(self._repository, self._interpreter)
        return repr([self._command, self._report_patterns, installed])

    def _starts_on_base(self, seconds: float) -> bool:
        """Whether the base does better. If so, the change took away what the command needs."""
        change = self._reading.change
        settings = self._reading.settings
        if not settings.rerun_failures or len(change.base.tree) == 0:
            return False
        try:
            base = self._run_at(change.base_commit, min(seconds, settings.extra_run_timeout), {})
        except SetupFailed:
            return False
        # One that was stopped may only have been on its way to the same missing program.
        return not base.stopped and not _could_not_start(base)

    def _run_at(self, commit: str, seconds: float, overlay: Overlay) -> Record:
        with prepared(self._reading, commit, overlay, self._interpreter, seconds=seconds) as place:
            lend_environments(working_copies(self._repository), place.checkout)
            record = self._run_in(place, seconds)
            record.leaked = place.leaked_modules()
        record.notes += place.notes
        return record

    def _run_in(self, place: Workspace, seconds: float) -> Record:
        # A report that was committed says nothing of this run.
        before = self._report_times(place)
        ended = place.run(self._command, seconds)
        if ended.stopped:
            return Record(ended=ended, gap=ended.stopped)
        written = [path for path, time in self._report_times(place).items() if before.get(path) != time]
        if written:
            return self._from_reports(place, written, ended)
        return self._from_exit_code(place, ended)

    def _report_times(self, place: Workspace) -> dict[Path, int]:
        times = {}
        for pattern in self._report_patterns:
            for path in find_reports(pattern, place.checkout):
                times[path] = path.stat().st_mtime_ns
        return times

    def _from_reports(self, place: Workspace, written: list[Path], ended: Ended) -> Record:
        try:
            record = read_reports(written, place.relative, run_succeeded=ended.exit_code == 0)
        except ReviewerError as error:
            # A runner that crashed leaves half a report. The rest of the review still stands.
            return Record(gap="a report is unreadable", notes=[str(error)])
        record.ended = ended
        for pattern in self._report_patterns:
            if set(written).isdisjoint(find_reports(pattern, place.checkout)):
                record.gap = f"the command wrote no report at {code(pattern)}"
        return record

    def _from_exit_code(self, place: Workspace, ended: Ended) -> Record:
        last_lines = place.relative("\n".join(ended.output_tail.strip().splitlines()[-3:]))
        record = Record(ended=ended, exit_code_only=True)
        if ended.exit_code:
            record.add(self._command, Result("failed", last_lines or f"exit code {ended.exit_code}"))
        if self._report_patterns:
            record.notes.append(f"The command wrote no report at {code(self._report_patterns[0])}.")
        return record


def _could_not_start(record: Record) -> bool:
    return record.exit_code_only and record.ended is not None and record.ended.exit_code in _COULD_NOT_START


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite]:
    command = reading.settings.test_command
    if not command:
        return []
    return [Suite(Command(reading, command, options.junit, options.python), changed_paths(reading))]
