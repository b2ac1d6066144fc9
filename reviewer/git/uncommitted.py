"""Uncommitted work as a commit that no ref names, as `git stash create` makes one.

It is built in a copy of the index, so the user's index, files, stash and refs stay as they are.
"""

import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.limits import MAX_NEW_FILE_BYTES, MAX_NEW_FILES
from reviewer.model.results import Uncommitted
from reviewer.prose import code

_MESSAGE = "Uncommitted work"
_INERT = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false")
# Fixed, so that the same work gives the same commit, and no identity need be set up.
_IDENTITY = {"NAME": "reviewer", "EMAIL": "reviewer@invalid", "DATE": "@0 +0000"}


class Work(NamedTuple):
    """`commit` is HEAD itself if nothing is uncommitted."""

    commit: str
    tree: str
    # The commit that is checked out, if the branch has one.
    head: str | None
    too_large: list[str]


def record_work(repository: Repository, kind: Uncommitted) -> Work:
    if repository.work_tree is None:
        raise ReviewerError("This repository has no working copy. Name a commit with --head.")
    with tempfile.TemporaryDirectory(prefix="reviewer-index-") as folder:
        index = _IndexCopy(repository, Path(folder) / "index")
        too_large = index.add_everything() if kind == "working-copy" else []
        tree = index.write_tree()

    head = repository.find_commit("HEAD")
    merging = _commits_being_merged(repository)
    if head and not merging and tree == repository.ask("rev-parse", f"{head}^{{tree}}"):
        return Work(head, tree, head, too_large)
    arguments = ["commit-tree", "--no-gpg-sign", "-m", _MESSAGE, tree]
    for parent in filter(None, [head, *merging]):
        arguments += ["-p", parent]
    identity = {}
    for role in ("AUTHOR", "COMMITTER"):
        identity.update({f"GIT_{role}_{field}": value for field, value in _IDENTITY.items()})
    return Work(repository.git(*arguments, environ=identity).strip(), tree, head, too_large)


def is_dirty(repository: Repository) -> bool:
    """Whether the working copy has edits, or new files that git does not ignore."""
    return bool(repository.work_tree and repository.ask("status", "--porcelain", "--untracked-files=normal"))


def _commits_being_merged(repository: Repository) -> list[str]:
    """As parents, they keep what a merge brings in out of the change."""
    listed = repository.git_dir / "MERGE_HEAD"
    return listed.read_text().split() if listed.exists() else []


class _IndexCopy:
    def __init__(self, repository: Repository, path: Path) -> None:
        self._repository = repository
        self._path = path
        original = _index_of(repository)
        if original.exists():
            # With its time, which tells git the files that may have changed unseen.
            shutil.copy2(original, path)

    def _git(self, *arguments: str, stdin: str = "") -> str:
        environ = {"GIT_INDEX_FILE": str(self._path)}
        return self._repository.git(*_INERT, *arguments, stdin=stdin, environ=environ)

    def add_everything(self) -> list[str]:
        """Add the edits and the new files. Return the new files that are too large to add."""
        work_tree = self._repository.work_tree
        assert work_tree
        listed = self._git("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
        # A repository inside this one is listed as a folder.
        new = [path for path in listed if not path.endswith("/")]
        if len(new) > MAX_NEW_FILES:
            raise ReviewerError(
                f"There are over {MAX_NEW_FILES:,} new files, such as {code(new[len(new) // 2])}. "
                "Add what is not part of the project to .gitignore."
            )
        too_large = [path for path in new if (work_tree / path).lstat().st_size > MAX_NEW_FILE_BYTES]
        edited = self._git("ls-files", "-z", "--modified", "--deleted").split("\0")[:-1]
        paths = [*edited, *(path for path in new if path not in too_large)]
        self._git("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin="\0".join(paths))
        return too_large

    def write_tree(self) -> str:
        conflict = self._git("ls-files", "-z", "--unmerged").partition("\0")[0].partition("\t")[2]
        if conflict:
            raise ReviewerError(
                f"{code(conflict)} has a conflict, so nothing is staged for it. "
                "Resolve it and `git add` it, or review with --uncommitted."
            )
        return self._git("write-tree").strip()


def _index_of(repository: Repository) -> Path:
    # `git commit --all` shows its hooks a temporary index.
    named = Path(os.environ.get("GIT_INDEX_FILE", "")).resolve()
    return named if named.parent == repository.git_dir.resolve() else repository.git_dir / "index"
