"""Holds the emulator's deliveries until a test passes them on, and keeps GitHub's log of them."""

import hmac
import json
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from uuid import uuid4

import requests

SECRET = "a secret for tests"


@dataclass
class Delivery:
    event: str
    body: bytes
    signature: str
    guid: str = field(default_factory=lambda: str(uuid4()))
    status: int = 0

    @classmethod
    def of(cls, event, payload):
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        return cls(event, body, "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest())

    @property
    def headers(self):
        return {
            "X-GitHub-Event": self.event,
            "X-GitHub-Delivery": self.guid,
            "X-Hub-Signature-256": self.signature,
        }

    def send(self, url):
        try:
            self.status = requests.post(
                f"{url}/webhook", self.body, headers=self.headers, timeout=10
            ).status_code
        except requests.ConnectionError:
            self.status = 502
        return self.status


class Webhooks:
    def __init__(self):
        self.reset()
        # One thread keeps them in order.
        self._server = HTTPServer(("127.0.0.1", 0), _Handler)
        self._server.webhooks = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def reset(self):
        self.waiting, self.sent = [], []

    def send(self, url):
        while self.waiting:
            delivery = self.waiting.pop(0)
            delivery.send(url)
            self.sent.append(delivery)

    def log(self):
        """As GET /app/hook/deliveries gives it."""
        now = datetime.now(UTC).isoformat()
        return [
            {
                "id": id,
                "guid": sent.guid,
                "event": sent.event,
                "status_code": sent.status,
                "delivered_at": now,
            }
            for id, sent in reversed(list(enumerate(self.sent)))
        ]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        delivery = Delivery(self.headers["X-GitHub-Event"], body, self.headers["X-Hub-Signature-256"])
        self.server.webhooks.waiting.append(delivery)
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        """Keeps requests off stderr."""
