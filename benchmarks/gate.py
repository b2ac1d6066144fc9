"""Hold a review against plain pytest, on a repository's last commits that change Python implementation.

    python benchmarks/gate.py PATH [PATH...]

Each PATH is a clone that this may check commits out in, with the project installed editable in its `.venv`.
It must hold no `__pycache__`, so that plain pytest starts as cold as a review and a CI job do.
"""

import os
import shlex
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median

import click
from timing import Command, Cost

import reviewer
from reviewer.gate.plan import TestPlan
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.model.results import Review
from reviewer.pipeline import read_and_test, review
from reviewer.request import Request, history_of
from reviewer.settings import Settings

TRACING_ALONE = Settings(old_tests=False, new_tests=False, mutation=False, rerun_failures=False)
# On a busy machine the default budget would end mutation early, and flatter the review.
WHOLE_REVIEW = Settings(mutation_timeout=900)


@contextmanager
def timed(costs: dict[str, Cost], name: str) -> Iterator[None]:
    """Count the CPU of this process and its children. Unlike the clock, it holds on a busy machine."""
    started = time.monotonic()
    cpu_before = sum(os.times()[:4])
    yield
    costs[name] = Cost(time.monotonic() - started, sum(os.times()[:4]) - cpu_before)


def code_changes(repository: Repository) -> Iterator[str]:
    for commit in repository.git("rev-list", "--first-parent", "HEAD").split():
        totals = reviewer.measure(repository.work_tree, f"{commit}^", commit).totals.get("python")
        if totals and totals.churn:
            yield commit


@contextmanager
def checked_out(repository: Repository, commit: str) -> Iterator[None]:
    """Remove what runs leave behind, since its caches would speed up the next one."""
    start = repository.ask("symbolic-ref", "--short", "HEAD") or repository.git("rev-parse", "HEAD").strip()
    repository.git("checkout", "--quiet", "--detach", commit)
    before = untracked(repository)
    try:
        yield
    finally:
        for path in untracked(repository) - before:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        repository.git("checkout", "--quiet", start)


def untracked(repository: Repository) -> set[Path]:
    assert repository.work_tree, "a commit was checked out in it"
    names = repository.git("ls-files", "--others", "--directory", "-z").split("\0")
    return {repository.work_tree / name for name in names if name}


def run_in(folder: Path, command: Command) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def print_peer(ran: subprocess.CompletedProcess[str], cost: Cost) -> None:
    """Show its summary, since a peer that could not start looks fast."""
    last_lines = [*ran.stdout.splitlines()[-1:], *ran.stderr.splitlines()[-1:]]
    click.echo(f"    The peer: exit code {ran.returncode}; {cost}; {' '.join(last_lines)}")


def print_evidence(done: Review) -> None:
    said = [f"{f.check} ({f.severity}) {f.path}:{f.line} {f.message}" for f in done.findings]
    not_done = [f"Not done: {entry.what} ({entry.why})." for entry in done.incomplete]
    for line in filter(None, [done.tests.reason, *done.tests.notes, *not_done, *said]):
        click.echo(f"    {line}")


@click.command()
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, resolve_path=True, path_type=Path)
)
@click.option("--commits", default=10, show_default=True, help="How many from each repository.")
@click.option("--environment", default=".venv", show_default=True, help="Its folder, from each PATH.")
@click.option("--peer", help="Another mutation tool's command, to time at each commit.")
def main(paths: tuple[Path, ...], commits: int, environment: str, peer: str | None) -> None:
    agreements = []
    ratios = defaultdict(list)
    for folder in paths:
        repository = Repository.open(folder)
        python = folder / environment / "bin/python"
        plan = TestPlan(str(python))
        for commit in list(islice(code_changes(repository), commits)):
            change = find_change(repository, f"{commit}^", commit)
            # The history's sizes are computed once in a repository's life.
            review(Request(change, WHOLE_REVIEW, None, history=history_of(change, WHOLE_REVIEW)))
            costs: dict[str, Cost] = {}
            with checked_out(repository, commit), timed(costs, "pytest"):
                exit_code = run_in(folder, [python, "-m", "pytest"]).returncode
            with timed(costs, "tracing"):
                read_and_test(Request(change, TRACING_ALONE, plan))
            with timed(costs, "review"):
                done = review(Request(change, WHOLE_REVIEW, plan, history=history_of(change, WHOLE_REVIEW)))

            agreements.append((exit_code == 0) == (done.tests.status == "passed"))
            for name in ("tracing", "review"):
                ratios[f"{name}, CPU over pytest's"].append(
                    costs[name].cpu_seconds / costs["pytest"].cpu_seconds
                )
            figures = "; ".join(f"{name} {cost}" for name, cost in costs.items())
            click.echo(f"{folder.name} {commit[:10]}: exit code {exit_code}, {done.tests.status}; {figures}")
            print_evidence(done)
            if peer:
                with checked_out(repository, commit), timed(costs, "peer"):
                    ran = run_in(folder, shlex.split(peer))
                print_peer(ran, costs["peer"])
                ratios["the peer's time over the review's"].append(
                    costs["peer"].seconds / costs["review"].seconds
                )
                ratios["the peer's CPU over the review's"].append(
                    costs["peer"].cpu_seconds / costs["review"].cpu_seconds
                )
    click.echo(f"The status agrees on {sum(agreements)} of {len(agreements)} commits. Medians:")
    for name, values in ratios.items():
        click.echo(f"    {name}: {median(values):.2f}×")


if __name__ == "__main__":
    main()
