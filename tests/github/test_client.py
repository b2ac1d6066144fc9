import socket
import time
from math import inf

import pytest

from reviewer.errors import ReviewerError
from reviewer.github.client import connect
from reviewer.github.location import Location
from tests.support.emulator_server import OWNER, TOKENS

UNUSED = Location(full_name="o/r", api_url="http://127.0.0.1", web_url="http://127.0.0.1/o/r")


def test_reads_a_pull_request_in_one_request(pull, proxy):
    pull.hosted.call("POST", f"/issues/{pull.number}/labels", {"labels": ["ai-review"]})
    found = pull.connect().pull_request(pull.number)
    assert (found.title, found.body, found.author, found.draft) == ("Sum faster", "Why", OWNER, True)
    assert (found.head_branch, found.head_commit) == ("first", pull.commits["first"])
    assert (found.base_branch, found.base_commit) == ("main", pull.commits["main"])
    assert found.labels == ("ai-review",)
    assert len(proxy.requests) == 1


def test_the_github_clis_variable_serves_too(pull):
    assert pull.connect(GITHUB_TOKEN="", GH_TOKEN=TOKENS[OWNER] + "\n").login() == OWNER


@pytest.mark.parametrize(
    ("location", "token", "remedy"),
    [
        (None, "secret", "Set GITHUB_REPOSITORY"),
        (UNUSED, " ", "No GitHub token. Set GITHUB_TOKEN"),
        (UNUSED, "secret\nsecret", "stray characters"),
    ],
)
def test_what_is_missing_is_named_before_any_request(location, token, remedy):
    with pytest.raises(ReviewerError, match=remedy) as caught:
        connect(location, {"GITHUB_TOKEN": token})
    assert "secret" not in str(caught.value)


def test_a_bad_token_is_not_retried(pull):
    with pytest.raises(ReviewerError, match=r"rejects the token \(401: Bad credentials\). Set GITHUB_TOKEN"):
        pull.connect(GITHUB_TOKEN="expired").pull_request(pull.number)
    assert pull.waits == []


def test_a_token_that_the_server_echoes_is_hidden(pull, proxy):
    proxy.fail("GET", "/pulls/", 403, f"Denied for {TOKENS[OWNER]}\x1b")
    with pytest.raises(ReviewerError, match=r"Denied for \*\*\*\\x1b\). Give it `pull-requests: read`"):
        pull.connect().pull_request(pull.number)


def test_an_unknown_pull_request_or_repository(pull):
    with pytest.raises(ReviewerError, match="no pull request 99 in owner/project"):
        pull.connect().pull_request(99)
    with pytest.raises(ReviewerError, match="no pull request 1 in owner/absent"):
        pull.connect(GITHUB_REPOSITORY="owner/absent").pull_request(1)


def test_a_bot_that_github_calls_no_user_may_not_write(pull, proxy):
    proxy.fail("GET", "/permission$", 404, "Copilot is not a user")
    assert not pull.connect().may_write("Copilot")


def test_a_server_that_is_not_github(pull, proxy):
    proxy.fail("GET", "/pulls/", 200, "Welcome")
    with pytest.raises(ReviewerError, match="is not GitHub's API"):
        pull.connect().pull_request(pull.number)


def test_a_server_known_by_another_name(pull, proxy):
    github = pull.connect(GITHUB_API_URL=proxy.url.replace("127.0.0.1", "localhost"))
    with pytest.raises(ReviewerError, match=r"calls itself 127\.0\.0\.1"):
        github.pull_request(pull.number)


def test_an_unreachable_server(pull):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        github = pull.connect(GITHUB_API_URL=f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        with pytest.raises(ReviewerError, match=r"No answer from .* Check the network"):
            github.pull_request(pull.number)


def test_server_errors_back_off_and_give_up(pull, proxy):
    proxy.fail("GET", "/pulls/", 503, times=inf)
    with pytest.raises(ReviewerError, match=r"keeps failing \(503"):
        pull.connect().pull_request(pull.number)
    assert pull.waits == [1, 2, 4]


@pytest.mark.parametrize(
    ("status", "message", "headers", "waits"),
    [
        (403, "Slow down", {"retry-after": "7"}, [7, 7]),
        (429, "Slow down", {}, [60, 120]),
        (403, "You have exceeded a secondary rate limit", {}, [60, 120]),
        (403, "API rate limit exceeded", {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}, [1, 1]),
    ],
)
def test_rate_limits_are_waited_out(pull, proxy, status, message, headers, waits):
    proxy.fail("GET", "/pulls/", status, message, headers=headers, times=2)
    assert pull.connect().pull_request(pull.number).title == "Sum faster"
    assert pull.waits == waits


def test_a_distant_reset_is_reported_and_not_waited_for(pull, proxy):
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3000)}
    proxy.fail("GET", "/pulls/", 403, "API rate limit exceeded", headers=headers)
    with pytest.raises(ReviewerError, match=r"rate limit is used up .* Try again in \d\d min"):
        pull.connect().pull_request(pull.number)
    assert pull.waits == []
