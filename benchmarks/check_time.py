"""The CPU time that the checks add to one change's review, in all and by check.

python benchmarks/check_time.py PATH BASE HEAD

The time includes loading the checks, and the `git` and `ruff` that they start. Reading and parsing that
several checks share is charged to the first that asks for it.
"""

import os
import time

import click

from reviewer.checks.run import run_checks
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.measurement.read import read
from reviewer.model.check_names import STATIC_CHECKS
from reviewer.settings import Settings


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


@click.command()
@click.argument("path", type=click.Path(exists=True))
@click.argument("base")
@click.argument("head")
def main(path: str, base: str, head: str) -> None:
    repository, settings = Repository.open(path), Settings()

    change = find_change(repository, base, head)
    reading = read(change, settings)
    seconds = {}
    for check in STATIC_CHECKS:
        reading.settings = Settings(checks={name: "off" for name in STATIC_CHECKS if name != check})
        started = cpu_seconds()
        checked = run_checks(reading)
        seconds[check] = cpu_seconds() - started
        for entry in checked.incomplete:
            click.echo(f"Not done: {entry.what} ({entry.why})", err=True)
    click.echo(f"{sum(seconds.values()):.3f} s for {len(change.files)} files")
    for check in sorted(seconds, key=lambda check: -seconds[check]):
        click.echo(f"{seconds[check]:.3f} {check}")


if __name__ == "__main__":
    main()
