"""`reviewer app setup` in a browser, against a stand-in for GitHub's pages."""

import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.browser import unreadable
from tests.support.emulator_proxy import Answer

NAME = '"><img src=x onerror=alert(1)>'


class GitHubPages(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        manifest = json.loads(form["manifest"][0])
        address = urlsplit(self.path)
        self.server.received.append((address.path, manifest))
        back = f"{manifest['redirect_url']}?code=the-code&{address.query}"
        self.answer(f'<a href="{escape(back)}">Create GitHub App</a>')

    def do_GET(self):
        self.answer("<h1>Install</h1>")

    def answer(self, page):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_):
        """What came is in `received`."""


@pytest.fixture
def github(emulator, proxy):
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHubPages) as server:
        server.received = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        app = {"id": 7, "pem": emulator.app_key, "webhook_secret": "hush", "html_url": f"{server.url}/apps/a"}
        proxy.supply("POST", "^/app-manifests/the-code/conversions$", lambda _: Answer.of(201, app))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def start(github, proxy, browser, screen, tmp_path):
    """Run the command, and open the address that it prints."""
    environ = {"GITHUB_API_URL": proxy.url, "GITHUB_SERVER_URL": github.url}
    environ["REVIEWER_APP_DATA"] = str(tmp_path / "data")

    def start(*flags):
        command = [sys.executable, "-m", "reviewer", "app", "setup", "--url=https://r.example.com", *flags]
        process = subprocess.Popen(command, env=os.environ | environ, stdout=subprocess.PIPE, text=True)
        stack.enter_context(process)
        stack.callback(process.kill)
        page = stack.enter_context(browser.new_page(viewport=screen))
        process.stdout.readline()
        page.goto(process.stdout.readline().strip())
        return process, page

    with ExitStack() as stack:
        yield start


def facts(page):
    return dict(zip(page.locator("dt").all_inner_texts(), page.locator("dd").all_inner_texts(), strict=True))


def test_the_page_says_what_will_be_created_and_leads_on_to_installing(start, github, tmp_path):
    process, page = start("--org=team", f"--name={NAME}")
    said = facts(page)
    assert said["Name"].startswith(NAME)
    assert said["Owner"].startswith(f"The organisation team on {github.url}.")
    assert said["Webhook address"] == "https://r.example.com/webhook"
    assert said["Permissions"].splitlines() == [
        "Read and write: checks, pull requests",
        "Read only: actions, contents, issues, merge queues, metadata, statuses",
    ]
    assert unreadable(page) == []
    assert (github.received, list((tmp_path / "data").iterdir())) == ([], [])

    page.get_by_role("button", name="Continue to GitHub").click()
    page.get_by_role("link", name="Create GitHub App").click()
    page.wait_for_url(f"{github.url}/apps/a/installations/new")
    assert process.wait(60) == 0
    ((path, manifest),) = github.received
    assert (path, manifest["name"]) == ("/organizations/team/settings/apps/new", NAME)
    assert manifest["hook_attributes"]["url"] == said["Webhook address"]
    stored = {f"Will be stored in {file}": file.read_text() for file in (tmp_path / "data").iterdir()}
    assert "PRIVATE KEY" in stored[said["Private key"]]
    assert "hush" in stored[said["Webhook secret"]]


def test_without_an_organisation_the_owner_is_whoever_is_signed_in(start):
    _, page = start()
    assert facts(page)["Owner"].startswith("The account that you are signed in to on ")
