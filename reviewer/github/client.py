"""A repository on GitHub."""

import re
import time
from collections.abc import Callable, Mapping
from urllib.parse import urlsplit

from github import Auth, GithubException
from github.PullRequest import PullRequest as RemotePullRequest

from reviewer.errors import ReviewerError
from reviewer.github import retry
from reviewer.github.connection import Connection, CredentialsRejected
from reviewer.github.location import Location
from reviewer.model.pull_request import PullRequest
from reviewer.prose import visible

_ACTIONS_BOT = "github-actions[bot]"
_INSTALLATION_TOKEN_PREFIX = "ghs_"
_FINE_GRAINED_TOKEN_PREFIX = "github_pat_"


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
        closed=pull.state == "closed",
        head_branch=pull.head.ref,
        head_commit=pull.head.sha,
        base_branch=pull.base.ref,
        base_commit=pull.base.sha,
        created_at=pull.created_at.isoformat(),
        url=pull.html_url,
    )


class GitHubRepository(Connection):
    """A caller that knows the token's `login` saves a request."""

    def __init__(
        self,
        location: Location,
        token: str,
        *,
        login: str | None = None,
        patience: float = retry.MAX_TOTAL_WAIT,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        super().__init__(location.api_url, Auth.Token(token), patience=patience, sleep=sleep)
        self.location = location
        self._token = token
        self._login = login
        self.remote = self._api.get_repo(location.full_name)

    @property
    def has_fine_grained_token(self) -> bool:
        return self._token.startswith(_FINE_GRAINED_TOKEN_PREFIX)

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

    def may_write(self, login: str) -> bool:
        def read() -> bool:
            try:
                return self.remote.get_collaborator_permission(login) in ("admin", "write")
            except GithubException as error:
                # For a bot GitHub says "is not a user", which PyGithub does not class as not found.
                if error.status != 404:
                    raise
                return False

        return self.retrying(read)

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

    def _refusal(self, error: GithubException) -> ReviewerError:
        said = self.quote(error)
        if error.status == 401:
            return CredentialsRejected(
                f"GitHub rejects the token ({said}). Set GITHUB_TOKEN to a current one for {self._api_url}."
            )
        if error.status == 403:
            return PostingRefused(
                f"The token may not read pull requests in {self.location.full_name} ({said}). "
                "Give it `pull-requests: read`, or `pull-requests: write` to post."
            )
        return ReviewerError(
            f"GitHub turned the request down ({said}). Check GITHUB_API_URL and GITHUB_REPOSITORY."
        )
