"""Talking to GitHub's API: trying again, and what its failures mean for the user."""

import time
from collections.abc import Callable
from math import ceil
from typing import TypeVar

import requests
from github import Auth, Github, GithubException

from reviewer.errors import ReviewerError
from reviewer.github import retry
from reviewer.prose import shorten, visible

T = TypeVar("T")


class Unavailable(ReviewerError):
    """GitHub failed, or did not answer. It may well work later."""


class RateLimited(Unavailable):
    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class CredentialsRejected(ReviewerError):
    """The token is wrong, or has expired."""


class Connection:
    """Not safe to share between threads. `patience` is how many seconds one action may spend waiting."""

    def __init__(
        self,
        api_url: str,
        auth: Auth.Auth | None,
        *,
        patience: float = retry.MAX_TOTAL_WAIT,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._api_url, self._patience, self._sleep = api_url, patience, sleep
        self._secret = auth.token if isinstance(auth, Auth.Token) else None
        self._api = Github(
            auth=auth,
            base_url=api_url,
            user_agent="premerge-reviewer",
            per_page=100,
            lazy=True,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )

    def close(self) -> None:
        self._api.close()

    def retrying(self, action: Callable[[], T]) -> T:
        """Run `action`, and again from its start after a passing failure. It must be safe to repeat."""
        attempt, waited = 0, 0.0
        while True:
            try:
                return action()
            except retry.FAILURES as error:
                attempt += 1
                wait = retry.seconds_to_wait(error, attempt - 1)
                if wait is None or attempt == retry.ATTEMPTS or waited + wait > self._patience:
                    raise self._explain(error, wait or 0) from None
                waited += wait
                self._sleep(wait)

    def quote(self, error: GithubException) -> str:
        """GitHub's status and words, fit to print."""
        message = error.data.get("message") if isinstance(error.data, dict) else None
        words = f": {message}" if message else ""
        words = words.replace(self._secret, "***") if self._secret else words
        return f"{error.status}{shorten(visible(words), 300)}"

    def _explain(self, error: Exception, wait: float) -> ReviewerError:
        url = self._api_url
        if isinstance(error, requests.exceptions.SSLError):
            return Unavailable(
                f"No trusted connection to {url}. Check GITHUB_API_URL, or set REQUESTS_CA_BUNDLE."
            )
        if not isinstance(error, GithubException):
            return Unavailable(
                f"No answer from {url} ({type(error).__name__}). Check the network and GITHUB_API_URL."
            )
        said = self.quote(error)
        if retry.is_rate_limit(error):
            minutes = max(ceil(wait / 60), 1)
            return RateLimited(f"GitHub's rate limit is used up ({said}). Try again in {minutes} min.", wait)
        if error.status >= 500:
            return Unavailable(f"GitHub keeps failing ({said}). Try again later.")
        return self._refusal(error)

    def _refusal(self, error: GithubException) -> ReviewerError:
        return ReviewerError(f"GitHub turned the request down ({self.quote(error)}). Check GITHUB_API_URL.")
