import subprocess
import sys

import pytest

from reviewer.github.location import Location, locate

PUBLIC = Location(full_name="o/r", api_url="https://api.github.com", web_url="https://github.com/o/r")
SERVER = Location(full_name="o/r", api_url="https://git.example/api/v3", web_url="https://git.example/o/r")
RESIDENT = Location(full_name="o/r", api_url="https://api.corp.ghe.com", web_url="https://corp.ghe.com/o/r")


@pytest.mark.parametrize(
    "remote",
    [
        "https://github.com/o/r",
        "https://GitHub.com/o/r.git/",
        "https://x-access-token:secret@github.com/o/r.git",
        "git@github.com:o/r.git",
        "github.com:/o/r",
        "git@github.com-work:o/r.git",
        "ssh://git@ssh.github.com:443/o/r.git",
        "git://github.com/o/r.git",
    ],
)
def test_remotes_on_github_com(remote):
    assert locate(remote, {}) == PUBLIC


@pytest.mark.parametrize(
    "remote",
    [
        None,
        "git@gitlab.com:o/r.git",
        "https://github.example/o/r",
        "https://github.com.example/o/r",
        "https://github.com@other.example/o/r",
        "https://other.example/github.com:o/r",
        "https://github.com/o",
        "https://github.com/o/..",
        "https://[broken/o/r",
        "/srv/o/r.git",
        "o/r",
    ],
)
def test_remotes_that_are_not_evidently_github(remote):
    assert locate(remote, {}) is None


@pytest.mark.parametrize(
    ("remote", "environ", "location"),
    [
        ("git@github.com:fork/r", {"GITHUB_REPOSITORY": "o/r"}, PUBLIC),
        ("git@gitlab.com:a/b", {"GITHUB_REPOSITORY": "o/r"}, PUBLIC),
        (None, {"GITHUB_REPOSITORY": "o/r", "GITHUB_API_URL": "https://api.github.com/"}, PUBLIC),
        ("git@github.com:o/r", {"GITHUB_REPOSITORY": "", "GITHUB_API_URL": ""}, PUBLIC),
        ("git@git.example:o/r", {"GITHUB_SERVER_URL": "https://me:secret@git.example/"}, SERVER),
        ("ssh://git@git.example:2222/o/r", {"GITHUB_API_URL": "https://git.example/api/v3"}, SERVER),
        ("corp@corp.ghe.com:o/r.git", {}, RESIDENT),
        (None, {"GITHUB_REPOSITORY": "o/r", "GITHUB_API_URL": "https://api.corp.ghe.com"}, RESIDENT),
        ("git@gitlab.com:o/r", {"GITHUB_SERVER_URL": "https://git.example"}, None),
        ("git@github.com:o/r", {"GITHUB_API_URL": "git.example"}, None),
        ("git@github.com:o/r", {"GITHUB_API_URL": "https://git.example:port"}, None),
        ("git@github.com:o/r", {"GITHUB_REPOSITORY": "o/r/../../x"}, None),
    ],
)
def test_the_environment_comes_first(remote, environ, location):
    assert locate(remote, environ) == location


def test_links_do_not_cost_an_import_of_pygithub():
    script = "import sys, reviewer.github.location, reviewer.report.markdown; print('github' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
