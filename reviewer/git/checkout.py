"""A throwaway checkout that borrows the user's objects and touches nothing of theirs."""

import os
import shutil
from collections.abc import Collection
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.git import lfs
from reviewer.git.command import GitFailed, run_git
from reviewer.git.entries import tree_entries as tree_entries
from reviewer.git.fetch import fetch_objects
from reviewer.git.repository import Repository

# The user's global hooks and settings are not meant for this checkout.
_INERT = (
    "-c",
    "core.hooksPath=.git/no-hooks",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "core.sparseCheckout=false",
)


def check_out(repository: Repository, commit: str, folder: Path, without: Collection[str] = ()) -> None:
    """Check out a commit. `without` names the files to leave out, since a partial clone lacks them."""
    wanted = {}
    if repository.is_partial:
        left_out = set(without)
        for path, entry in tree_entries(repository, commit).items():
            if entry.kind == "blob" and path not in left_out:
                wanted[path] = entry.oid
        fetch_objects(repository, wanted.values())
    options = (*_INERT, *lfs.checkout_settings(repository))
    try:
        _create(repository, folder)
        if without:
            run_git(folder, *options, "read-tree", commit)
            run_git(folder, *options, "update-ref", "--no-deref", "HEAD", commit)
            run_git(folder, *options, "checkout-index", "-u", "-z", "--stdin", stdin="\0".join(wanted))
        else:
            run_git(folder, *options, "checkout", "--quiet", "--detach", commit)
    except GitFailed as error:
        # git does not always say that the disk is full.
        raise ReviewerError(
            f"The commit cannot be checked out ({error.cause}). "
            "Check the free space in the temporary folder, or set TMPDIR to another."
        ) from None


def _create(repository: Repository, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    plain_refs = {"GIT_DEFAULT_REF_FORMAT": "files"}
    run_git(folder, "init", "--quiet", "--template=", "--object-format=sha1", environ=plain_refs)
    git_dir = folder / ".git"
    (git_dir / "objects/info/alternates").write_bytes(bytes(repository.common_dir / "objects") + b"\n")
    if repository.shallow_commits:
        shutil.copyfile(repository.common_dir / "shallow", git_dir / "shallow")
    # Projects that take their version from git need the tags.
    tags = repository.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    (git_dir / "packed-refs").write_bytes(os.fsencode(tags))


def ignored_paths(repository: Repository) -> list[str]:
    """What git ignores in the working copy. A wholly ignored folder is one entry, ending in a slash."""
    if repository.work_tree is None:
        return []
    listing = repository.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return listing.split("\0")[:-1]


def untracked_paths(checkout: Path) -> list[str]:
    """Every file of a checkout that its commit does not have, ignored or not."""
    try:
        return run_git(checkout, "ls-files", "-z", "--others").split("\0")[:-1]
    except GitFailed:
        # A test may have removed or replaced the checkout's `.git`.
        return []


def ignored_among(checkout: Path, paths: Collection[str]) -> list[str]:
    """Those of the paths, present or not, that a checkout's rules ignore."""
    if not paths:
        return []
    try:
        found = run_git(checkout, "check-ignore", "--no-index", "-z", "--stdin", stdin="\0".join(paths))
    except GitFailed:
        # Its way of saying "none".
        return []
    return found.split("\0")[:-1]


def has_uncommitted_changes(repository: Repository) -> bool:
    return bool(repository.work_tree and repository.ask("status", "--porcelain", "--untracked-files=no"))
