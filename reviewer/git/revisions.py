"""From the names that the user gave to the change under review."""

import re
from dataclasses import replace

from reviewer.errors import ReviewerError
from reviewer.git.change import Change, FileRules, change_between
from reviewer.git.fetch import deepen, unshallow_command
from reviewer.git.repository import Repository
from reviewer.git.trees import EMPTY_TREE
from reviewer.git.uncommitted import Work
from reviewer.model.results import Uncommitted
from reviewer.prose import code

_DEEPENING_STEPS = (100, 2000, 1_000_000)


def change_of_branch(repository: Repository, base: str | None, head: str, rules: FileRules) -> Change:
    head_commit = resolve(repository, head, "--head")
    base = base or default_branch(repository)
    merge_bases = _merge_bases(repository, resolve(repository, base, "--base"), head_commit)
    if not merge_bases:
        raise ReviewerError(
            f"{code(base)} and {code(head)} have no common ancestor. "
            "Pass the branch that this one started from with --base."
        )
    base_tree = _merged_tree(repository, merge_bases)
    change = change_between(repository, merge_bases[0], head_commit, rules, base_tree=base_tree)
    return replace(change, other_bases=tuple(merge_bases[1:]))


def change_of_work(
    repository: Repository, base: str | None, work: Work, kind: Uncommitted, rules: FileRules
) -> Change:
    """Return the branch's commits and the uncommitted work on top of them, as one change."""
    if work.head is None:
        change = change_between(repository, EMPTY_TREE, work.commit, rules)
    else:
        change = change_of_branch(
            repository, base or find_default_branch(repository) or "HEAD", work.commit, rules
        )
    return replace(change, uncommitted=kind, too_large=tuple(work.too_large))


def resolve(repository: Repository, revision: str, flag: str) -> str:
    commit = repository.find_commit(revision)
    # `HEAD~5` may lie just past a shallow clone's end.
    if commit is None and repository.shallow_commits and any(step in revision for step in "~^"):
        deepen(repository, _DEEPENING_STEPS[0])
        commit = repository.find_commit(revision)
    if commit is None and repository.remote and revision != "HEAD":
        commit = repository.find_commit(f"refs/remotes/{repository.remote}/{revision}")
    if commit:
        return commit
    if revision == "HEAD":
        raise ReviewerError("The current branch has no commits yet. Commit first, or pass --uncommitted.")
    remedy = f"Check the name given to {flag}"
    if repository.remote:
        remedy += f", or fetch it: {code(_fetch_command(repository, revision))}"
    raise ReviewerError(f"Unknown revision {code(revision)}. {remedy}.")


def find_default_branch(repository: Repository, remote: str | None = None) -> str | None:
    remote = remote or repository.remote
    candidates = ["refs/heads/main", "refs/heads/master"]
    if remote:
        candidates[:0] = [f"refs/remotes/{remote}/{name}" for name in ("HEAD", "main", "master")]
    present = repository.git("for-each-ref", "--format=%(refname)", *candidates).split()
    return next((ref for ref in candidates if ref in present), None)


def default_branch(repository: Repository, remote: str | None = None) -> str:
    found = find_default_branch(repository, remote)
    if found:
        return found
    remedy = "Name the base branch with --base"
    if remote or repository.remote:
        remedy += f". If this clone lacks it, fetch it: {code(_fetch_command(repository, 'main'))}"
    raise ReviewerError(f"There is no default branch to compare with: neither main nor master. {remedy}.")


def _fetch_command(repository: Repository, revision: str) -> str:
    remote, branch = repository.remote, revision.removeprefix(f"{repository.remote}/")
    if not re.fullmatch(r"\w[\w./-]*", branch) or re.fullmatch(r"[0-9a-f]{7,40}", branch):
        return f"git fetch {remote}"
    return f"git fetch {remote} {branch}:refs/remotes/{remote}/{branch}"


def _merge_bases(repository: Repository, base: str, head: str) -> list[str]:
    steps = iter(_DEEPENING_STEPS)
    while True:
        bases = (repository.ask("merge-base", "--all", base, head) or "").split()
        shallow = repository.shallow_commits
        # A better merge base may hide behind any end of history that is not behind the one we found.
        if not shallow or shallow.isdisjoint(repository.git("rev-list", base, head, "--not", *bases).split()):
            return bases
        step = next(steps, None)
        if step is None or not deepen(repository, step):
            raise ReviewerError(
                "This clone is too shallow to tell where the change starts, and deepening it failed. "
                f"Run {code(unshallow_command(repository))}, then try again."
            )


def _merged_tree(repository: Repository, merge_bases: list[str]) -> str | None:
    """After criss-cross merges, any one merge base lacks work that both sides already share."""
    if len(merge_bases) != 2:
        return None
    return repository.ask("merge-tree", "--write-tree", *merge_bases)
