"""Runs `reviewer bench run` on small tasks."""

import shlex

from click.testing import CliRunner

from reviewer.bench.attempts import read_attempts
from reviewer.cli.main import cli

RIGHT = "def double(n):\n    return n * 2\n"
WRONG = "def double(n):\n    return n\n"
TESTS = """\
from solution import double

def test_zero():
    assert double(0) == 0

def test_two():
    assert double(2) == 4
"""


def write(name, text):
    return f"printf %s {shlex.quote(text)} > {name}"


def fenced(code):
    return f"Here it is:\n\n```python\n{code}```\n"


class Bench:
    def __init__(self, folder):
        self.tasks, self.results = folder / "my täsks", folder / "my résults.jsonl"

    def task(self, name, prompt="Write double(n).", tests=TESTS, start=None):
        (self.tasks / name).mkdir(parents=True, exist_ok=True)
        for file, text in {"prompt.txt": prompt, "test_solution.py": tests, "solution.py": start}.items():
            if text is not None:
                (self.tasks / name / file).write_text(text, encoding="utf-8")
        return self

    def arguments(self, *more):
        return list(map(str, ["bench", "run", "--tasks", self.tasks, "--output", self.results, *more]))

    def run(self, *arguments, exit_code=0):
        result = CliRunner().invoke(cli, self.arguments(*arguments))
        assert result.exit_code == exit_code, result.output
        return result

    def refusal(self, *arguments):
        return self.run(*arguments, exit_code=2).stderr

    @property
    def attempts(self):
        return read_attempts(self.results) if self.results.exists() else []

    @property
    def statuses(self):
        return [attempt.status for attempt in self.attempts]

    def kept(self, attempt, name):
        return (self.results.parent / attempt.artifacts / name).read_text(encoding="utf-8")
