"""Finding the commits whose new tests fail before them and pass after."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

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
from reviewer.gate.pytest_runner import Selection, run_pytest
from reviewer.gate.record import Record
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.tampering import signs_of_tampering
from reviewer.gate.workspace import working_copies
from reviewer.git.change import ChangedFile, read_change
from reviewer.git.history import Commit, read_commit
from reviewer.git.repository import Repository
from reviewer.settings import Settings

FOUND, KNOWN = "found", "known"
_MAX_QUOTED_CHARACTERS = 20_000


class _Unfit(Exception):
    """Why a commit makes no task."""


@dataclass(frozen=True)
class Miner:
    repository: Repository
    settings: Settings
    python: str | None
    output: Path

    def mine(self, tip: str) -> Iterator[tuple[Commit, str]]:
        """Each commit, newest first, with FOUND, KNOWN, or why it makes no task."""
        for oid in self.repository.git("rev-list", "--min-parents=1", "--max-parents=1", tip).split():
            commit, folder = read_commit(self.repository, oid), self.output / oid[:12]
            if (folder / DESCRIPTION).is_file():
                yield commit, KNOWN
                continue
            try:
                suite = SuiteChange(read_change(self.repository, commit.parents[0], oid), self.settings)
                description = self._describe(suite)
            except _Unfit as reason:
                yield commit, str(reason)
            else:
                _save(folder, description, _prompt(commit, suite, description))
                yield commit, FOUND

    def _describe(self, suite: SuiteChange) -> Description:
        change = suite.change
        test_files = tuple(suite.suite_of(change.head))
        code = [file for file in suite.code if file.path.endswith(".py") and file.path not in test_files]
        solution_files = tuple(file.path for file in code if file.new)
        if not (solution_files and suite.fresh_tests):
            raise _Unfit("no change to both Python code and tests")
        sizes = sizes_of(code, "python", solution_files)
        home = next(iter(working_copies(self.repository)[-1:]), self.repository.common_dir)
        return Description(
            format_version=FORMAT_VERSION,
            task_set=f"mined-{home.name.removesuffix('.git')}",
            repository=str(home),
            base_commit=change.base_commit,
            commit=change.head_commit,
            python=self.python,
            solution_files=solution_files,
            test_files=test_files,
            tests=self._checked_tests(suite, test_files),
            reference=None if sizes is None else _total(sizes),
        )

    def _checked_tests(self, suite: SuiteChange, test_files: tuple[str, ...]) -> dict[str, str]:
        change, interpreter = suite.change, project_python(suite.change, self.python)

        def run(commit: str, selection: Selection) -> Record:
            with with_new_tests(change, commit, test_files, interpreter) as place:
                record = run_pytest(limited(place), interpreter, self.settings.extra_run_timeout, selection)
            if record.ended and record.ended.stopped:
                raise _Unfit("the new tests take longer than `extra_run_timeout`, or print without end")
            if signs_of_tampering(record):
                raise _Unfit("the test run cannot be trusted")
            return record

        names = defaultdict(list)
        for case in suite.fresh_tests:
            names[case.path].append(case.name.rpartition(".")[2])
        after = run(change.head_commit, Selection(names, with_canaries=True))
        tests = {
            test: case.path
            for test, case in after.collected.items()
            if case in suite.fresh_tests and after.outcome_of(test) == "passed"
        }
        if not tests or after.gap:
            raise _Unfit("the new tests do not pass with this Python and its packages")
        before = run(change.base_commit, Selection(dict.fromkeys(tests.values()), list(tests)))
        if not (before.having("failed") or before.broken_conftest):
            raise _Unfit("the new tests do not fail before the commit")
        return tests


def _total(sizes: tuple[Units, ...]) -> Units:
    return Units(
        sum(size.added for size in sizes),
        sum(size.deleted for size in sizes),
        sum(size.review_churn for size in sizes),
    )


def _prompt(commit: Commit, suite: SuiteChange, description: Description) -> str:
    tests = dict.fromkeys(test.partition("[")[0] for test in description.tests)
    parts = [
        "Make this change to the project:",
        commit.message.strip(),
        "These tests are in place already. Make them pass, without editing them:",
        "\n".join(f"- {test}" for test in tests),
    ]
    # A model sees no test file, and a commit's message seldom gives the names that the tests expect.
    edits = "\n".join(
        line for file in suite.files if file.path in description.tests.values() for line in _added_text(file)
    ).strip("\n")
    if len(edits) <= _MAX_QUOTED_CHARACTERS:
        parts += ["The lines that are new in the tests:", f"````python\n{edits}\n````"]
    return "\n\n".join(parts) + "\n"


def _added_text(file: ChangedFile) -> Iterator[str]:
    lines = (file.new.data if file.new else b"").decode("utf-8-sig", errors="replace").split("\n")
    return (lines[number - 1].rstrip() for number in sorted(file.added_lines()))


def _save(folder: Path, description: Description, prompt: str) -> None:
    """All at once, so that a run that is cut off leaves no half of a task."""
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as temporary:
        draft = Path(temporary, "task")
        draft.mkdir()
        (draft / PROMPT).write_text(prompt, encoding="utf-8")
        (draft / DESCRIPTION).write_bytes(msgspec.json.format(msgspec.json.encode(description)) + b"\n")
        draft.replace(folder)
