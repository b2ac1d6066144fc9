"""Triage of branches."""

from collections.abc import Iterator, Sequence
from functools import partial

from reviewer.git.branches import Branch, is_glob, list_branches
from reviewer.git.repository import Repository
from reviewer.git.revisions import resolve
from reviewer.model.triage import Triage
from reviewer.prose import code
from reviewer.triage.batch import Batch, Failure, Head, guarded
from reviewer.triage.examined import Examined
from reviewer.triage.ranking import row_from, triage_of

EVERY_BRANCH = "*"


def triage_branches(batch: Batch, base: str, arguments: Sequence[str]) -> Triage:
    found = dict(_find_branches(batch.repository, base, arguments))
    if not found:
        return Triage(changes=(), notes=("There is no branch but the base.",))
    heads = []
    results: dict[str, Examined | Failure] = {}
    for name, branch in found.items():
        if isinstance(branch, Failure):
            results[name] = branch
        else:
            heads.append(Head(name, branch.commit, batch.tip, branch.own_name))
    results.update(batch.examine(heads))
    return triage_of([row_from(name, results[name]) for name in found], results)


def _find_branches(
    repository: Repository, base: str, arguments: Sequence[str]
) -> Iterator[tuple[str, Branch | Failure]]:
    branches = list_branches(repository)
    by_name = {branch.name: branch for branch in reversed(branches)}
    base_name = repository.branch_name(base)
    others = [branch for branch in branches if branch.own_name != base_name]
    for argument in arguments:
        if not is_glob(argument):
            yield argument, by_name.get(argument) or guarded(partial(_revision, repository, argument))
            continue
        matching = _without_copies([branch for branch in others if branch.matches(argument)])
        if not matching and argument != EVERY_BRANCH:
            yield argument, Failure(f"No branch matches {code(argument)}. `git branch --all` lists them.")
        for branch in matching:
            yield branch.name, branch


def _without_copies(branches: Sequence[Branch]) -> list[Branch]:
    """A branch and its remote's copy are one change, until they part."""
    first: dict[tuple[str, str], Branch] = {}
    for branch in branches:
        first.setdefault((branch.own_name, branch.commit), branch)
    return list(first.values())


def _revision(repository: Repository, revision: str) -> Branch:
    commit = resolve(repository, revision, "triage")
    return Branch(revision, repository.branch_name(revision) or revision, commit)
