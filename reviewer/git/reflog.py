"""Which commits were made in this working copy, as opposed to fetched or checked out."""

import re

from reviewer.git.repository import Repository

# git does not translate these.
_MAKES_A_COMMIT = re.compile(
    r"(commit|cherry-pick|revert|am)\b|[^:]*(\((pick|reword|edit|squash|fixup|continue)\):|: Merge made by)"
)


def count_moves(repository: Repository) -> int:
    """Count the moves of HEAD so far, which marks a moment for `commits_made_since`."""
    return len(_moves(repository))


def commits_made_since(repository: Repository, earlier_moves: int) -> set[str]:
    commits = set()
    for move in _moves(repository)[earlier_moves:]:
        commit, _, action = move.partition(" ")
        if _MAKES_A_COMMIT.match(action):
            commits.add(commit)
    return commits


def _moves(repository: Repository) -> list[str]:
    """The oldest comes first."""
    listed = repository.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    return listed.split("\n")[::-1] if listed else []
