"""A project with a remote, and real pushes from it."""

import os
import subprocess
import sys

from click.testing import CliRunner

from reviewer.cli.main import cli
from tests.support.quick import needs
from tests.support.repository import Repo

# Each run leaves a line in the file that RUNS names.
CHECK = 'echo run >> "$RUNS"\nif [ -e broken ]; then echo Broken; exit 1; fi\n'


class Pusher(Repo):
    """Its tests are a shell script, which fails in a commit that has a file named `broken`."""

    def start(self):
        self.remote, self.log = self.path.parent / "remote.git", self.path.parent / "runs"
        self.hook = self.path / ".git/hooks/pre-push"
        self.git("init", "-q", "--bare", "-b", "main", self.remote)
        self.git("remote", "add", "origin", self.remote)
        self.configure()
        self.commit({"check.sh": CHECK, "calc.py": "a = 1\n"})
        return self

    def configure(self, *lines, command="sh check.sh"):
        self.write({"reviewer.toml": "\n".join([f"test_command = '{command}'", *lines])})

    def door(self, command):
        return CliRunner().invoke(cli, ["hook", command, "--repo", str(self.path)])

    def push(self, *arguments, folder=None, to="origin", **environ):
        """Push, with the words of both streams in `stdout`."""
        needs("a git hook")
        return subprocess.run(
            ["git", "push", "-q", to, *arguments],
            cwd=folder or self.path,
            env={**os.environ, "VIRTUAL_ENV": sys.prefix, "RUNS": str(self.log), **environ},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def publish(self, *refs):
        self.git("push", "-q", "--no-verify", "origin", *refs)

    @property
    def runs(self):
        return len(self.log.read_text().split()) if self.log.exists() else 0

    @property
    def published(self):
        return Repo(self.remote).git("for-each-ref", "--format=%(refname:short)").split()
