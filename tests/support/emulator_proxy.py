"""Stands between our code and the emulator: records requests, validates them, and injects faults.

It also supplies what GitHub does and the emulator does not: see `_in_place_of_emulator` and `_move_head`.
"""

import json
import math
import re
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

APP = "review-app"
MAX_COMMENT = 65_536
_HOP_BY_HOP = {"connection", "content-length", "keep-alive", "transfer-encoding", "date"}


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    token: str = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def path(self):
        return self.target.partition("?")[0]


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    headers: dict

    @classmethod
    def of(cls, status, data, headers=None):
        return cls(status, json.dumps(data).encode(), {"content-type": "application/json", **(headers or {})})


@dataclass
class _Rule:
    method: str
    pattern: str
    times: float
    handle: Callable


class Proxy:
    def __init__(self, emulator_port, description):
        self.logins = {}
        self._emulator_port = emulator_port
        self._description = description
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.reset()
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def reset(self):
        self.requests, self.violations, self._rules = [], [], []
        self.statuses, self.workflow_runs = defaultdict(list), defaultdict(list)

    @property
    def writes(self):
        """The methods of the requests that meant to change something."""
        return [r.method for r in self.requests if r.method != "GET" and r.path != "/graphql"]

    def fail(
        self, method, pattern, status, message="Fault", *, headers=None, times=1, after_forwarding=False
    ):
        """Answer matching requests with an error; with `status=None`, hang up instead."""

        def handle(request):
            if after_forwarding:
                self._serve(request)
            return status and Answer.of(status, {"message": message}, headers)

        self._rules.append(_Rule(method, pattern, times, handle))

    def before(self, method, pattern, action, *, times=1):
        """Hold a matching request while `action` runs: a race, in an order of the test's choosing."""

        def handle(request):
            action()
            return self._serve(request)

        self._rules.append(_Rule(method, pattern, times, handle))

    def supply(self, method, pattern, handle, *, times=math.inf):
        """Answer matching requests in the emulator's place."""
        self._rules.append(_Rule(method, pattern, times, handle))

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            if request.path != "/graphql":
                problems = self._description.violations(request.method, request.target, request.body)
                self.violations += [f"{request.method} {request.target}: {problem}" for problem in problems]
            handle = self._serve
            for rule in self._rules:
                if rule.times and rule.method == request.method and re.search(rule.pattern, request.path):
                    rule.times -= 1
                    handle = rule.handle
                    break
        return handle(request)

    def _serve(self, request):
        answer = self._in_place_of_emulator(request) or self._move_head(request, self._forward(request))
        if answer.status == 201 and request.path.endswith("/access_tokens"):
            self.logins[json.loads(answer.body)["token"]] = f"{APP}[bot]"
        return answer

    def _in_place_of_emulator(self, request):
        login = self.logins.get(request.token)
        is_app_jwt = request.token.startswith("eyJ")
        if login is None and not is_app_jwt:
            return Answer.of(401, {"message": "Bad credentials"})
        if request.path == "/user" and (is_app_jwt or login.endswith("[bot]")):
            return Answer.of(403, {"message": "Resource not accessible by integration"})
        if request.path == "/graphql" and json.loads(request.body)["query"] == "query { viewer { login } }":
            return Answer.of(200, {"data": {"viewer": {"login": login}}})
        if asked := re.fullmatch(r"/repos/([^/]+/[^/]+)/commits/(\w+)/statuses", request.path):
            return Answer.of(200, self.statuses[asked[1], asked[2]])
        if asked := re.fullmatch(r"/repos/([^/]+/[^/]+)/actions/runs", request.path):
            runs = self.workflow_runs[asked[1]]
            runs = [
                run for run in runs if "head_sha=" not in request.target or run["head_sha"] in request.target
            ]
            return Answer.of(200, {"total_count": len(runs), "workflow_runs": runs})
        if request.path.endswith("/annotations"):
            # GitHub gives a plain list.
            return Answer.of(200, json.loads(self._forward(request).body)["check_annotations"])
        if request.method == "PATCH" and "/check-runs/" in request.path:
            return self._forward(self._with_earlier_annotations(request))
        is_comment = "/comments" in request.path and request.body
        if is_comment and len(json.loads(request.body).get("body", "").encode()) > MAX_COMMENT:
            return Answer.of(422, {"message": "Validation Failed"})
        return None

    def _with_earlier_annotations(self, request):
        """GitHub adds to a check run's annotations, where the emulator replaces them."""
        body = json.loads(request.body)
        earlier = self._forward(
            Request("GET", f"{request.path}/annotations?per_page=100", request.token, b"")
        )
        body["output"]["annotations"][:0] = json.loads(earlier.body)["check_annotations"]
        return replace(request, body=json.dumps(body).encode())

    def _move_head(self, request, answer):
        """The emulator's pull requests keep their first head, wherever the branch goes."""
        if answer.status != 200 or not re.fullmatch(r"/repos/[^/]+/[^/]+/pulls/\d+", request.path):
            return answer
        pull = json.loads(answer.body)
        head = pull["head"]
        target = f"/repos/{head['repo']['full_name']}/git/ref/heads/{head['ref']}"
        branch = self._forward(Request("GET", target, request.token, b""))
        if branch.status == 200:
            head["sha"] = json.loads(branch.body)["object"]["sha"]
        return Answer.of(200, pull, answer.headers)

    def _forward(self, request):
        connection = HTTPConnection("127.0.0.1", self._emulator_port, timeout=30)
        try:
            headers = {"Authorization": f"Bearer {request.token}", "Content-Type": "application/json"}
            headers["Host"] = self.url.removeprefix("http://")  # It builds links to further pages from this.
            connection.request(request.method, request.target, request.body or None, headers)
            response = connection.getresponse()
            kept = {k.lower(): v for k, v in response.getheaders() if k.lower() not in _HOP_BY_HOP}
            return Answer(response.status, response.read(), kept)
        finally:
            connection.close()


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        token = self.headers.get("Authorization", "").rpartition(" ")[2]
        answer = self.server.proxy.answer(Request(self.command, self.path, token, body))
        if answer is None:
            return
        self.send_response(answer.status)
        for name, value in {**answer.headers, "content-length": len(answer.body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body)

    def handle(self):
        # Tests kill the App in the middle of a request.
        with suppress(ConnectionError):
            super().handle()

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        """Requests are in `Proxy.requests`, not on stderr."""
