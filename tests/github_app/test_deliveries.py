"""What the server answers."""

import socket

import pytest
import requests

from tests.support.webhooks import Delivery

OPENED = {
    "action": "opened",
    "installation": {"id": 2},
    "repository": {"id": 1, "full_name": "owner/name"},
    "pull_request": {"number": 1},
}


@pytest.mark.parametrize("signature", [None, "", "sha256=" + "0" * 64, "sha1=0", "é"])
def test_a_missing_or_wrong_signature_is_401(app, signature):
    delivery = Delivery.of("pull_request", OPENED)
    delivery.signature = signature
    assert delivery.send(app.url) == 401
    assert app.jobs() == []


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"{",
        b"[]",
        b"payload=%7B%7D",
        b'{"action": "\xff"}',
        b'{"a":' * 100_000,
        OPENED | {"pull_request": None},
        OPENED | {"pull_request": {"number": "1; rm"}},
        OPENED | {"repository": {"id": 1, "full_name": "../../app"}},
    ],
    ids=range(9),
)
def test_what_github_would_not_send_is_400(app, payload):
    assert Delivery.of("pull_request", payload).send(app.url) == 400
    assert app.jobs() == []


@pytest.mark.parametrize(
    ("event", "payload"),
    [
        ("ping", {"zen": "Yes"}),
        ("star", {"action": "created"}),
        ("pull_request", OPENED | {"action": "assigned"}),
    ],
)
def test_a_ping_or_an_event_of_no_interest_is_200(app, event, payload):
    assert Delivery.of(event, payload).send(app.url) == 200
    assert app.jobs() == []


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 30000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n2000000\r\n" + b" " * (25 * 2**20 + 1),
    ],
    ids=["declared", "chunked"],
)
def test_over_25_mb_is_413_before_the_body_ends(app, rest):
    with socket.create_connection(("127.0.0.1", app.processes[0].port), timeout=60) as connection:
        connection.sendall(b"POST /webhook HTTP/1.1\r\nHost: x\r\nX-Hub-Signature-256: sha256=0\r\n" + rest)
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_metrics_count_the_answers(app):
    Delivery.of("ping", {}).send(app.url)
    assert 'reviewer_deliveries_total{status="200"}' in requests.get(f"{app.url}/metrics", timeout=10).text


def test_a_payload_cannot_forge_a_line_of_the_log(app):
    delivery = Delivery.of("ping\x1b[2J", {})
    delivery.guid = "1 INFO forged"
    delivery.send(app.url)
    assert "\x1b" not in app.log
    assert "forged" not in app.log
