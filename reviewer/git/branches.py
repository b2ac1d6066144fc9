"""A repository's local and remote branches, and those that a glob names."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from reviewer.git.repository import Repository


class Branch(NamedTuple):
    # As a user types it, such as `origin/fix`.
    name: str
    # Without its remote.
    own_name: str
    commit: str

    def matches(self, glob: str) -> bool:
        return fnmatchcase(self.name, glob) or fnmatchcase(self.own_name, glob)


def list_branches(repository: Repository) -> list[Branch]:
    """Local branches come first. A pointer such as `origin/HEAD` is no branch."""
    fields = "--format=%(objectname) %(refname) %(symref)"
    branches = []
    for line in repository.git("for-each-ref", fields, "refs/heads", "refs/remotes").split("\n")[:-1]:
        commit, ref, target = line.split(" ")
        if target:
            continue
        _, kind, name = ref.split("/", 2)
        own_name = name.split("/", 1)[-1] if kind == "remotes" else name
        branches.append(Branch(name, own_name, commit))
    return branches


def is_glob(argument: str) -> bool:
    """No branch's name holds one of these marks. A revision such as `HEAD^{/fix.*}` may."""
    return any(mark in argument for mark in "*?[") and not any(mark in argument for mark in "^:")
