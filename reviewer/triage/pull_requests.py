"""Triage of a repository's open pull requests."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from reviewer import pipeline
from reviewer.errors import ReviewerError
from reviewer.git.fetch import fetch_commits, remote_branches
from reviewer.git.repository import Repository
from reviewer.github.checks import CheckReader
from reviewer.github.client import GitHubRepository
from reviewer.github.pulls import is_approved_at_head, set_verdict_label
from reviewer.measurement.changes import find_change
from reviewer.model.pull_request import PullRequest
from reviewer.model.triage import Triage, TriagedChange
from reviewer.prose import code
from reviewer.report.triage_rows import ranked, row_of
from reviewer.triage.batch import Batch, days_since, guarded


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
    rows = []
    for done, pull in enumerate(pulls):
        batch.progress("Reviewing pull requests", done, len(pulls))
        row = guarded(f"#{pull.number}", partial(_row, batch, github, checks, pull, bases[pull.number]))
        age = days_since(datetime.fromisoformat(pull.created_at).timestamp())
        rows.append(replace(row, number=pull.number, title=pull.title, url=pull.url, age_days=age))
    return Triage(changes=ranked(rows), notes=checks.notes)


def label_pull_requests(github: GitHubRepository, pulls: Sequence[PullRequest], triage: Triage) -> None:
    verdicts = {row.number: row.verdict for row in triage.changes}
    for pull in pulls:
        if verdict := verdicts[pull.number]:
            set_verdict_label(github, pull, verdict)


def _row(
    batch: Batch, github: GitHubRepository, checks: CheckReader, pull: PullRequest, base: str
) -> TriagedChange:
    for commit in (pull.head_commit, base):
        if commit not in batch.repository.objects:
            command = f"git fetch {batch.repository.remote or 'REMOTE'} pull/{pull.number}/head"
            raise ReviewerError(f"Commit {code(commit[:7])} could not be fetched. Try {code(command)}.")
    request = batch.request(find_change(batch.repository, base, pull.head_commit))
    request = dataclasses.replace(request, pull_request=pull)
    if batch.plan is None:
        request = dataclasses.replace(request, reported_tests=partial(checks.outcome, pull.head_commit))
    review = pipeline.review(request)
    row = row_of(review, f"#{pull.number}")
    if pull.draft:
        return replace(row, group="draft")
    if row.group == "to-review" and is_approved_at_head(github, pull):
        return replace(row, group="approved")
    return row
