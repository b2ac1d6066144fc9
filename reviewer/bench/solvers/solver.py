"""What a model and an agent have in common."""

from pathlib import Path
from typing import NamedTuple, Protocol

from reviewer.bench.attempts import Status
from reviewer.bench.task import Task

Settings = dict[str, str | float | int | bool | None]


class Work(NamedTuple):
    transcript: str = ""
    # Set when there is nothing to grade.
    status: Status | None = None
    reason: str | None = None
    seconds: float | None = None
    tokens_per_second: float | None = None
    # The solver cannot take on such a task, so trying again is of no use.
    skipped: bool = False


class Solver(Protocol):
    entry: str
    version: str | None
    settings: Settings

    def warm_up(self) -> None:
        """Called before the first task. It may add to the settings."""

    def solve(self, task: Task, folder: Path) -> Work:
        """Change the task's files in the folder."""
