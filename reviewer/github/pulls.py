"""Open pull requests, their approvals and their verdict labels."""

from github import GithubException, UnknownObjectException
from github.PullRequest import PullRequest as RemotePullRequest

from reviewer.errors import ReviewerError
from reviewer.github.client import GitHubRepository, PostingRefused, describe
from reviewer.github.retry import is_rate_limit
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import VERDICTS, Verdict

_LABELS = {verdict: f"reviewer:{verdict}" for verdict in VERDICTS}
# Anyone can approve a public pull request; GitHub gives no weight to these.
_OUTSIDERS = ("NONE", "CONTRIBUTOR", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR", "MANNEQUIN")


def open_pull_requests(github: GitHubRepository) -> list[PullRequest]:
    def read() -> list[PullRequest]:
        try:
            # One that opens while we page pushes another onto two pages.
            return list({pull.number: describe(pull) for pull in github.remote.get_pulls("open")}.values())
        except UnknownObjectException:
            raise ReviewerError(
                f"GitHub finds no repository {github.location.full_name}. Check GITHUB_REPOSITORY; "
                "a private repository also looks missing to a token without access to it."
            ) from None

    return github.retrying(read)


def is_approved_at_head(github: GitHubRepository, pull: PullRequest) -> bool:
    """Whether someone's last word approves this very commit, and nobody's asks for changes."""
    reviews = github.retrying(lambda: list(github.remote.get_pull(pull.number).get_reviews()))
    last = {
        review.user.login: review
        for review in reviews
        if review.user and review.state in ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")
        if review.author_association not in _OUTSIDERS
    }.values()
    approved = any(review.state == "APPROVED" and review.commit_id == pull.head_commit for review in last)
    return approved and not any(review.state == "CHANGES_REQUESTED" for review in last)


def set_verdict_label(github: GitHubRepository, pull: PullRequest, verdict: Verdict) -> None:
    label, ours = _LABELS[verdict], set(pull.labels) & set(_LABELS.values())

    def write() -> None:
        # For its address: PyGithub takes the redirect of a write to a renamed repository for success.
        remote = github.fetch_pull(pull.number)
        try:
            if label not in ours:
                # PyGithub's own method sends a bare list, which GitHub no longer describes.
                body = {"labels": [label]}
                remote.requester.requestJsonAndCheck("POST", f"{remote.issue_url}/labels", input=body)
            for stale in ours - {label}:
                _remove_label(remote, stale)
        except GithubException as error:
            if error.status not in (403, 404) or is_rate_limit(error):
                raise
            raise PostingRefused(
                f"GitHub refused the label ({github.quote(error)}). The token needs `pull-requests: write`."
            ) from None

    if ours != {label}:
        github.retrying(write)


def _remove_label(pull: RemotePullRequest, label: str) -> None:
    try:
        pull.remove_from_labels(label)
    except GithubException as error:
        # It is gone already. GitHub's words for that are not ones that PyGithub classes as not found.
        if error.status != 404:
            raise
