"""The files that differ between two commits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pygit2
from pygit2.enums import DeltaStatus, DiffFind, DiffOption

from reviewer.git.fetch import fetch_objects, try_to_fetch
from reviewer.git.quoting import printable
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Blob, Snapshot
from reviewer.git.trees import differing_entries
from reviewer.limits import MAX_CHANGED_FILES, MAX_FILE_BYTES, MAX_SOURCE_BYTES, ChangeTooLarge
from reviewer.model.results import FileStatus, Uncommitted

_RENAME_CANDIDATES = 5000


class ChangedFile(NamedTuple):
    """`old` and `new` are None where the path is absent, a symbolic link or a submodule."""

    path: str
    old_path: str | None
    status: FileStatus
    old: Blob | None
    new: Blob | None

    @property
    def is_available(self) -> bool:
        return all(blob.is_available for blob in (self.old, self.new) if blob)

    def patch(self, flags: DiffOption = DiffOption.FORCE_TEXT) -> pygit2.Patch:
        old, new = (blob.data if blob else b"" for blob in (self.old, self.new))
        return pygit2.Patch.create_from(old, new, flag=flags, context_lines=0)

    def added_lines(self) -> set[int]:
        """Line numbers in the new version. A line whose spacing alone changed is not among them."""
        hunks = self.patch(DiffOption.FORCE_TEXT | DiffOption.IGNORE_WHITESPACE).hunks
        return {line for hunk in hunks for line in range(hunk.new_start, hunk.new_start + hunk.new_lines)}

    def deletion_lines(self) -> set[int]:
        """The lines of the new version that follow a deletion."""
        hunks = self.patch(DiffOption.FORCE_TEXT | DiffOption.IGNORE_WHITESPACE).hunks
        return {hunk.new_start + 1 for hunk in hunks if not hunk.new_lines}

    def line_counts(self) -> tuple[int, int] | None:
        """Lines added and deleted, or None for what is not text of a readable size."""
        blobs = [blob for blob in (self.old, self.new) if blob]
        if not blobs or any(blob.size > MAX_FILE_BYTES for blob in blobs):
            return None
        patch = self.patch(DiffOption.NORMAL)
        return None if patch.delta.is_binary else patch.line_stats[1:]


@dataclass(frozen=True)
class Change:
    repository: Repository
    base_commit: str
    head_commit: str
    base: Snapshot
    head: Snapshot
    files: tuple[ChangedFile, ...]
    # Criss-cross merges leave more merge bases than `base_commit`.
    other_bases: tuple[str, ...] = ()
    uncommitted: Uncommitted | None = None
    # New files of the working copy that the head lacks.
    too_large: tuple[str, ...] = ()


class FileRules(NamedTuple):
    """What git cannot know about files."""

    # How much a file counts towards MAX_SOURCE_BYTES. It is never more than MAX_FILE_BYTES.
    source_bytes: Callable[[ChangedFile], int]
    # Given the old path and the new. `a.py` to `a.py.bak` takes code away, however alike the two are.
    can_be_rename: Callable[[str, str], bool]
    # Given a path. A review can do without any other file that a partial clone lacks.
    is_source: Callable[[str], bool]


def change_between(
    repository: Repository,
    base: str,
    head: str,
    rules: FileRules,
    *,
    base_tree: str | None = None,
    only: Callable[[ChangedFile], bool] = lambda file: True,
) -> Change:
    """List the changed files, or raise ChangeTooLarge before any slow work."""
    old = Snapshot(repository, base_tree or base)
    new = Snapshot(repository, head)
    files = list(islice(differences(old, new), MAX_CHANGED_FILES + 1))
    if len(files) > MAX_CHANGED_FILES:
        raise ChangeTooLarge(f"{MAX_CHANGED_FILES:,} files")
    if repository.is_partial and try_to_fetch(repository, _blob_ids(files)):
        fetch_blobs(repository, [file for file in files if rules.is_source(file.path)])
    can_reach_limit = len(files) * MAX_FILE_BYTES > MAX_SOURCE_BYTES
    if can_reach_limit and sum(map(rules.source_bytes, files)) > MAX_SOURCE_BYTES:
        raise ChangeTooLarge(f"{MAX_SOURCE_BYTES // 2**20} MiB of source")
    statuses = {file.status for file in files if only(file)}
    if "added" in statuses and "deleted" in statuses:
        files = _with_renames(files, old, new, rules)
    kept = sorted(filter(only, files), key=lambda file: file.path)
    return Change(repository, base, head, old, new, tuple(kept))


def fetch_blobs(repository: Repository, files: Iterable[ChangedFile]) -> None:
    fetch_objects(repository, _blob_ids(files))


def _blob_ids(files: Iterable[ChangedFile]) -> set[str]:
    ids: set[str] = set()
    for file in files:
        ids.update(str(blob.oid) for blob in (file.old, file.new) if blob)
    return ids


def differences(old: Snapshot, new: Snapshot) -> Iterator[ChangedFile]:
    """Changed paths, without renames."""
    repository = new.repository
    for path, was, now in differing_entries(repository, old.tree.id, new.tree.id):
        status: FileStatus = "modified" if was and now else "added" if now else "deleted"
        blobs = (Blob(repository, entry.oid) if entry and entry.is_regular else None for entry in (was, now))
        yield ChangedFile(path, None, status, *blobs)


def _with_renames(
    files: list[ChangedFile], old: Snapshot, new: Snapshot, rules: FileRules
) -> list[ChangedFile]:
    by_path = {file.path: file for file in files}
    try:
        diff = old.tree.diff_to_tree(new.tree)
        diff.find_similar(flags=DiffFind.FIND_RENAMES, rename_limit=_RENAME_CANDIDATES)
    except (KeyError, pygit2.GitError):
        # A treeless clone lacks the unchanged folders. Moved definitions are still found.
        return files
    for delta in diff.deltas:
        if delta.status != DeltaStatus.RENAMED:
            continue
        source = by_path[printable(delta.old_file.raw_path)]
        target = by_path[printable(delta.new_file.raw_path)]
        is_move = source.status == "deleted" and target.status == "added"
        if is_move and rules.can_be_rename(source.path, target.path):
            del by_path[source.path]
            by_path[target.path] = ChangedFile(target.path, source.path, "renamed", source.old, target.new)
    return list(by_path.values())
