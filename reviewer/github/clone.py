"""Completing a clone, however shallow, until it holds an event's change and the settings that apply."""

from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.git.command import GitFailed
from reviewer.git.fetch import fetch
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.github.events import Subject
from reviewer.measurement.changes import find_change
from reviewer.prose import code

# Enough to reach the merge base of most changes in one request.
_FIRST_DEPTH = 100
_TIME_LIMIT = 120


def fetch_subject(repository: Repository, subject: Subject) -> tuple[Change, Snapshot]:
    """Return the change, and the base branch's tip: the change cannot loosen the settings there."""
    try:
        tip = _tip_of(repository, subject.base_branch)
        base = subject.base_commit if subject.exact_base and subject.base_commit else tip
        _fetch_missing(repository, tip, base, subject.head_commit)
        change = find_change(repository, base, subject.head_commit)
        if change.base_commit == change.head_commit and subject.base_commit:
            _fetch_missing(repository, subject.base_commit)
            change = find_change(repository, subject.base_commit, subject.head_commit)
    except GitFailed as error:
        raise ReviewerError(
            f"Fetching the change failed ({error.cause}). The token needs `contents: read`, "
            "and the checkout must be of this repository."
        ) from None
    return change, Snapshot(repository, tip)


def _tip_of(repository: Repository, branch: str) -> str:
    ref = f"refs/heads/{branch}"
    remote = repository.remote or "origin"
    listed = repository.git("ls-remote", "--heads", "--", remote, ref, timeout=_TIME_LIMIT)
    for line in listed.split("\n"):
        commit, _, name = line.partition("\t")
        if name == ref:
            return commit
    raise ReviewerError(f"The base branch {code(branch)} is gone. Give the change another base.")


def _fetch_missing(repository: Repository, *commits: str) -> None:
    if missing := [commit for commit in commits if commit not in repository.objects]:
        # A depth would make a complete clone shallow.
        fetch(repository, missing, *([f"--depth={_FIRST_DEPTH}"] if repository.shallow_commits else []))
