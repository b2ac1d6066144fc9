"""Hold the test gate against plain pytest, on a repository's last commits that change Python implementation.

    python benchmarks/gate.py PATH [PATH...]

Each PATH is a clone that this may check commits out in, with the project installed editable in its `.venv`.
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import click

import reviewer
from reviewer.gate.plan import TestPlan
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.pipeline import Tested, finish_review, read_and_test
from reviewer.request import Request
from reviewer.settings import Settings


def cpu_seconds() -> float:
    """Of this process and its children. Unlike the clock, it holds on a busy machine."""
    return sum(os.times()[:4])


def code_changes(repository: Repository) -> Iterator[str]:
    for commit in repository.git("rev-list", "--first-parent", "HEAD").split():
        totals = reviewer.measure(repository.work_tree, f"{commit}^", commit).totals.get("python")
        if totals and totals.churn:
            yield commit


def plain_pytest(folder: Path, repository: Repository, commit: str) -> tuple[bool, float]:
    repository.git("checkout", "--quiet", "--detach", commit)
    try:
        started = cpu_seconds()
        with tempfile.TemporaryFile() as log:
            done = subprocess.run(
                [folder / ".venv/bin/python", "-m", "pytest"], cwd=folder, stdout=log, stderr=log
            )
        return done.returncode == 0, cpu_seconds() - started
    finally:
        repository.git("checkout", "--quiet", "-")


def gate(request: Request) -> tuple[Tested, float]:
    started = cpu_seconds()
    tested = read_and_test(request)
    return tested, cpu_seconds() - started


@click.command()
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, resolve_path=True, path_type=Path)
)
@click.option("--commits", default=10, show_default=True, help="How many from each repository.")
def main(paths: tuple[Path, ...], commits: int) -> None:
    agreed, lean_ratios, full_ratios = 0, [], []
    for folder in paths:
        repository = Repository.open(folder)
        for commit in list(islice(code_changes(repository), commits)):
            change = find_change(repository, f"{commit}^", commit)
            _, lean_seconds = gate(Request(change, Settings(coverage=False), TestPlan()))
            passed, seconds = plain_pytest(folder, repository, commit)
            request = Request(change, Settings(), TestPlan())
            tested, full_seconds = gate(request)
            tests = tested.gate.outcome
            agreed += passed == (tests.status == "passed")
            lean_ratios.append(lean_seconds / seconds)
            full_ratios.append(full_seconds / seconds)
            click.echo(
                f"{folder.name} {commit[:10]}: pytest {'passed' if passed else 'failed'} in {seconds:.1f} s; "
                f"gate {tests.status}, {lean_ratios[-1]:.2f}× without coverage, {full_ratios[-1]:.2f}× with"
            )
            review = finish_review(request, tested)
            said = [f"{f.check} ({f.severity}) {f.path}:{f.line} {f.message}" for f in review.findings]
            not_done = [f"Not done: {entry.what} ({entry.why})." for entry in review.incomplete]
            for line in filter(None, [tests.reason, *tests.notes, *not_done, *said]):
                click.echo(f"    {line}")
    click.echo(
        f"The status agrees on {agreed} of {len(lean_ratios)} commits. Median CPU time: "
        f"{median(lean_ratios):.2f}× without coverage, {median(full_ratios):.2f}× with everything on."
    )


if __name__ == "__main__":
    main()
