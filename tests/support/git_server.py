"""`git http-backend` on loopback: the transport that the GitHub emulator lacks."""

import os
import subprocess
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.repository import Repo


@pytest.fixture
def git_server(tmp_path):
    server = GitServer(tmp_path / "served")
    yield server
    server.close()


class GitServer:
    """Open to all until `tokens` is a collection. `logins` has each request's Authorization headers."""

    def __init__(self, root):
        self.root, self.tokens, self.logins = root, None, []
        self.bytes_sent, self.before_pack = 0, None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.git = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def create(self, full_name):
        """A bare repository, served at `url`/`full_name`. Push to its path."""
        bare = Repo(self.root / full_name)
        bare.path.mkdir(parents=True)
        bare.git("init", "-q", "--bare", "-b", "main", "--template=")
        bare.git("config", "uploadpack.allowFilter", "true")
        bare.git("config", "uploadpack.allowAnySHA1InWant", "true")
        return bare

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def basic(token):
    return "Basic " + b64encode(f"x-access-token:{token}".encode()).decode()


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        git, logins = self.server.git, self.headers.get_all("Authorization", [])
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        git.logins.append(logins)
        if len(logins) > 1:
            return self._answer(400, {}, b"")
        if git.tokens is not None and not set(logins) & set(map(basic, list(git.tokens))):
            return self._answer(401, {"WWW-Authenticate": 'Basic realm="git"'}, b"")
        path, _, query = self.path.partition("?")
        environ = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(git.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path.replace(".git/", "/", 1),
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(["git", "http-backend"], input=body, env=environ, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        git.bytes_sent += len(content)
        if git.before_pack and b"PACK" in content:
            action, git.before_pack = git.before_pack, None
            return action()
        return self._answer(int(headers.pop("Status", "200")[:3]), headers, content)

    do_GET = do_POST = serve

    def _answer(self, status, headers, content):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        """Keeps requests off stderr."""
