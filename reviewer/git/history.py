"""Commits: those of a change, and those before it."""

from typing import NamedTuple, cast

import pygit2

from reviewer.git.change import Change
from reviewer.git.repository import Repository
from reviewer.git.snapshot import load


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    tree: str
    author_name: str
    author_email: str
    message: str
    time: int

    @property
    def title(self) -> str:
        return self.message.partition("\n")[0]


class Step(NamedTuple):
    """A commit of a first-parent line. At a shallow clone's end it has no parents."""

    id: str
    tree: str
    parents: list[str]
    subject: str


def read_commit(repository: Repository, oid: str) -> Commit:
    commit = cast(pygit2.Commit, load(repository, oid))
    return Commit(
        id=oid,
        parents=tuple(map(str, commit.parent_ids)),
        tree=str(commit.tree_id),
        author_name=commit.author.raw_name.decode(errors="replace"),
        author_email=commit.author.raw_email.decode(errors="replace"),
        message=commit.raw_message.decode(errors="replace"),
        time=commit.commit_time,
    )


def commits_of(change: Change) -> list[Commit]:
    """The change's own commits, newest first."""
    bases = (change.base_commit, *change.other_bases)
    oids = change.repository.git("rev-list", change.head_commit, "--not", *bases).split()
    return [read_commit(change.repository, oid) for oid in oids]


def first_commit(change: Change) -> Commit | None:
    """The oldest of the commits that the change's author made."""
    commits = commits_of(change)
    if change.uncommitted:
        # The newest is ours, and holds the work.
        commits = commits[1:]
    return commits[-1] if commits else None


def first_parent_line(repository: Repository, tip: str, limit: int) -> list[str]:
    return repository.git("rev-list", "--first-parent", f"--max-count={limit}", tip).split()


def first_parent_steps(repository: Repository, tip: str, limit: int) -> list[Step]:
    """In one call: every review reads up to two thousand of them."""
    options = ("--first-parent", f"--max-count={limit}", "--format=%H %T %P%x00%s")
    rows = repository.git("rev-list", *options, tip).split("\n")[1::2]
    fields = ((ids.split(), subject) for ids, _, subject in (row.partition("\0") for row in rows))
    return [Step(oid, tree, parents, subject) for (oid, tree, *parents), subject in fields]


def annotated_commits(repository: Repository, notes_ref: str) -> set[str]:
    return set((repository.ask("notes", f"--ref={notes_ref}", "list") or "").split()[1::2])
