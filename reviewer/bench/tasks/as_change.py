"""What a solver left, as a change that the review's checks can read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewer.bench.task import Task
from reviewer.bench.tasks.edits import differences
from reviewer.git.change import Change
from reviewer.git.command import run_git
from reviewer.git.repository import Repository
from reviewer.measurement.changes import read_change
from reviewer.runners.scratch import scratch_folder
from reviewer.runners.workspace import write_over

# The user's filters and hooks are not meant for this repository.
_PLAIN_GIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_DEFAULT_REF_FORMAT": "files",
}
_AUTHOR = ("-c", "user.name=reviewer", "-c", "user.email=reviewer@localhost")


@contextmanager
def as_change(task: Task, left: Path) -> Iterator[Change | None]:
    """With the edits to tests, which grading drops. None if nothing was edited."""
    with scratch_folder() as scratch:
        files, git_dir = scratch / "files", scratch / "git"
        files.mkdir()
        task.lay_out(files)
        edits = {file.path: file.new.data if file.new else None for file in differences(files, left)}
        if not edits:
            yield None
            return
        run_git(scratch, "init", "--bare", "--template=", "--object-format=sha1", "git", environ=_PLAIN_GIT)
        repository = Repository(git_dir, git_dir, files)
        base = _commit(repository)
        write_over(files, edits)
        head = _commit(repository, "-p", base)
        yield read_change(repository, base, head)


def _commit(repository: Repository, *parents: str) -> str:
    # A new index, since git may take a file of the same size and time for unchanged.
    (repository.git_dir / "index").unlink(missing_ok=True)
    repository.git("add", "--all", "--force", environ=_PLAIN_GIT)
    tree = repository.git("write-tree", environ=_PLAIN_GIT).strip()
    return repository.git(*_AUTHOR, "commit-tree", *parents, "-m", "Task", tree, environ=_PLAIN_GIT).strip()
