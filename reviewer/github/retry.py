"""When to try again, and after how long.

PyGithub's own retry stays off: it resends a POST after a 5xx, and GitHub may have acted on the first.
"""

import time
from json import JSONDecodeError

import requests
from github import GithubException, RateLimitExceededException

ATTEMPTS = 4
MAX_TOTAL_WAIT = 180
FAILURES = (GithubException, requests.RequestException, JSONDecodeError)


def is_rate_limit(error: Exception) -> bool:
    if not isinstance(error, GithubException) or error.status not in (403, 429):
        return False
    headers = error.headers or {}
    return (
        error.status == 429
        or isinstance(error, RateLimitExceededException)
        or "retry-after" in headers
        or headers.get("x-ratelimit-remaining") == "0"
    )


def seconds_to_wait(error: Exception, earlier_failures: int) -> float | None:
    """None when trying again would not help."""
    backoff = 2.0**earlier_failures
    if not isinstance(error, GithubException):
        return None if isinstance(error, requests.exceptions.SSLError) else backoff
    if error.status < 500 and not is_rate_limit(error):
        return None
    headers = error.headers or {}
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if error.status >= 500:
        return backoff
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        # The reset comes at some point within the second that it names.
        return max(int(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return 60 * backoff
