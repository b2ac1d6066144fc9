"""How time grows with files, history and pull requests, in made-up repositories.

python -m benchmarks.scale
"""

import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from benchmarks.memory import watch_memory
from benchmarks.synthetic import build
from benchmarks.timing import REVIEWER, STATIC_REVIEW, Cost, cold, cost, medians


def changed_files(folder: Path, size: int) -> Callable[[], Cost]:
    with subprocess.Popen(
        STATIC_REVIEW, cwd=build(folder, files=size, changed=size), stdout=subprocess.DEVNULL
    ) as review:
        memory = watch_memory(review.pid)
    click.echo(f"A review of {size:,} changed files peaks at {max(memory):.0f} MB, in all its processes.")
    return partial(cost, STATIC_REVIEW, folder)


def past_changes(folder: Path, size: int) -> Callable[[], Cost]:
    return partial(cold, [*REVIEWER, "baseline"], build(folder, files=100, history=size))


def branches(folder: Path, size: int) -> Callable[[], Cost]:
    triage = [*REVIEWER, "triage", *(f"change-{n}" for n in range(size))]
    return partial(cold, triage, build(folder, files=100, history=100, branches=size))


def files_in_the_repository(folder: Path, size: int) -> Callable[[], Cost]:
    build(folder, files=size, history=100)
    # git trusts no index entry that is as new as the index, until a command refreshes it.
    cost(["sh", "-c", "sleep 1; git status"], folder)
    cost(STATIC_REVIEW, folder)
    return partial(cost, STATIC_REVIEW, folder)


@click.command()
def main() -> None:
    cases = {changed_files: (300, 3000), past_changes: (50, 500), branches: (20, 200)}
    for prepare, sizes in (cases | {files_in_the_repository: (100, 50_000)}).items():
        with tempfile.TemporaryDirectory() as folder:
            small, large = medians(*(prepare(Path(folder, str(size)), size) for size in sizes), times=3)
        click.echo(
            f"{prepare.__name__.replace('_', ' ')}: {sizes[0]:,} take {small}, {sizes[1]:,} take {large}: "
            f"{large.seconds / small.seconds:.1f}×"
        )


if __name__ == "__main__":
    main()
