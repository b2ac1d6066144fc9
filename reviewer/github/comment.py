"""Keeps one comment on a pull request up to date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from github import GithubException, UnknownObjectException
from github.IssueComment import IssueComment
from github.PullRequest import PullRequest as RemotePullRequest
from msgspec import Struct

from reviewer.github.client import GitHubRepository, PostingRefused
from reviewer.github.retry import is_rate_limit
from reviewer.report.comment_state import has_marker, read_state
from reviewer.report.markdown import render
from reviewer.results import Review

Outcome = Literal["created", "updated", "unchanged", "superseded", "not-created"]

_SENTENCES: dict[Outcome, str] = {
    "created": "Posted the comment",
    "updated": "Updated the comment",
    "unchanged": "The comment is up to date",
    "superseded": "Left the comment alone, since the reviewed commit is not the pull request's newest",
    "not-created": "Posted no comment",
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
) -> Posted:
    """Create or update our comment; without `create`, only update.

    `is_ancestor(older, newer)` must answer False for a commit that it does not know.
    """
    return github.retrying(_Posting(github, number, review, is_ancestor, create).attempt)


class _Posting:
    """Every attempt looks before it writes, so a retry finds what a request that seemed to fail did."""

    def __init__(
        self,
        github: GitHubRepository,
        number: int,
        review: Review,
        is_ancestor: Callable[[str, str], bool],
        create: bool,
    ) -> None:
        self._github = github
        self._number = number
        self._review = review
        self._is_ancestor = is_ancestor
        self._create = create
        self._login = github.login()
        self._last_write: Outcome = "unchanged"

    def attempt(self) -> Posted:
        pull = self._github.fetch_pull(self._number)
        if posted := self._update(pull):
            return posted
        if not self._create:
            return Posted("not-created")
        self._last_write = "created"
        with self._naming_refusals():
            created = pull.create_issue_comment(render(self._review, self._github.location.web_url))
        self._login = created.user.login
        # Another run may have found no comment either.
        return self._update(pull) or Posted("created", created.html_url)

    def _update(self, pull: RemotePullRequest) -> Posted | None:
        """Leave only our oldest comment, which every racing run agrees on. None if there is none."""
        ours = sorted(filter(self._is_ours, pull.get_issue_comments()), key=lambda comment: comment.id)
        if not ours:
            return None
        comment, *duplicates = ours
        state = read_state(comment.body)
        ticks = state.ticks.union(*(read_state(duplicate.body).ticks for duplicate in duplicates))
        body = render(self._review, self._github.location.web_url, ticks=ticks)
        if comment.body.replace("\r\n", "\n").replace("\n- [X]", "\n- [x]").strip() == body.strip():
            outcome = self._last_write
        elif self._may_replace(state.head_commit):
            outcome = self._last_write = "updated"
            with self._naming_refusals():
                try:
                    comment.edit(body)
                except UnknownObjectException:  # Someone deleted it just now.
                    return None
        else:
            outcome = "superseded"
        for duplicate in duplicates:
            with self._naming_refusals(), suppress(UnknownObjectException):
                duplicate.delete()
        return Posted(outcome, comment.html_url)

    def _is_ours(self, comment: IssueComment) -> bool:
        author = comment.user.login if comment.user else ""
        return author.lower() == self._login.lower() and has_marker(comment.body or "")

    def _may_replace(self, recorded: str | None) -> bool:
        # GitHub has no conditional edit, so the head is read at the last moment, and a run that is
        # behind it never writes: the head's own run could write between our look and our edit.
        head = self._github.fetch_pull(self._number).head.sha
        reviewed = self._review.head_commit
        if reviewed == head:
            return True
        is_ahead = self._is_ancestor(head, reviewed)
        return is_ahead and (
            recorded is None or recorded == reviewed or self._is_ancestor(recorded, reviewed)
        )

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
                "locked. A workflow that a fork or Dependabot starts has a read-only token."
            ) from None
