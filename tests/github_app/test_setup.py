"""From nothing to a running App."""

import json
import os
import re
import subprocess
import sys
from html import unescape

import pytest
import requests
from click.testing import CliRunner

from github_app.config import read_config
from reviewer.cli.main import cli
from tests.support.emulator_proxy import Answer


def test_setup_registers_the_app_and_keeps_its_secrets_private(emulator, proxy, tmp_path):
    app = {"id": 7, "pem": emulator.app_key, "webhook_secret": "hush", "html_url": f"{proxy.url}/apps/mine"}
    proxy.supply("POST", "^/app-manifests/the-code/conversions$", lambda _: Answer.of(201, app))
    environ = {"GITHUB_API_URL": proxy.url, "REVIEWER_APP_DATA": str(tmp_path / "data")}
    command = [sys.executable, "-m", "reviewer", "app", "setup", "--url=https://r.example.com/", "--org=team"]
    with subprocess.Popen(command, env=os.environ | environ, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            page = requests.get(process.stdout.readline().strip(), timeout=60).text
            action, manifest = map(unescape, re.findall(r'(?:action|value)="([^"]*)"', page))
            manifest, (address, state) = json.loads(manifest), action.split("?state=")
            back = f"{manifest['redirect_url']}?code=the-code&state="
            assert requests.get(back + "other", timeout=60).status_code == 403
            onward = requests.get(back + state, allow_redirects=False, timeout=60).headers["location"]
            assert process.wait(60) == 0
        finally:
            process.kill()
        assert "hush" not in process.stdout.read()

    assert address == f"{proxy.url}/organizations/team/settings/apps/new"
    assert onward == f"{proxy.url}/apps/mine/installations/new"
    assert manifest["hook_attributes"] == {"url": "https://r.example.com/webhook"}
    writable = {name for name, level in manifest["default_permissions"].items() if level != "read"}
    assert writable == {"checks", "pull_requests"}
    assert [file.stat().st_mode & 0o777 for file in (tmp_path / "data").iterdir()] == [0o600, 0o600]
    config = read_config(environ, needs_secret=True)
    assert (config.app_id, config.secret, config.key) == (7, "hush", emulator.app_key)

    again = CliRunner().invoke(cli, command[3:], env=environ)
    assert (again.exit_code, "registered already" in again.output) == (2, True)


@pytest.fixture
def environ(emulator, tmp_path):
    (tmp_path / "app.pem").write_text(emulator.app_key)
    ours = {"ID": "2", "SECRET": "hush", "DATA": str(tmp_path)}
    return {"GITHUB_API_URL": emulator.proxy.url} | {f"REVIEWER_APP_{k}": v for k, v in ours.items()}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SECRET", " "),
        ("ID", ""),
        ("ID", "my-app"),
        ("JOBS", "0"),
        ("KEY_FILE", "missing.pem"),
        ("KEY_FILE", __file__),
        ("DATABASE_URL", "mysql://db/jobs"),
        ("DATABASE_URL", "postgresql://user:hunter2@/jobs?host=/nowhere"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(environ, name, value):
    name = f"REVIEWER_APP_{name}"
    command = [sys.executable, "-m", "reviewer", "app", "serve", "--port=0"]
    ended = subprocess.run(command, env=environ | {name: value}, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 2
    assert name in ended.stderr
    assert "hunter2" not in ended.stderr


def test_a_key_saved_on_windows_works(environ, emulator, tmp_path):
    (tmp_path / "app.pem").write_text(emulator.app_key + "\n", "utf-8-sig", newline="\r\n")
    assert read_config(environ, needs_secret=True).key.strip() == emulator.app_key.strip()
