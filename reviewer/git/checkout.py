"""A throwaway checkout that borrows the user's objects and touches nothing of theirs."""

import shutil
from pathlib import Path

from reviewer.git.command import run_git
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


def check_out(repository: Repository, commit: str, folder: Path) -> None:
    if repository.is_partial:
        entries = (line.split() for line in repository.git("ls-tree", "-r", "-z", commit).split("\0")[:-1])
        fetch_objects(repository, [oid for _, kind, oid, *_ in entries if kind == "blob"])
    folder.mkdir(parents=True)
    plain_refs = {"GIT_DEFAULT_REF_FORMAT": "files"}
    run_git(folder, "init", "--quiet", "--template=", "--object-format=sha1", environ=plain_refs)
    git_dir = folder / ".git"
    (git_dir / "objects/info/alternates").write_bytes(bytes(repository.common_dir / "objects") + b"\n")
    if repository.shallow_commits:
        shutil.copyfile(repository.common_dir / "shallow", git_dir / "shallow")
    # Projects that take their version from git need the tags.
    tags = repository.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    (git_dir / "packed-refs").write_text(tags, errors="surrogateescape")
    storage = ("-c", f"lfs.storage={repository.common_dir / 'lfs'}", "-c", "lfs.skipdownloaderrors=true")
    run_git(folder, *_INERT, *storage, "checkout", "--quiet", "--detach", commit)


def ignored_paths(repository: Repository) -> list[str]:
    """What git ignores in the working copy. A wholly ignored folder is one entry, ending in a slash."""
    if repository.work_tree is None:
        return []
    listing = repository.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return listing.split("\0")[:-1]


def has_uncommitted_changes(repository: Repository) -> bool:
    return bool(repository.work_tree and repository.ask("status", "--porcelain", "--untracked-files=no"))
