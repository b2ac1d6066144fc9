"""A commit's files as git lists them, and those of them that a partial clone cannot supply."""

from typing import NamedTuple

from reviewer.git.fetch import try_to_fetch
from reviewer.git.repository import Repository


class Entry(NamedTuple):
    kind: str
    oid: str


def tree_entries(repository: Repository, commit: str) -> dict[str, Entry]:
    """A commit's files and submodules, by path."""
    lines = (line.partition("\t") for line in repository.git("ls-tree", "-r", "-z", commit).split("\0")[:-1])
    return {path: Entry(*fields.split()[1:]) for fields, _, path in lines}


def unavailable_files(repository: Repository, commit: str) -> list[str]:
    """Fetch a commit's files into a partial clone, and return the paths of those that cannot be had."""
    if not repository.is_partial:
        return []
    blobs = {path: oid for path, (kind, oid) in tree_entries(repository, commit).items() if kind == "blob"}
    missing = try_to_fetch(repository, set(blobs.values()))
    return [path for path, oid in blobs.items() if oid in missing]
