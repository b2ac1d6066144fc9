"""Keeps one comment on a pull request up to date."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from github import GithubException, UnknownObjectException
from github.IssueComment import IssueComment
from github.PullRequest import PullRequest as RemotePullRequest
from msgspec import Struct

from reviewer.checklist.jobs import JobResult, judge_together, latest
from reviewer.github.client import GitHubRepository, PostingRefused
from reviewer.github.retry import is_rate_limit
from reviewer.model.results import Review
from reviewer.report.comment_state import CommentState, has_marker, read_state
from reviewer.report.markdown import render

Outcome = Literal["created", "updated", "unchanged", "superseded", "not-created", "not-the-head", "deferred"]

# Longer than another job takes from reading the comment to writing it.
_SETTLING_SECONDS = 4
_SETTLING_ROUNDS = 4

_SENTENCES: dict[Outcome, str] = {
    "created": "Posted the comment",
    "updated": "Updated the comment",
    "unchanged": "The comment is up to date",
    "superseded": "Left the comment alone, since the reviewed commit is not the pull request's newest",
    "not-created": "Posted no comment",
    "not-the-head": "Posted no comment, since the reviewed commit is not the pull request's head",
    "deferred": "Another bot keeps the review's comment",
}


class Posted(Struct, frozen=True):
    """What became of the comment. `url` is null when there is none."""

    outcome: Outcome
    url: str | None = None

    @property
    def sentence(self) -> str:
        return _SENTENCES[self.outcome] + (f": {self.url}" if self.url else ".")


def post_review(
    github: GitHubRepository,
    number: int,
    review: Review,
    *,
    is_ancestor: Callable[[str, str], bool],
    create: bool = True,
    job: JobResult | None = None,
    defer_to_bots: bool = False,
) -> Posted:
    """Create or update our comment; without `create`, only update.

    `is_ancestor(older, newer)` must answer False for a commit that it does not know.
    With `job`, the comment speaks for all the jobs that have reported on this commit.
    With `defer_to_bots`, a marked comment that another bot made first stays the only one.
    """
    posting = _Posting(github, number, review, is_ancestor, create, job, defer_to_bots)
    posted = github.retrying(posting.attempt)
    for _ in range(_SETTLING_ROUNDS):
        if posted.outcome not in ("created", "updated", "unchanged") or not posting.could_be_overwritten:
            break
        # A job that read the comment before our write is about to write it back without our result.
        time.sleep(_SETTLING_SECONDS)
        if github.retrying(posting.is_recorded):
            break
        posted = github.retrying(posting.attempt)
    return posted


class _Posting:
    """Every attempt looks before it writes, so a retry finds what a request that seemed to fail did."""

    def __init__(
        self,
        github: GitHubRepository,
        number: int,
        review: Review,
        is_ancestor: Callable[[str, str], bool],
        create: bool,
        job: JobResult | None,
        defer_to_bots: bool,
    ) -> None:
        self._github = github
        self._number = number
        self._review = review
        self._is_ancestor = is_ancestor
        self._create = create
        self._job = job
        self._defer_to_bots = defer_to_bots
        # A pass that is lost hides nothing, unless it was to replace an earlier result.
        self.could_be_overwritten = job is not None and job.status != "passed"
        self._login = github.login()
        self._last_write: Outcome = "unchanged"

    def attempt(self) -> Posted:
        pull = self._github.fetch_pull(self._number)
        if posted := self._update(pull):
            return posted
        if not self._create:
            return Posted("not-created")
        if not self._is_newest(pull.head.sha, recorded=None):
            return Posted("not-the-head")
        self._last_write = "created"
        with self._naming_refusals():
            created = pull.create_issue_comment(self._body([]))
        self._login = created.user.login
        # Another run may have found no comment either.
        return self._update(pull) or Posted("created", created.html_url)

    def is_recorded(self) -> bool:
        ours = filter(self._is_ours, self._marked(self._github.fetch_pull(self._number)))
        stored = self._jobs_in([read_state(comment.body) for comment in ours][:1])
        return any(self._job and (job.key, job.status) == (self._job.key, self._job.status) for job in stored)

    def _update(self, pull: RemotePullRequest) -> Posted | None:
        """Leave only our oldest comment, which every racing run agrees on. None if there is none."""
        marked = self._marked(pull)
        ours = list(filter(self._is_ours, marked))
        first = next((comment for comment in marked if self._is_ours(comment) or _is_by_bot(comment)), None)
        if self._defer_to_bots and first and not self._is_ours(first):
            self._delete(ours)
            return Posted("deferred", first.html_url)
        if not ours:
            return None
        comment, *duplicates = ours
        states = [read_state(each.body) for each in ours]
        body = self._body(states)
        if comment.body.replace("\r\n", "\n").replace("\n- [X]", "\n- [x]").strip() == body.strip():
            outcome = self._last_write
        elif self._may_replace(states[0].head_commit):
            outcome = self._last_write = "updated"
            with self._naming_refusals():
                try:
                    comment.edit(body)
                except UnknownObjectException:  # Someone deleted it just now.
                    return None
        else:
            outcome = "superseded"
        self._delete(duplicates)
        return Posted(outcome, comment.html_url)

    def _body(self, states: Sequence[CommentState]) -> str:
        review, jobs = self._review, self._jobs_in(states)
        if self._job:
            self.could_be_overwritten |= any(job.status != "passed" for job in jobs)
        jobs = latest([*jobs, self._job]) if self._job else ()
        review = judge_together(review, self._job, jobs) if self._job else review
        ticks = frozenset(tick for state in states for tick in state.ticks)
        return render(review, self._github.location.web_url, ticks=ticks, jobs=jobs)

    def _jobs_in(self, states: Sequence[CommentState]) -> Sequence[JobResult]:
        return [
            job for state in states if state.head_commit == self._review.head_commit for job in state.jobs
        ]

    def _delete(self, comments: Sequence[IssueComment]) -> None:
        for comment in comments:
            with self._naming_refusals(), suppress(UnknownObjectException):
                comment.delete()

    def _marked(self, pull: RemotePullRequest) -> list[IssueComment]:
        marked = (comment for comment in pull.get_issue_comments() if has_marker(comment.body or ""))
        return sorted(marked, key=lambda comment: comment.id)

    def _is_ours(self, comment: IssueComment) -> bool:
        author = comment.user.login if comment.user else ""
        return author.lower() == self._login.lower()

    def _may_replace(self, recorded: str | None) -> bool:
        # GitHub has no conditional edit, so the head is read at the last moment, and a run that is
        # behind it never writes: the head's own run could write between our look and our edit.
        return self._is_newest(self._github.fetch_pull(self._number).head.sha, recorded)

    def _is_newest(self, head: str, recorded: str | None) -> bool:
        """Whether the reviewed commit is the head, or is ahead of both it and the one in the comment."""
        reviewed = self._review.head_commit
        if reviewed == head:
            return True
        if not self._is_ancestor(head, reviewed):
            return False
        return recorded is None or recorded == reviewed or self._is_ancestor(recorded, reviewed)

    @contextmanager
    def _naming_refusals(self) -> Iterator[None]:
        try:
            yield
        except GithubException as error:
            # A classic token that lacks the scope gets 404.
            if error.status not in (403, 404) or is_rate_limit(error):
                raise
            raise PostingRefused(
                f"GitHub refused the comment ({self._github.quote(error)}). The token needs "
                "`pull-requests: write` (a classic one, the `repo` scope), and the conversation must not be "
                "locked. A workflow that a fork starts has a read-only token."
            ) from None


def _is_by_bot(comment: IssueComment) -> bool:
    # No person's login can hold brackets.
    return comment.user is not None and comment.user.login.endswith("[bot]")
