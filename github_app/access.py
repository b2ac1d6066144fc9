"""Tokens and rate limits. Both live in this process's memory alone."""

import time
from contextlib import closing

from github_app.config import Config
from github_app.job import Job
from reviewer.github.app import GitHubApp, Token
from reviewer.github.client import GitHubRepository
from reviewer.github.connection import RateLimited

# A longer wait goes back to the queue, so that it holds up no other job.
_PATIENCE = 3
# A token must outlast the job that starts with it.
_MIN_TOKEN_SECONDS = 20 * 60


class Access:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._login = ""
        self._tokens: dict[tuple[int, int], Token] = {}
        self._paused_until: dict[int, float] = {}

    def app(self) -> closing[GitHubApp]:
        config = self._config
        return closing(GitHubApp(config.server.api_url, config.app_id, config.key, patience=_PATIENCE))

    def token(self, job: Job) -> str:
        return self._current_token(job).token

    def _current_token(self, job: Job) -> Token:
        if (left := self._paused_until.get(job.installation, 0) - time.time()) > 0:
            raise RateLimited("The installation is waiting for its rate limit.", left)
        key = (job.installation, job.repository_id)
        token = self._tokens.get(key)
        if token is None or not _still_serves(token, job):
            with self.app() as app:
                self._login = self._login or app.login()
                token = self._tokens[key] = app.token_for(*key)
        return token

    def repository(self, job: Job) -> closing[GitHubRepository]:
        token = self._current_token(job)
        location = self._config.server.repository(_repository_name(token, job))
        return closing(GitHubRepository(location, token.token, login=self._login, patience=_PATIENCE))

    def forget_token(self, job: Job) -> None:
        self._tokens.pop((job.installation, job.repository_id), None)

    def pause(self, installation: int, seconds: float) -> None:
        self._paused_until[installation] = time.time() + seconds


def _still_serves(token: Token, job: Job) -> bool:
    # Where the names differ either may be the old one, and a new token tells.
    has_same_name = _repository_name(token, job) == job.repository
    return has_same_name and token.expires_at.timestamp() - time.time() >= _MIN_TOKEN_SECONDS


def _repository_name(token: Token, job: Job) -> str:
    """The repository may have been renamed while the job waited. Its id, and so its token, still holds."""
    return token.repositories[0].full_name if token.repositories else job.repository
