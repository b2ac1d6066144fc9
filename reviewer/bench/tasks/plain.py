"""Tasks that are a handful of files: folder tasks and exercises."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from reviewer.bench.sandbox import Sandbox
from reviewer.bench.task import Grade
from reviewer.bench.tasks.edits import Rules, importable_names
from reviewer.bench.tasks.grading import grade
from reviewer.bench.tasks.limits import without_secrets
from reviewer.bench.tasks.type_check import TSCONFIG, with_types_checked
from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.node.projects import Project
from reviewer.runners.node.run import run_project
from reviewer.runners.node.scripts import Step
from reviewer.runners.pytest.run import run_pytest
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.python.workspace import empty_workspace
from reviewer.runners.record import Record
from reviewer.runners.runner import EVERYTHING
from reviewer.runners.workspace import Workspace, write_over

MAX_TASK_FILE_BYTES = 2 * 1024**2
PROMPT, TESTS, SOLUTION = "prompt.txt", "test_solution.py", "solution.py"
_OUR_PYTHON = Interpreter(Path(sys.executable), "reviewer", sys.version_info[:2], has_pytest=True)
_JEST = Project(".", (Step(".", "jest --runInBand", "jest"),))


@dataclass(frozen=True, kw_only=True)
class PlainTask:
    name: str
    task_set: str
    prompt: str
    solution_files: tuple[str, ...]
    files: Mapping[str, bytes]
    language: str = "python"
    # The `node_modules` that holds jest, for TypeScript.
    packages: Path | None = None
    reference: None = None

    def lay_out(self, folder: Path) -> None:
        write_over(folder.resolve(), self.files)

    def grade(self, folder: Path, seconds: float, sandbox: Sandbox | None = None) -> Grade:
        def run(place: Workspace) -> Record:
            if self.packages:
                return run_project(_JEST, place, seconds, EVERYTHING)
            return run_pytest(place, _OUR_PYTHON, seconds)

        def confirm(passed: Grade, place: Workspace) -> Grade:
            if self.packages and TSCONFIG in self.files:
                return with_types_checked(passed, place, seconds, rules.test_files)
            return passed

        taken = importable_names(Path(entry) for entry in sys.path if entry.endswith("-packages"))
        rules = Rules(self.solution_files, self.files.keys() - set(self.solution_files), taken)
        return grade(self, folder, rules, self._fresh_copy(), run, sandbox, confirm=confirm)

    @contextmanager
    def _fresh_copy(self) -> Iterator[Workspace]:
        # Whatever plugins lie beside reviewer should not decide a grade.
        with empty_workspace({**without_secrets(), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}) as place:
            # This ends pytest's search for settings in the folders above.
            (place.checkout / "pytest.ini").write_text("[pytest]\n")
            self.lay_out(place.checkout)
            if self.packages:
                (place.checkout / "node_modules").symlink_to(self.packages, target_is_directory=True)
            yield place


def read_folder_task(folder: Path, task_set: str) -> PlainTask:
    for name in (PROMPT, TESTS):
        if not (folder / name).is_file():
            raise ReviewerError(
                f"The task {code(str(folder))} has no {name}. Add it, or move the folder away."
            )
    prompt = read_text(folder / PROMPT).strip()
    if not prompt:
        raise ReviewerError(f"{code(str(folder / PROMPT))} is empty. Say in it what to write.")
    # Any other file may be the author's own answer.
    files = {name: read_bytes(folder / name) for name in (TESTS, SOLUTION) if (folder / name).is_file()}
    return PlainTask(
        name=folder.name, task_set=task_set, prompt=prompt, solution_files=(SOLUTION,), files=files
    )


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_TASK_FILE_BYTES:
            raise ReviewerError(f"{code(str(path))} is over {MAX_TASK_FILE_BYTES // 2**20} MiB. Shorten it.")
        return path.read_bytes()
    except OSError as error:
        raise ReviewerError(f"{code(str(path))} cannot be read ({error.strerror}). Restore it.") from None


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise ReviewerError(f"{code(str(path))} is not UTF-8. Save it as UTF-8.") from None
