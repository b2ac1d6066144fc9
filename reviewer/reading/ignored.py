"""Telling a file that is missing from one that a build makes."""

from posixpath import dirname, join, relpath

from reviewer.git.snapshot import Snapshot
from reviewer.globs import git_matcher
from reviewer.reading.version import text_of


def is_ignored(commit: Snapshot, path: str) -> bool:
    """Whether a `.gitignore` of the commit matches a path."""
    folder = path
    while folder:
        folder = dirname(folder)
        patterns = text_of(commit.blob(join(folder, ".gitignore"))).splitlines()
        if git_matcher(tuple(patterns))(relpath(path, folder or ".")):
            return True
    return False
