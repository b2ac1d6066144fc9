"""One installed version of reviewer, a release or the new code, used only as its users use it."""

import json
import re
import subprocess
from functools import cached_property
from pathlib import Path

import yaml


class Version:
    def __init__(self, python, source):
        self.python = python
        self.source = source

    def command(self, *arguments):
        return [str(self.python), "-I", "-m", "reviewer", *map(str, arguments)]

    def run(self, *arguments, cwd=None):
        done = subprocess.run(self.command(*arguments), cwd=cwd, capture_output=True, text=True)
        # A blocked review ends with 1.
        assert done.returncode in (0, 1), f"{self.python}: {done.stderr}"
        assert "Traceback" not in done.stderr, f"{self.python}: {done.stderr}"
        return done

    def json(self, *arguments, cwd=None):
        return json.loads(self.run(*arguments, "--format=json", cwd=cwd).stdout)

    def schema(self, name):
        return json.loads(self.run("schema", name).stdout)

    def page(self, name):
        return (self.source / "docs" / name).read_text("utf-8")

    @cached_property
    def surface(self):
        """The commands and the Python names, as describe.py gives them."""
        script = Path(__file__).with_name("describe.py")
        return json.loads(subprocess.check_output([self.python, "-I", script]))

    @cached_property
    def action(self):
        return yaml.safe_load((self.source / "action.yml").read_text("utf-8"))

    @property
    def checks(self):
        section = self.page("checks.md").split("\n## The checks\n")[1].split("\n## ")[0]
        return set(re.findall(r"`([a-z-]+)`", section))
