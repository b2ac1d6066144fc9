"""Real git repositories, and the real command run on them."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

import pygit2
import pytest
from click.testing import CliRunner
from pygit2.enums import ConfigLevel

import reviewer
from reviewer.cli.main import cli

NAME, EMAIL = "Test", "test@example.com"


class Repo:
    def __init__(self, path, is_new=False):
        self.path = Path(path)
        # Until a test runs git here, no filter, submodule or setting needs git itself for a commit.
        self._is_new = is_new

    @classmethod
    def create(cls, path):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", "--template=")
        return repo

    def git(self, *arguments, stdin=None):
        self._is_new = False
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.path, input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(
                    content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
                )

    def commit(self, files, message="Change", author=None):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, *([f"--author={author}"] if author else []))
        return self.git("rev-parse", "HEAD")

    def branch(self, name="feature", start="HEAD"):
        self.git("checkout", "-q", "-b", name, start)

    def change(self, before, after, message="Change"):
        """Commit `before` on main and `after` on a branch."""
        if self._is_new:
            self._change_in_process(before, after, message)
        else:
            self.commit(before)
            self.branch()
            self.commit(after, message)
        return self

    def _change_in_process(self, before, after, message):
        """Most tests start with this, and pygit2 spares each of them seven processes."""
        self._is_new = False
        # pygit2 would read the developer's own settings.
        with _no_global_settings():
            repository = pygit2.Repository(self.path)
            self.write(before)
            base = _commit_all(repository, "Change", parents=[])
            repository.set_head(repository.branches.create("feature", repository[base]).name)
            self.write(after)
            _commit_all(repository, message, parents=[base])

    def history(self, sizes, path="past.py"):
        """One commit for each size, which adds that many statements of 3 units to one file."""
        stream, text = [], ""
        for number, size in enumerate(sizes):
            text += "".join(f"v{number}_{line} = {line}\n" for line in range(size))
            stream.append(
                "commit refs/heads/main\ncommitter Test <test@example.com> 1700000000 +0000\ndata 4\nPast\n"
                + ("from refs/heads/main^0\n" if number == 0 else "")
                + f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
            )
        self.git("fast-import", "--quiet", stdin="".join(stream).encode())
        self.git("reset", "-q", "--hard")

    def clone(self, path, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "-q", "--template=", *options, self.path.as_uri(), path)
        return Repo(path)

    def measure(self, **options):
        return reviewer.measure(self.path, **options)

    def review(self, **options):
        return reviewer.review(self.path, **{"python": sys.executable, **options})

    def cli(self, command, *arguments):
        return CliRunner().invoke(cli, [command, "--repo", str(self.path), *map(str, arguments)])

    def json(self, command, *arguments):
        result = self.cli(command, "--format", "json", *arguments)
        assert result.exit_code in (0, 1), result.output
        return json.loads(result.stdout)


@contextmanager
def _no_global_settings():
    search_path = pygit2.settings.search_path
    saved = {level: search_path[level] for level in (ConfigLevel.GLOBAL, ConfigLevel.XDG, ConfigLevel.SYSTEM)}
    for level in saved:
        search_path[level] = ""
    try:
        yield
    finally:
        for level, folder in saved.items():
            search_path[level] = folder


def _commit_all(repository, message, parents):
    repository.index.add_all()
    repository.index.write()
    who = pygit2.Signature(NAME, EMAIL)
    tree = repository.index.write_tree()
    return repository.create_commit("HEAD", who, who, message.strip() + "\n", tree, parents)


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    """No test sees the developer's git settings, tokens or CI job."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "GH_", "CONDA_", "REVIEWER_")) or name == "VIRTUAL_ENV":
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path(__file__).with_name("gitconfig")))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # The pytest under test has no use for this suite's plugins, which are slow to load.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    # Otherwise it clears away the thousands of folders from our earlier runs, and runs out of time.
    monkeypatch.setenv("PYTEST_DEBUG_TEMPROOT", str(tmp_path_factory.getbasetemp()))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", NAME)
        monkeypatch.setenv(f"GIT_{role}_EMAIL", EMAIL)


@pytest.fixture
def repo(tmp_path, tmp_path_factory):
    """A new repository. It is a copy of one that git made, which spares each test a process."""
    empty = tmp_path_factory.getbasetemp() / "empty-repository"
    if not empty.exists():
        Repo.create(empty)
    return Repo(shutil.copytree(empty, tmp_path / "project"), is_new=True)
