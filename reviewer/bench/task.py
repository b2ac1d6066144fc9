"""What every kind of task offers to a solver and to the grader."""

from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

from reviewer.bench.attempts import Units
from reviewer.bench.sandbox import Sandbox


class Grade(Struct, frozen=True, kw_only=True):
    status: Literal["pass", "fail", "timeout", "error"]
    reason: str | None = None
    tests_passed: int = 0
    tests_failed: int = 0
    output: str = ""
    touched_tests: bool = False
    # For each implementation file that differs from the task's start. None if one cannot be measured.
    files: tuple[Units, ...] | None = None


class Task(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def task_set(self) -> str:
        """Attempts are ranked together only within one set."""

    @property
    def language(self) -> str: ...

    @property
    def prompt(self) -> str:
        """What to do, without the files' contents."""

    @property
    def solution_files(self) -> tuple[str, ...]:
        """The files that a solver is expected to write. They need not exist at the start."""

    @property
    def reference(self) -> Units | None:
        """The size of the real commit, for a mined task."""

    def lay_out(self, folder: Path) -> None:
        """Fill an empty folder with what a solver may see: never an answer."""

    def grade(self, folder: Path, seconds: float, sandbox: Sandbox | None = None) -> Grade:
        """Test what a solver left there, with the task's own tests and runner settings."""
