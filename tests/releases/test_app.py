"""The new App takes over from a release's: its data folder, routes and variables."""

import re
import socket
import subprocess
from html import unescape

import pytest
import requests
from click.testing import CliRunner

from reviewer.cli.main import cli
from tests.support.app import INSTALLATION, App, InstalledProject, supply_delivery_log
from tests.support.emulator_proxy import Answer
from tests.support.waiting import wait_for
from tests.support.webhooks import SECRET


@pytest.fixture
def app(emulator, proxy, git_server, tmp_path):
    supply_delivery_log(emulator)
    with App(tmp_path, emulator, git_server) as app:
        yield app


def register(version, app, emulator):
    """Go through `app setup` as a browser would, so that the identity is in the data folder alone."""
    for name in ("ID", "SECRET", "KEY_FILE"):
        del app.environ[f"REVIEWER_APP_{name}"]
    page_url = f"{emulator.proxy.url}/apps/mine"
    made = {"id": INSTALLATION, "pem": emulator.app_key, "webhook_secret": SECRET, "html_url": page_url}
    emulator.proxy.supply("POST", "^/app-manifests/the-code/conversions$", lambda _: Answer.of(201, made))
    command = version.command("app", "setup", "--url=https://reviewer.example.com")
    with subprocess.Popen(command, env=app.environ, stdout=subprocess.PIPE, text=True) as setup:
        try:
            setup.stdout.readline()
            page = unescape(requests.get(setup.stdout.readline().strip(), timeout=60).text)
            back = re.findall(r'"redirect_url": ?"([^"]+)"', page)[0]
            state = re.findall(r'\?state=([^"]+)"', page)[0]
            requests.get(back, {"code": "the-code", "state": state}, allow_redirects=False, timeout=60)
            assert setup.wait(60) == 0
        finally:
            setup.kill()


def switch_to(version, app, command="serve"):
    while app.processes:
        app.processes.pop().kill()
    app.python = version.python
    app.start(command)


def answers(app, routes):
    """Each route's status, for a request with no signature."""
    found = {}
    for method, path in routes:
        found[method, path] = requests.request(method, app.url + path, timeout=60).status_code
    return found


def metrics(app):
    text = requests.get(f"{app.url}/metrics", timeout=60).text
    # A `_created` series appears only once its metric has a value.
    return set(re.findall(r"^# TYPE (reviewer_\w+(?<!_created) \w+)$", text, re.MULTILINE))


def test_the_new_app_finishes_a_waiting_job_and_keeps_the_routes(
    release, new, app, repo, hosted, emulator, git_server
):
    register(release, app, emulator)
    switch_to(release, app)
    project = InstalledProject(repo, hosted, emulator, git_server, app).open()
    tests = hosted.add_check(project.head, "tests", None)
    project.settle()
    check_run = project.check
    (comment,) = hosted.comments(project.number)
    assert check_run["conclusion"] == "neutral"

    routes = re.findall(r"^\| `([A-Z]+) (/\S*)` \|", release.page("app.md"), re.MULTILINE)
    old_answers = answers(app, routes)
    old_metrics = metrics(app)
    assert old_answers["POST", "/webhook"] == 401
    assert old_metrics

    switch_to(release, app, "serve --no-worker")
    passed = {"status": "completed", "conclusion": "success"}
    hosted.call("PATCH", f"/check-runs/{tests['id']}", passed, token=project.token)
    project.deliver()
    assert app.jobs("ENQUEUED")
    # GitHub's log is empty, so only the database knows of the job.
    emulator.webhooks.reset()

    switch_to(new, app)
    wait_for(app.is_idle, lambda: app.log, seconds=60)
    assert not app.jobs("ERROR"), app.log
    assert (project.check["id"], project.check["conclusion"]) == (check_run["id"], "success"), app.log
    (updated,) = hosted.comments(project.number)
    assert updated["id"] == comment["id"]
    assert updated["body"] != comment["body"]

    assert answers(app, routes) == old_answers
    assert metrics(app) >= old_metrics
    # The secret is the one that the release stored.
    assert project.delivery("ping").send(app.url) == 200


def test_every_variable_is_still_read(release, app):
    """A bad value is refused by the variable's name. The test above shows that the data folder is read."""
    names = set()
    for module in (release.source / "github_app").glob("*.py"):
        names.update(re.findall(r"REVIEWER_APP_[A-Z_]+", module.read_text("utf-8")))
    names.remove("REVIEWER_APP_DATA")
    assert names

    # The port is taken, so an App that ignores a variable stops too, with another message.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        serve = ["app", "serve", f"--port={taken.getsockname()[1]}"]
        for name in sorted(names):
            bad_value = " " if name.endswith("SECRET") else "nonsense"
            result = CliRunner().invoke(cli, serve, env=app.environ | {name: bad_value})
            assert result.exit_code == 2, name
            assert name in result.stderr
