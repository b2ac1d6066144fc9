"""Fixtures for tests against the GitHub emulator. Most need only `hosted`."""

import base64
from datetime import datetime, timedelta, timezone
from itertools import count

import pygit2
import pytest

from tests.support.emulator_server import OWNER, TOKENS, running_emulator

_repository_numbers = count(1)


@pytest.fixture(scope="session")
def emulator(tmp_path_factory):
    """One for each xdist worker."""
    with running_emulator(tmp_path_factory.mktemp("emulator")) as running:
        yield running


@pytest.fixture
def proxy(emulator):
    """The test fails if a request through it goes against GitHub's OpenAPI description."""
    emulator.proxy.reset()
    yield emulator.proxy
    assert not emulator.proxy.violations, "\n".join(emulator.proxy.violations)


@pytest.fixture
def hosted(emulator, proxy):
    """A new, empty repository on the emulator."""
    return HostedRepository(emulator, f"project-{next(_repository_numbers)}")


class HostedRepository:
    def __init__(self, emulator, name):
        self._emulator = emulator
        self._replayed = set()
        self._branches = set()
        created = emulator.call("POST", "/user/repos", {"name": name})
        self.full_name, self.id = created["full_name"], created["id"]

    def environ(self, token=TOKENS[OWNER]):
        return {
            "GITHUB_API_URL": self._emulator.proxy.url,
            "GITHUB_SERVER_URL": self._emulator.proxy.url,
            "GITHUB_REPOSITORY": self.full_name,
            "GITHUB_TOKEN": token,
        }

    def call(self, method, path, body=None, **options):
        return self._emulator.call(method, f"/repos/{self.full_name}{path}", body, **options)

    def push(self, path, branch, revision=None):
        """Force-push from the local repository at `path`. Commits keep their ids."""
        local = pygit2.Repository(str(path))
        tip = local.revparse_single(revision or branch).peel(pygit2.Commit).id
        for commit in local.walk(tip, pygit2.enums.SortMode.TOPOLOGICAL | pygit2.enums.SortMode.REVERSE):
            self._replay(commit)
        if branch in self._branches:
            self.call("PATCH", f"/git/refs/heads/{branch}", {"sha": str(tip), "force": True})
        else:
            self.call("POST", "/git/refs", {"ref": f"refs/heads/{branch}", "sha": str(tip)})
        self._branches.add(branch)

    def open_pull_request(self, path, head, base="main", **fields):
        """Push both branches, and return the new pull request's number."""
        self.push(path, base)
        self.push(path, head)
        return self.call("POST", "/pulls", {"title": "A change", "head": head, "base": base, **fields})[
            "number"
        ]

    def comments(self, number):
        comments = []
        for page in count(1):
            found = self.call("GET", f"/issues/{number}/comments?per_page=100&page={page}")
            comments += found
            if len(found) < 100:
                break
        return comments

    def add_comment(self, number, body, **options):
        return self.call("POST", f"/issues/{number}/comments", {"body": body}, **options)

    def edit_comment(self, comment, body):
        self.call("PATCH", f"/issues/comments/{comment['id']}", {"body": body})

    def add_check(self, commit, name, conclusion, *, workflow=None):
        """A job of GitHub Actions. With no conclusion, it is still running."""
        state = {"status": "completed", "conclusion": conclusion} if conclusion else {"status": "in_progress"}
        body = {"name": name, "head_sha": commit, **state}
        run = self.call("POST", "/check-runs", body, token=self._emulator.installation_token())
        if workflow:
            entry = {"name": workflow, "head_sha": commit, "check_suite_id": run["check_suite"]["id"]}
            self._emulator.proxy.workflow_runs[self.full_name].append(entry)
        return run

    def add_status(self, commit, context, state):
        self._emulator.proxy.statuses[self.full_name, commit].insert(0, {"context": context, "state": state})

    def _replay(self, item):
        if item.id in self._replayed:
            return
        if item.type_str == "blob":
            body = {"content": base64.b64encode(item.data).decode(), "encoding": "base64"}
        elif item.type_str == "tree":
            for entry in item:
                if entry.type_str != "commit":
                    self._replay(entry)
            body = {"tree": [_tree_entry(entry) for entry in item]}
        else:
            self._replay(item.tree)
            body = {
                "message": item.message,
                "tree": str(item.tree_id),
                "parents": [str(parent) for parent in item.parent_ids],
                "author": _identity(item.author),
                "committer": _identity(item.committer),
            }
        assert self.call("POST", f"/git/{item.type_str}s", body)["sha"] == str(item.id)
        self._replayed.add(item.id)


def _tree_entry(entry):
    return {"path": entry.name, "mode": f"{entry.filemode:06o}", "type": entry.type_str, "sha": str(entry.id)}


def _identity(signature):
    when = datetime.fromtimestamp(signature.time, timezone(timedelta(minutes=signature.offset)))
    return {"name": signature.name, "email": signature.email, "date": when.isoformat()}
