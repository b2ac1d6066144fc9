"""Which branches a push updates."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from reviewer.errors import ReviewerError
from reviewer.prose import code

_BRANCHES = "refs/heads/"
_OBJECT = "([0-9a-f]{40}|[0-9a-f]{64})"
# The local ref is whatever was typed, spaces included. A ref's name may hold any space but ASCII's.
_LINE = re.compile(rf"(.+) {_OBJECT} ([^ ]+) {_OBJECT}\r?")


class PushedBranch(NamedTuple):
    # Its name on the remote.
    name: str
    revision: str
    # Where the remote has it now. This clone may lack that commit.
    previous: str | None


def from_git(text: str) -> list[PushedBranch]:
    """The branches in a pre-push hook's standard input. Deletions, tags and notes are left out."""
    branches = []
    for line in filter(str.strip, text.split("\n")):
        match = _LINE.fullmatch(line)
        if match is None:
            raise ReviewerError(f"{code(line)} is not a pushed ref. Pass on git's standard input as it is.")
        _, commit, ref, previous = match.groups()
        if ref.startswith(_BRANCHES) and commit.strip("0"):
            name = ref.removeprefix(_BRANCHES)
            branches.append(PushedBranch(name, commit, previous if previous.strip("0") else None))
    return branches


def from_pre_commit(environ: Mapping[str, str]) -> list[PushedBranch]:
    """The one ref that pre-commit tells of. For a first push it gives a name and no commits."""
    ref = environ.get("PRE_COMMIT_REMOTE_BRANCH", "")
    revision = environ.get("PRE_COMMIT_TO_REF") or environ.get("PRE_COMMIT_LOCAL_BRANCH")
    if not revision or not ref.startswith(_BRANCHES):
        return []
    return [PushedBranch(ref.removeprefix(_BRANCHES), revision, environ.get("PRE_COMMIT_FROM_REF"))]
