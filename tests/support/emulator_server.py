"""Runs the GitHub emulator on loopback, with two users and two Apps."""

import json
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from itertools import cycle

import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from github import Auth

from tests.support.emulator_proxy import APP, Proxy
from tests.support.openapi import github_description
from tests.support.programs import require, search_path
from tests.support.webhooks import SECRET, Webhooks

OWNER, VISITOR = "owner", "visitor"
TOKENS = {OWNER: "ghp_of_the_owner", VISITOR: "ghp_of_the_visitor"}
# The emulator allows a token 5,000 requests an hour, and setting a large reading takes more.
_SCENE_TOKENS = [f"ghp_for_scenes_{number}" for number in range(10)]
APP_IDS = {"github-actions": 1, APP: 2}
PERMISSIONS = {"contents": "read", "pull_requests": "write", "checks": "write"}


class Emulator:
    """Its own calls set the reading, so they go round the proxy and are neither recorded nor faulted."""

    def __init__(self, port, proxy, webhooks, app_key):
        self.proxy = proxy
        self.webhooks = webhooks
        self.app_key = app_key
        self._url = f"http://127.0.0.1:{port}"
        self._scene_tokens = cycle(_SCENE_TOKENS)
        self._session = requests.Session()
        self._session.trust_env = False

    def call(self, method, path, body=None, *, token=None):
        headers = {"Authorization": f"Bearer {token or next(self._scene_tokens)}"}
        response = self._session.request(method, self._url + path, json=body, headers=headers, timeout=30)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def installation_token(self, app="github-actions", **permissions):
        jwt = Auth.AppAuth(APP_IDS[app], self.app_key).create_jwt()
        path = f"/app/installations/{APP_IDS[app]}/access_tokens"
        token = self.call("POST", path, {"permissions": PERMISSIONS | permissions}, token=jwt)["token"]
        self.proxy.logins[token] = f"{app}[bot]"
        return token

    def close(self):
        self._session.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running_emulator(folder):
    program, port, key = require("emulate"), free_port(), _private_key()
    with ExitStack() as stack:
        webhooks = Webhooks()
        stack.callback(webhooks.close)
        (folder / "seed.json").write_text(json.dumps(_seed(key, webhooks.url)))
        proxy = Proxy(port, github_description())
        stack.callback(proxy.close)
        proxy.logins = {token: login for login, token in TOKENS.items()}
        # Links in its answers must lead back through the proxy.
        options = f"--service github --host 127.0.0.1 --port {port} --base-url {proxy.url} --seed seed.json"
        log = stack.enter_context((folder / "log").open("w"))
        process = subprocess.Popen(
            [program, "start", *options.split()],
            cwd=folder,
            env={"PATH": search_path()},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        stack.callback(process.wait)
        stack.callback(process.kill)
        emulator = Emulator(port, proxy, webhooks, key)
        stack.callback(emulator.close)
        _wait_until_up(emulator, process, folder / "log")
        yield emulator


def _wait_until_up(emulator, process, log):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        try:
            emulator.call("GET", "/user")
        except requests.ConnectionError:
            time.sleep(0.05)
        else:
            return
    raise RuntimeError(f"The emulator did not start:\n{log.read_text()}")


def _private_key():
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode()


def _seed(app_key, webhook_url):
    apps = [
        {
            "app_id": number,
            "slug": slug,
            "name": slug,
            "private_key": app_key,
            "permissions": PERMISSIONS,
            "installations": [{"installation_id": number, "account": OWNER, "repository_selection": "all"}],
        }
        for slug, number in APP_IDS.items()
    ]
    events = ["pull_request", "issue_comment", "check_run", "check_suite"]
    apps[-1] |= {"events": events, "webhook_url": webhook_url, "webhook_secret": SECRET}
    owned = [*TOKENS.items(), *((OWNER, token) for token in _SCENE_TOKENS)]
    return {
        "tokens": {token: {"login": login, "scopes": ["repo", "user"]} for login, token in owned},
        "github": {"users": [{"login": login} for login in TOKENS], "apps": apps},
    }
