"""Hold the tests' status against `go test ./...`, on a module's last commits and on planted faults.

python benchmarks/go_gate.py PATH --commits 10 --faults 10

It works on a clone, and runs the project's tests with your rights.
"""

import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import click

import reviewer

# The last does not compile.
FAULTS = [
    (" == ", " != "),
    (" != ", " == "),
    (" && ", " || "),
    ("return true", "return false"),
    (" := ", " = "),
]


def git(clone: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    done = subprocess.run(["git", *identity, *arguments], cwd=clone, capture_output=True, check=True)
    return done.stdout.decode().strip()


def compare(clone: Path, label: str) -> tuple[str, str]:
    own = subprocess.run(["go", "test", "-count=1", "-timeout=90s", "./..."], cwd=clone, capture_output=True)
    expected = "failed" if own.returncode else "passed"
    review = reviewer.review(clone, base="HEAD^", history=False)
    tests = review.tests
    click.echo(
        f"{label}: go test {expected}, reviewer {tests.status} {tests.reason or ''} {tests.failed[:2]}"
    )
    for finding in review.findings:
        click.echo(f"    {finding.severity} {finding.check}: {finding.message}")
    for entry in review.incomplete:
        click.echo(f"    not done, {entry.what}: {entry.why}")
    return expected, tests.status


def plant(clone: Path, number: int) -> str:
    old, new = FAULTS[number % len(FAULTS)]
    places = []
    for name in git(clone, "ls-files", "*.go", ":!*_test.go", ":(exclude)_*", ":!vendor").splitlines():
        text = (clone / name).read_text()
        places += [(name, found.end(1)) for found in re.finditer(rf"(\n\t[^/\n]*?){re.escape(old)}", text)]
    name, start = random.Random(number).choice(places)
    text = (clone / name).read_text()
    (clone / name).write_text(text[:start] + new + text[start + len(old) :])
    git(clone, "commit", "--all", "--message", "Plant a fault")
    line = text.count("\n", 0, start) + 1
    return f"{name}:{line} {new.strip()}"


@click.command()
@click.argument("path", type=click.Path(exists=True))
@click.option("--commits", default=10, show_default=True)
@click.option("--faults", default=10, show_default=True)
def main(path: str, commits: int, faults: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder)
        git(Path(), "clone", "--shared", path, folder)
        tip = git(clone, "rev-parse", "HEAD")
        real: Counter[tuple[str, str]] = Counter()
        for commit in git(clone, "rev-list", "--first-parent", f"-{commits}", tip, "--", "*.go").split():
            git(clone, "checkout", "--force", commit)
            real[compare(clone, commit[:8])] += 1
        planted: Counter[tuple[str, str]] = Counter()
        for number in range(faults):
            git(clone, "checkout", "--force", tip)
            planted[compare(clone, plant(clone, number))] += 1
    click.echo(f"By go test's result and reviewer's. Commits: {dict(real)}. Faults: {dict(planted)}.")


if __name__ == "__main__":
    main()
