"""A task made from a commit: the code before it, and the tests that it brought."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from reviewer.bench.attempts import Units
from reviewer.bench.sandbox import Sandbox
from reviewer.bench.task import Grade
from reviewer.bench.tasks.edits import Rules, importable_names
from reviewer.bench.tasks.grading import grade
from reviewer.bench.tasks.limits import without_secrets
from reviewer.bench.tasks.plain import PROMPT, read_text
from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.git.checkout import check_out
from reviewer.git.repository import Repository
from reviewer.measurement.changes import read_change
from reviewer.prose import code, visible
from reviewer.runners.environment import for_tests
from reviewer.runners.pytest.run import run_pytest
from reviewer.runners.python.interpreter import Interpreter, interpreter_for
from reviewer.runners.python.project import project_of
from reviewer.runners.python.workspace import python_workspace
from reviewer.runners.runner import Selection
from reviewer.runners.workspace import Workspace, write_over

FORMAT_VERSION = 1
DESCRIPTION = "task.json"


class _Versioned(msgspec.Struct, frozen=True):
    format_version: int


class Description(_Versioned, frozen=True, kw_only=True):
    task_set: str
    repository: str
    base_commit: str
    commit: str
    # As given to `--python`.
    python: str | None
    solution_files: tuple[str, ...]
    # Tests, their data and pytest's settings: taken from `commit`, and never from the solver.
    test_files: tuple[str, ...]
    # Each test that must pass, with its file.
    tests: dict[str, str]
    reference: Units | None


@dataclass(frozen=True)
class MinedTask:
    name: str
    prompt: str
    description: Description
    change: Change
    interpreter: Interpreter
    language: str = "python"

    @property
    def task_set(self) -> str:
        return self.description.task_set

    @property
    def solution_files(self) -> tuple[str, ...]:
        return self.description.solution_files

    @property
    def reference(self) -> Units | None:
        return self.description.reference

    def lay_out(self, folder: Path) -> None:
        check_out(self.change.repository, self.change.base_commit, folder)
        # It leads to every later commit.
        shutil.rmtree(folder / ".git")
        write_over(
            folder.resolve(), {path: self.change.head.read(path) for path in self.description.test_files}
        )

    def grade(self, folder: Path, seconds: float, sandbox: Sandbox | None = None) -> Grade:
        tests, test_files = self.description.tests, self.description.test_files
        selection = Selection(dict.fromkeys(tests.values()), list(tests), with_canaries=True)
        return grade(
            self,
            folder,
            Rules(self.solution_files, test_files, importable_names(self.interpreter.sites)),
            with_new_tests(self.change, self.change.base_commit, test_files, self.interpreter),
            lambda place: run_pytest(place, self.interpreter, seconds, selection),
            sandbox,
            required=tests,
        )


@contextmanager
def with_new_tests(
    change: Change, commit: str, test_files: tuple[str, ...], interpreter: Interpreter
) -> Iterator[Workspace]:
    project = project_of(change)
    with python_workspace(change.repository, commit, interpreter, without_secrets(), project) as place:
        write_over(place.checkout, {path: change.head.read(path) for path in test_files})
        yield place


def project_python(change: Change, asked: str | None) -> Interpreter:
    found = interpreter_for(change, project_of(change), asked, for_tests(os.environ))
    if found is None or not found.has_pytest:
        raise ReviewerError(
            f"{code(str(found.path)) + ' has no pytest' if found else 'No Python was found'}. "
            "Give --python the interpreter that runs the project's tests."
        )
    return found


def read_mined_task(folder: Path, python: str | None) -> MinedTask:
    description = read_description(folder / DESCRIPTION)
    change = read_change(_repository_of(description, folder), description.base_commit, description.commit)
    interpreter = project_python(change, python or description.python)
    return MinedTask(folder.name, read_text(folder / PROMPT).strip(), description, change, interpreter)


def read_description(path: Path) -> Description:
    text = read_text(path)
    try:
        if msgspec.json.decode(text, type=_Versioned).format_version > FORMAT_VERSION:
            raise ReviewerError(f"{code(str(path))} was written by a newer reviewer. Upgrade this one.")
        return msgspec.json.decode(text, type=Description)
    except msgspec.DecodeError as error:
        raise ReviewerError(
            f"{code(str(path))} is no mined task ({visible(str(error))}). "
            "Remove its folder, and run `reviewer bench mine` again."
        ) from None


def _repository_of(description: Description, folder: Path) -> Repository:
    for path in (description.repository, folder, "."):
        with suppress(ReviewerError):
            repository = Repository.open(path)
            if repository.find_commit(description.commit) and repository.find_commit(description.base_commit):
                return repository
    raise ReviewerError(
        f"The task {code(folder.name)} needs a commit that is not in {code(description.repository)}. "
        "Run this inside a full clone of that repository."
    )
