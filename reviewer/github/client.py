"""A repository on GitHub, and what its failures mean for the user."""

import re
import time
from collections.abc import Callable, Mapping
from math import ceil
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from github import Auth, Github, GithubException
from github.PullRequest import PullRequest as RemotePullRequest

from reviewer.errors import ReviewerError
from reviewer.github import retry
from reviewer.github.location import Location
from reviewer.prose import shorten, visible
from reviewer.pull_request import PullRequest

T = TypeVar("T")

_ACTIONS_BOT = "github-actions[bot]"
_INSTALLATION_TOKEN_PREFIX = "ghs_"


class PostingRefused(ReviewerError):
    """The token is valid, but may not read the pull request or comment on it."""


def connect(
    location: Location | None, environ: Mapping[str, str], *, sleep: Callable[[float], None] = time.sleep
) -> "GitHubRepository":
    """Makes no request yet."""
    if location is None:
        raise ReviewerError(
            "Cannot tell which GitHub repository this is. Set GITHUB_REPOSITORY to owner/name and, "
            "for Enterprise Server, GITHUB_SERVER_URL or GITHUB_API_URL to its https:// address."
        )
    token = environ.get("GITHUB_TOKEN", "").strip() or environ.get("GH_TOKEN", "").strip()
    if not token:
        raise ReviewerError(
            "No GitHub token. Set GITHUB_TOKEN to one with `pull-requests: write`; "
            "with the GitHub CLI: GITHUB_TOKEN=$(gh auth token)."
        )
    # The HTTP library would quote such a token in its own error.
    if not re.fullmatch(r"[!-~]+", token):
        raise ReviewerError("The GitHub token holds spaces or stray characters. Set GITHUB_TOKEN afresh.")
    return GitHubRepository(location, token, sleep=sleep)


def describe(pull: RemotePullRequest) -> PullRequest:
    return PullRequest(
        number=pull.number,
        title=pull.title,
        body=pull.body or "",
        author=pull.user.login if pull.user else "",
        labels=tuple(label.name for label in pull.labels),
        draft=bool(pull.draft),
        head_branch=pull.head.ref,
        head_commit=pull.head.sha,
        base_branch=pull.base.ref,
        base_commit=pull.base.sha,
        created_at=pull.created_at.isoformat(),
        url=pull.html_url,
    )


class GitHubRepository:
    """Not safe to share between threads. A caller that knows the token's `login` saves a request."""

    def __init__(
        self,
        location: Location,
        token: str,
        *,
        login: str | None = None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.location = location
        self._token = token
        self._login = login
        self._sleep = sleep
        self._api = Github(
            auth=Auth.Token(token),
            base_url=location.api_url,
            user_agent="premerge-reviewer",
            per_page=100,
            lazy=True,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )
        self.remote = self._api.get_repo(location.full_name)

    def pull_request(self, number: int) -> PullRequest:
        return describe(self.retrying(lambda: self.fetch_pull(number)))

    def fetch_pull(self, number: int) -> RemotePullRequest:
        """PyGithub's own object, for this package's use within `retrying`."""
        try:
            pull = self.remote.get_pull(number).complete()
        except GithubException as error:
            if error.status != 404:
                raise
            raise ReviewerError(
                f"GitHub finds no pull request {number} in {self.location.full_name}. Check the number and "
                "GITHUB_REPOSITORY; a private repository also looks missing to a token without access to it."
            ) from None
        if pull.head is None:
            raise ReviewerError(f"{self.location.api_url} is not GitHub's API. Check GITHUB_API_URL.")
        # PyGithub follows the links in an answer, and fails an assertion on one that leads elsewhere.
        if (address := urlsplit(pull.issue_url).netloc).lower() != urlsplit(self.location.api_url).netloc:
            raise ReviewerError(
                f"{self.location.api_url} calls itself {visible(address)}. Put that in GITHUB_API_URL."
            )
        return pull

    def login(self) -> str:
        """The name under which this token comments."""
        self._login = self._login or self.retrying(self._user_login) or self.retrying(self._bot_login)
        return self._login

    def retrying(self, action: Callable[[], T]) -> T:
        """Run `action`, and again from its start after a passing failure. It must be safe to repeat."""
        attempt, waited = 0, 0.0
        while True:
            try:
                return action()
            except retry.FAILURES as error:
                attempt += 1
                wait = retry.seconds_to_wait(error, attempt - 1)
                if wait is None or attempt == retry.ATTEMPTS or waited + wait > retry.MAX_TOTAL_WAIT:
                    raise self._explain(error, wait or 0) from None
                waited += wait
                self._sleep(wait)

    def quote(self, error: GithubException) -> str:
        """GitHub's status and words, fit to print."""
        message = error.data.get("message") if isinstance(error.data, dict) else None
        words = f": {message}".replace(self._token, "***") if message else ""
        return f"{error.status}{shorten(visible(words), 300)}"

    def _user_login(self) -> str | None:
        # GET /user refuses the tokens of Actions and of App installations.
        if self._token.startswith(_INSTALLATION_TOKEN_PREFIX):
            return None
        try:
            return self._api.get_user().login
        except GithubException as error:
            if error.status != 403 or retry.is_rate_limit(error):
                raise
            return None

    def _bot_login(self) -> str:
        try:
            _, answer = self._api.requester.graphql_query("query { viewer { login } }", {})
        except GithubException as error:
            if error.status not in (403, 404) or retry.is_rate_limit(error):
                raise
            # A gateway that passes REST alone. The first comment that we create corrects this guess.
            return _ACTIONS_BOT
        # GraphQL leaves the suffix off a bot's name in some places; REST never does.
        return str(answer["data"]["viewer"]["login"]).removesuffix("[bot]") + "[bot]"

    def _explain(self, error: Exception, wait: float) -> ReviewerError:
        if isinstance(error, GithubException) and error.status == 403 and not retry.is_rate_limit(error):
            return PostingRefused(
                f"The token may not read pull requests in {self.location.full_name} ({self.quote(error)}). "
                "Give it `pull-requests: read`, or `pull-requests: write` to post."
            )
        return ReviewerError(self._cause_and_remedy(error, wait))

    def _cause_and_remedy(self, error: Exception, wait: float) -> str:
        api_url = self.location.api_url
        if isinstance(error, requests.exceptions.SSLError):
            return f"No trusted connection to {api_url}. Check GITHUB_API_URL, or set REQUESTS_CA_BUNDLE."
        if not isinstance(error, GithubException):
            return f"No answer from {api_url} ({type(error).__name__}). Check the network and GITHUB_API_URL."
        said = self.quote(error)
        if retry.is_rate_limit(error):
            return f"GitHub's rate limit is used up ({said}). Try again in {max(ceil(wait / 60), 1)} min."
        if error.status == 401:
            return f"GitHub rejects the token ({said}). Set GITHUB_TOKEN to a current one for {api_url}."
        if error.status >= 500:
            return f"GitHub keeps failing ({said}). Try again later."
        return f"GitHub turned the request down ({said}). Check GITHUB_API_URL and GITHUB_REPOSITORY."
