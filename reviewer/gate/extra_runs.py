"""The runs that follow the first: their checkouts, their time budget, and what was left undone."""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from reviewer.gate.pytest_runner import Selection
from reviewer.gate.record import Record
from reviewer.gate.workspace import Workspace
from reviewer.progress import Progress
from reviewer.prose import listing


@dataclass
class Undone:
    """What was not done, by its reason."""

    _jobs: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, job: str, reason: str) -> None:
        if job not in self._jobs[reason]:
            self._jobs[reason].append(job)

    def notes(self) -> list[str]:
        return [f"Not done: {listing(jobs, 4)} ({reason})." for reason, jobs in self._jobs.items()]


@dataclass
class ExtraRuns:
    lay_out: Callable[[str], AbstractContextManager[Workspace]]
    runner: Callable[[Workspace, float, Selection], Record]
    seconds: float
    # By `time.monotonic`, for all runs together.
    deadline: float
    progress: Progress
    undone: Undone

    def run(
        self, job: str, commit: str, selection: Selection, overlay: Mapping[str, bytes | None] | None = None
    ) -> Record:
        """In a new checkout: what an earlier run wrote, a snapshot or a `.pyc`, could decide this one."""
        seconds = min(self.seconds, round(self.deadline - time.monotonic(), 1))
        if seconds <= 0:
            self.undone.add(job, "no time was left")
            return Record(gap="no time was left")
        self.progress(job.capitalize())
        with self.lay_out(commit) as place:
            write_over(place.checkout, overlay or {})
            record = self.runner(place, seconds, selection)
        if record.ended and record.ended.stopped:
            self.undone.add(job, f"{record.ended.stopped}; see `extra_run_timeout`")
        return record


def selection_of(tests: list[str], record: Record) -> Selection:
    """These tests of an earlier run, with only their own files collected."""
    return Selection(dict.fromkeys(record.path_of(test) or "." for test in tests), tests)


def write_over(checkout: Path, files: Mapping[str, bytes | None]) -> None:
    # Removals come first, as a folder may take the place of a file.
    for name, content in sorted(files.items(), key=lambda pair: pair[1] is not None):
        path = checkout / name
        # The commit may hold a link that leads out of the checkout, or a file where the folder was.
        if path.parent.resolve() != path.parent or any(above.is_file() for above in path.parents):
            continue
        if path.is_symlink() or (content is None and path.is_file()):
            path.unlink()
        elif content is not None and path.is_dir():
            shutil.rmtree(path)
        if content is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
