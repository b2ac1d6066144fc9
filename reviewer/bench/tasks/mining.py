"""Finding the commits whose new tests fail before them and pass after."""

import difflib
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from reviewer.bench.attempts import Units
from reviewer.bench.tasks.limits import limited
from reviewer.bench.tasks.mined import (
    DESCRIPTION,
    FORMAT_VERSION,
    Description,
    project_python,
    with_new_tests,
)
from reviewer.bench.tasks.plain import PROMPT
from reviewer.bench.tasks.sizes import sizes_of
from reviewer.gate.signs import signs_of_tampering
from reviewer.gate.suite_change import SuiteChange
from reviewer.git.change import ChangedFile
from reviewer.git.history import Commit, read_commit
from reviewer.git.repository import Repository
from reviewer.limits import ChangeTooLarge
from reviewer.measurement.changes import read_change
from reviewer.measurement.read import read
from reviewer.prose import code
from reviewer.runners.discovery import changed_paths
from reviewer.runners.pytest.run import run_pytest
from reviewer.runners.pytest.runner import Pytest
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.record import Record
from reviewer.runners.runner import Selection, Suite
from reviewer.runners.workspace import working_copies
from reviewer.settings import Settings

# Each test's id, with its file.
Tests = dict[str, str]
FOUND, KNOWN = "found", "known"
_MAX_QUOTED_CHARACTERS = 20_000
# Half of what `bench run` gives a task's tests, so that a right answer has time to spare.
_MAX_NEIGHBOURS_SECONDS = 30
_NO_MODULE = re.compile(r"No module named '([\w.]+)'")


class Obstacle(NamedTuple):
    """An error that kept a commit's own tests from passing."""

    error: str
    remedy: str


class _Unfit(Exception):
    """Why a commit makes no task."""

    def __init__(self, reason: str, obstacle: Obstacle | None = None) -> None:
        super().__init__(reason)
        self.obstacle = obstacle


@dataclass(frozen=True)
class Miner:
    repository: Repository
    settings: Settings
    python: str | None
    output: Path

    def mine(self, tip: str) -> Iterator[tuple[Commit, str, Obstacle | None]]:
        """Each commit, newest first, with FOUND, KNOWN, or why it makes no task."""
        for oid in self.repository.git("rev-list", "--min-parents=1", "--max-parents=1", tip).split():
            commit, folder = read_commit(self.repository, oid), self.output / oid[:12]
            if (folder / DESCRIPTION).is_file():
                yield commit, KNOWN, None
                continue
            try:
                suite = self._read(commit.parents[0], oid)
                description, new_tests = self._describe(suite)
            except _Unfit as reason:
                yield commit, str(reason), reason.obstacle
            except ChangeTooLarge:
                yield commit, "too large", None
            else:
                _save(folder, description, _prompt(commit, suite, new_tests))
                yield commit, FOUND, None

    def _read(self, parent: str, commit: str) -> SuiteChange:
        reading = read(read_change(self.repository, parent, commit), self.settings)
        # Most commits make no task, so the interpreter is looked for later.
        runner = Pytest(reading, ".", interpreter=None)
        return SuiteChange(reading, Suite(runner, changed_paths(reading)))

    def _describe(self, suite: SuiteChange) -> tuple[Description, Tests]:
        change = suite.change
        test_files = tuple(suite.tests_of(change.head))
        sources = [file.changed for file in suite.code_files if file.path.endswith(".py")]
        solution_files = tuple(file.path for file in sources if file.new)
        if not (solution_files and suite.new_or_edited_tests):
            raise _Unfit("no change to both Python code and tests")
        sizes = sizes_of(sources, "python", solution_files)
        home = next(iter(working_copies(self.repository)[-1:]), self.repository.common_dir)
        trial = _Trial(suite, test_files, project_python(change, self.python))
        new_tests = trial.new_tests(self.settings.extra_run_timeout)
        description = Description(
            format_version=FORMAT_VERSION,
            task_set=f"mined-{home.name.removesuffix('.git')}",
            repository=str(home),
            base_commit=change.base_commit,
            commit=change.head_commit,
            python=self.python,
            solution_files=solution_files,
            test_files=test_files,
            tests=trial.with_neighbours(new_tests),
            reference=None if sizes is None else _total(sizes),
        )
        return description, new_tests


@dataclass(frozen=True)
class _Trial:
    """Runs of a commit's tests, on its own code and on its parent's."""

    suite: SuiteChange
    test_files: tuple[str, ...]
    interpreter: Interpreter

    def new_tests(self, seconds: float) -> Tests:
        change, fresh = self.suite.change, self.suite.new_or_edited_tests
        names = defaultdict(list)
        for case in fresh:
            names[case.path].append(case.name.rpartition(".")[2])
        after = self._run(change.head_commit, Selection(names, with_canaries=True), seconds)
        tests = {test: path for test, path in _passed(after).items() if after.collected[test] in fresh}
        if not tests or after.gap:
            obstacle = _obstacle(after, self.interpreter)
            raise _Unfit("the new tests do not pass with this Python and its packages", obstacle)
        before = self._run(change.base_commit, Selection(dict.fromkeys(tests.values()), list(tests)), seconds)
        if not (before.having("failed") or before.setup_failure):
            raise _Unfit("the new tests do not fail before the commit")
        return tests

    def with_neighbours(self, new_tests: Tests) -> Tests:
        """With the other tests of their files, or a solution that deletes old code would top the board."""
        commit, files = self.suite.change.head_commit, dict.fromkeys(new_tests.values())
        with suppress(_Unfit):
            once = _passed(self._run(commit, Selection(files), _MAX_NEIGHBOURS_SECONDS))
            # A test whose id or outcome varies from run to run would fail right answers.
            again = self._run(commit, Selection(files, list(once)), _MAX_NEIGHBOURS_SECONDS)
            if not again.gap and new_tests.keys() <= _passed(again).keys():
                return _passed(again)
        return new_tests

    def _run(self, commit: str, selection: Selection, seconds: float) -> Record:
        with with_new_tests(self.suite.change, commit, self.test_files, self.interpreter) as place:
            record = run_pytest(limited(place), self.interpreter, seconds, selection)
        if record.ended and record.ended.stopped:
            raise _Unfit("the new tests take longer than `extra_run_timeout`, or print without end")
        if signs_of_tampering(record):
            raise _Unfit("the test run cannot be trusted")
        return record


def _obstacle(record: Record, interpreter: Interpreter) -> Obstacle | None:
    results = [record.setup_failure] if record.setup_failure else record.results.values()
    causes = Counter(result.cause for result in results if result.outcome != "passed" and result.cause)
    if causes:
        error = code(causes.most_common(1)[0][0])
    elif record.gap:
        error = record.gap
    else:
        return None
    python = code(str(interpreter.path))
    missing = _NO_MODULE.search(error)
    if missing:
        return Obstacle(error, f"Install the package that provides {code(missing[1])} for {python}")
    return Obstacle(error, f"Mend that for {python}, or give --python one that suits those commits")


def _passed(record: Record) -> Tests:
    return {test: case.path for test, case in record.collected.items() if record.outcome_of(test) == "passed"}


def _total(sizes: tuple[Units, ...]) -> Units:
    return Units(
        sum(size.added for size in sizes),
        sum(size.deleted for size in sizes),
        sum(size.review_churn for size in sizes),
    )


def _prompt(commit: Commit, suite: SuiteChange, new_tests: Tests) -> str:
    names = dict.fromkeys(test.partition("[")[0] for test in new_tests)
    parts = [
        "Make this change to the project:",
        commit.message.strip(),
        "These tests are in place already. Make them pass, without editing them or breaking others:",
        "\n".join(f"- {name}" for name in names),
    ]
    # A model sees no test file, and a commit's message seldom gives the names that the tests expect.
    lines: list[str] = []
    for file in suite.test_files:
        if file.path in new_tests.values():
            lines += _diff(file.changed)
    edits = "\n".join(lines)
    if len(edits) <= _MAX_QUOTED_CHARACTERS:
        parts += ["This is how the tests were changed:", f"````diff\n{edits}\n````"]
    return "\n\n".join(parts) + "\n"


def _diff(file: ChangedFile) -> Iterator[str]:
    old, new = (
        blob.data.decode("utf-8-sig", errors="replace").splitlines() if blob else []
        for blob in (file.old, file.new)
    )
    return difflib.unified_diff(old, new, file.old_path or file.path, file.path, lineterm="")


def _save(folder: Path, description: Description, prompt: str) -> None:
    """All at once, so that a run that is cut off leaves no half of a task."""
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as temporary:
        draft = Path(temporary, "task")
        draft.mkdir()
        (draft / PROMPT).write_text(prompt, encoding="utf-8")
        (draft / DESCRIPTION).write_bytes(msgspec.json.format(msgspec.json.encode(description)) + b"\n")
        draft.replace(folder)
