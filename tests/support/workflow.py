"""A project on the emulator and the git server, and the jobs that GitHub would start for it."""

import json
import os
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from reviewer.action.__main__ import main
from tests.support.emulator import HostedRepository
from tests.support.emulator_server import TOKENS, VISITOR
from tests.support.git_server import basic
from tests.support.repository import Repo

BY_AI = "Add double\n\nCo-Authored-By: Claude <noreply@anthropic.com>"
START = {
    "calc.py": "def one():\n    return 1\n",
    "test_calc.py": "import calc\n\ndef test_one():\n    assert calc.one() == 1\n",
}
DOUBLE = {"double.py": "def double(x):\n    return x * 2\n"}
MISSPELT = {"double.py": "def double(x):\n    return y * 2\n"}
PASSING = '<testsuite><testcase classname="test_calc" name="test_one"/></testsuite>'
FAILING = PASSING.replace("/>", '><failure message="1 is not 2"/></testcase>')


@dataclass
class Ended:
    code: int
    log: str
    summary: str
    outputs: dict

    @property
    def report(self):
        return json.loads(Path(self.outputs["report"]).read_text())

    @property
    def annotations(self):
        return [line for line in self.log.splitlines() if line.startswith("::") and ",file=" in line]


class Project:
    def __init__(self, repo, hosted, emulator, git_server):
        self.repo, self.hosted, self.server, self._emulator = repo, hosted, git_server, emulator
        self.token = emulator.installation_token()
        self.origin = git_server.create(hosted.full_name)
        git_server.tokens = {self.token}
        self.start = repo.commit(START)

    def publish(self):
        self.repo.git("push", "-qf", self.origin.path, "refs/heads/*:refs/heads/*")

    def open(self, files=DOUBLE, message=BY_AI, *, fork=False, **fields):
        """A pull request from the branch `feature`, with GitHub's refs for it."""
        self.repo.branch()
        self.head = self.repo.commit(files, message)
        if fork:
            self.number = self._open_from_fork()
        else:
            self.number = self.hosted.open_pull_request(self.repo.path, "feature", **fields)
        self.event = {"pull_request": self.hosted.call("GET", f"/pulls/{self.number}")}
        self.refresh()
        return self

    def _open_from_fork(self):
        self.hosted.push(self.repo.path, "main")
        fork = HostedRepository.__new__(HostedRepository)
        vars(fork).update(_emulator=self._emulator, _replayed=set(), _branches=set())
        fork.full_name = self.hosted.call("POST", "/forks", {}, token=TOKENS[VISITOR])["full_name"]
        call = fork.call
        fork.call = lambda *arguments: call(*arguments, token=TOKENS[VISITOR])
        fork.push(self.repo.path, "feature")
        self.hosted.push(self.repo.path, "pull-head", "feature")
        self.fork = fork.full_name
        body = {"title": "A change", "head": f"{VISITOR}:feature", "base": "main"}
        return self.hosted.call("POST", "/pulls", body, token=TOKENS[VISITOR])["number"]

    def refresh(self):
        self.repo.git("checkout", "-q", "--detach", "main")
        self.repo.git("merge", "-q", "--no-ff", "-m", "Test merge", "feature")
        pull = f"refs/pull/{self.number}"
        self.repo.git("push", "-qf", self.origin.path, "main", f"feature:{pull}/head", f"HEAD:{pull}/merge")
        self.repo.git("checkout", "-q", "main")

    def push(self, files):
        self.repo.git("checkout", "-q", "feature")
        self.head = self.event["pull_request"]["head"]["sha"] = self.repo.commit(files)
        self.hosted.push(self.repo.path, "feature")
        self.refresh()

    def finished_run(self, **fields):
        run = {"event": "pull_request", "head_sha": self.head, "head_branch": "feature", "pull_requests": []}
        return {"workflow_run": run | {"head_repository": {"full_name": self.fork}} | fields}

    @property
    def comments(self):
        return [comment["body"] for comment in self.hosted.comments(self.number)]

    def checkout(self, ref=None, *, persist=False, depth=("--depth=1",)):
        """As actions/checkout leaves it: one commit, and no branch."""
        clone = Repo.create(Path(tempfile.mkdtemp(dir=self.repo.path.parent)) / "work space")
        clone.git("remote", "add", "origin", f"{self.server.url}/{self.hosted.full_name}")
        header = f"http.{self.server.url}/.extraheader", f"AUTHORIZATION: {basic(self.token)}"
        clone.git(
            "-c", "=".join(header), "fetch", "-q", *depth, "origin", ref or f"refs/pull/{self.number}/merge"
        )
        clone.git("checkout", "-q", "--detach", "FETCH_HEAD")
        if persist:
            clone.git("config", *header)
        return clone

    def environ(self):
        return self.hosted.environ(self.token) | {"GITHUB_SERVER_URL": self.server.url}

    def run(self, name="pull_request", event=None, *, clone=None, report=None, **inputs):
        """Run the door as action.yml does. `report` is JUnit XML that the job wrote earlier."""
        clone = clone or self.checkout()
        temp = Path(tempfile.mkdtemp(dir=self.repo.path.parent))
        files = {key: temp / key for key in ("GITHUB_EVENT_PATH", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
        for file in files.values():
            file.touch()
        files["GITHUB_EVENT_PATH"].write_text(json.dumps(event or self.event))
        if report:
            clone.write({"report.xml": report})
            inputs["junit"] = "report.xml"
        environ = {
            **self.environ(),
            **{key: str(file) for key, file in files.items()},
            **{f"REVIEWER_ACTION_{key.upper()}": value for key, value in inputs.items()},
            "GITHUB_EVENT_NAME": name,
            "GITHUB_JOB": "test",
            "RUNNER_TEMP": str(temp),
            "VIRTUAL_ENV": sys.prefix,
        }
        with patch.dict(os.environ, environ), chdir(clone.path), redirect_stdout(StringIO()) as log:
            code = main()
        outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        return Ended(code, log.getvalue(), files["GITHUB_STEP_SUMMARY"].read_text("utf-8"), outputs)
