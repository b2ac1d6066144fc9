"""What merging a change would do, by git's own merge and with no checkout."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from reviewer.errors import ReviewerError
from reviewer.git.change import Change, differences
from reviewer.git.command import GitFailed
from reviewer.git.history import commits_of, read_commit
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot

_CONFLICT_STATUS = 1
_USAGE_STATUS = 129
_SEARCHED_COMMITS = 2000
_TRIED_COMMITS = 10

Effect = Literal["nothing", "changes", "conflicts"]


class MergeState(NamedTuple):
    """Both hold where the change landed, and the base then edited the same lines again."""

    merged: bool = False
    conflicts: bool = False


def try_merge(change: Change, tip: str) -> MergeState:
    if not change.files:
        return MergeState(merged=True)
    with _scratch_objects(change.repository) as environ:
        effect = _effect(change, tip, environ)
        if effect != "conflicts":
            return MergeState(merged=effect == "nothing")
        return MergeState(merged=_landed_earlier(change, tip, environ), conflicts=True)


def _effect(change: Change, tip: str, environ: dict[str, str]) -> Effect:
    repository = change.repository
    try:
        tree = repository.git("merge-tree", "--write-tree", tip, change.head_commit, environ=environ)
    except GitFailed as error:
        if error.status == _CONFLICT_STATUS:
            return "conflicts"
        if error.status == _USAGE_STATUS:
            raise ReviewerError("That needs git 2.38 or newer.") from error
        raise
    return "nothing" if tree.strip() == read_commit(repository, tip).tree else "changes"


def _landed_earlier(change: Change, tip: str, environ: dict[str, str]) -> bool:
    """Whether the base once had all of the change, and did not revert it."""
    landed = False
    for commit in islice(_possible_landings(change, tip), _TRIED_COMMITS):
        effect = _effect(change, commit, environ)
        if effect != "conflicts":
            landed = effect == "nothing"
    return landed


def _possible_landings(change: Change, tip: str) -> Iterator[str]:
    """A squash edits the files that the change does, and a rebase ends on those of its last commit."""
    repository = change.repository
    wanted = {frozenset(file.path for file in differences(change.base, change.head))}
    last = next((commit for commit in commits_of(change) if len(commit.parents) == 1), None)
    if last:
        wanted.add(_paths_edited_by(repository, last.id))
    later = repository.git("rev-list", "--first-parent", "--reverse", tip, "--not", change.head_commit)
    for commit in later.split()[:_SEARCHED_COMMITS]:
        if _paths_edited_by(repository, commit) in wanted:
            yield commit


@lru_cache(maxsize=2 * _SEARCHED_COMMITS)
def _paths_edited_by(repository: Repository, commit: str) -> frozenset[str]:
    parents = read_commit(repository, commit).parents
    if not parents or parents[0] not in repository.objects:
        return frozenset()
    files = differences(Snapshot(repository, parents[0]), Snapshot(repository, commit))
    return frozenset(file.path for file in files)


@contextmanager
def _scratch_objects(repository: Repository) -> Iterator[dict[str, str]]:
    """Yield an environment in which git leaves no objects behind."""
    # What a partial clone fetches for a merge is worth keeping.
    if repository.is_partial:
        yield {}
        return
    with tempfile.TemporaryDirectory(prefix="reviewer-merge-") as folder:
        alternates = Path(folder, "info", "alternates")
        alternates.parent.mkdir()
        alternates.write_bytes(bytes(repository.common_dir / "objects") + b"\n")
        yield {"GIT_OBJECT_DIRECTORY": folder}
