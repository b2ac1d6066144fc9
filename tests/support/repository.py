"""Real git repositories, and the real command run on them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

import reviewer
from reviewer.cli.main import cli


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", "--template=")
        return repo

    def git(self, *arguments, stdin=None):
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
        self.commit(before)
        self.branch()
        self.commit(after, message)
        return self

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


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch):
    """No test sees the developer's git settings, tokens or CI job."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "GH_", "CONDA_", "REVIEWER_")) or name == "VIRTUAL_ENV":
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # The pytest under test has no use for this suite's plugins, which are slow to load.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "project")
