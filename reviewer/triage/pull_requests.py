"""Triage of a repository's open pull requests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from reviewer.errors import ReviewerError
from reviewer.git.fetch import fetch_commits, remote_branches
from reviewer.git.repository import Repository
from reviewer.github.checks import CheckReader
from reviewer.github.client import GitHubRepository
from reviewer.github.pulls import is_approved_at_head, set_verdict_label
from reviewer.model.pull_request import PullRequest
from reviewer.model.triage import Group, Triage, TriagedChange
from reviewer.prose import code
from reviewer.triage.batch import Batch, Failure, Head, guarded
from reviewer.triage.examined import Examined
from reviewer.triage.ranking import days_since, row_from, triage_of


def fetch_pull_requests(repository: Repository, pulls: Sequence[PullRequest]) -> dict[int, str]:
    """Fetch them all at once, and give the commit to compare each with."""
    tips = remote_branches(repository, {pull.base_branch for pull in pulls})
    if tips is not None:
        ends = [commit for pull in pulls for commit in (pull.head_commit, pull.base_commit)]
        fetch_commits(repository, [*tips.values(), *ends])
    # GitHub's base commit can be stale, and so can a remote that is a fork: the newer is right.
    newer = {}
    for branch, recorded in {(pull.base_branch, pull.base_commit) for pull in pulls}:
        tip = (tips or {}).get(branch) or repository.find_commit(f"refs/remotes/{repository.remote}/{branch}")
        newer[branch, recorded] = tip if tip and not repository.is_ancestor(tip, recorded) else recorded
    return {pull.number: newer[pull.base_branch, pull.base_commit] for pull in pulls}


def usual_base(repository: Repository, bases: Mapping[int, str]) -> str | None:
    return next(filter(repository.find_commit, dict(Counter(bases.values()).most_common())), None)


def triage_pull_requests(
    batch: Batch, github: GitHubRepository, pulls: Sequence[PullRequest], bases: Mapping[int, str]
) -> Triage:
    checks = CheckReader(github, batch.settings.test_checks)
    by_name = {f"#{pull.number}": pull for pull in pulls}
    heads = []
    results: dict[str, Examined | Failure] = {}
    for done, (name, pull) in enumerate(by_name.items()):
        batch.progress("Reading test results", done, len(pulls))
        head = guarded(partial(_head, batch, checks, name, pull, bases[pull.number]))
        if isinstance(head, Failure):
            results[name] = head
        else:
            heads.append(head)
    results.update(batch.examine(heads))

    rows = []
    for done, (name, pull) in enumerate(by_name.items()):
        batch.progress("Reading approvals", done, len(pulls))
        row = row_from(name, results[name])
        group = guarded(partial(_group, github, pull, row))
        if isinstance(group, Failure):
            results[name] = group
            row = row_from(name, group)
        else:
            row = replace(row, group=group)
        age = days_since(datetime.fromisoformat(pull.created_at).timestamp())
        rows.append(replace(row, number=pull.number, title=pull.title, url=pull.url, age_days=age))
    return triage_of(rows, results, checks.notes)


def label_pull_requests(github: GitHubRepository, pulls: Sequence[PullRequest], triage: Triage) -> None:
    verdicts = {row.number: row.verdict for row in triage.changes}
    for pull in pulls:
        if verdict := verdicts[pull.number]:
            set_verdict_label(github, pull, verdict)


def _head(batch: Batch, checks: CheckReader, name: str, pull: PullRequest, base: str) -> Head:
    for commit in (pull.head_commit, base):
        if commit not in batch.repository.objects:
            command = f"git fetch {batch.repository.remote or 'REMOTE'} pull/{pull.number}/head"
            raise ReviewerError(f"Commit {code(commit[:7])} could not be fetched. Try {code(command)}.")
    tests = checks.outcome(pull.head_commit) if batch.plan is None else None
    return Head(name, pull.head_commit, base, pull_request=pull, reported_tests=tests)


def _group(github: GitHubRepository, pull: PullRequest, row: TriagedChange) -> Group:
    if pull.draft and row.group != "error":
        return "draft"
    if row.group == "to-review" and is_approved_at_head(github, pull):
        return "approved"
    return row.group
