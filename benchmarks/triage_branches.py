"""Time two runs of `reviewer triage` on branches, and hold its marks against real merges.

    python benchmarks/triage_branches.py PATH [GLOB]

PATH is a clean clone that this may edit, with its default branch checked out.
"""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from reviewer.git.cache import cache_folder
from reviewer.git.repository import Repository

_IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@invalid")


def triage(folder: Path, glob: str) -> tuple[float, list[dict[str, Any]]]:
    started = time.monotonic()
    command = [sys.executable, "-P", "-m", "reviewer", "triage", "--format=json", glob]
    report = subprocess.check_output(command, cwd=folder)
    return time.monotonic() - started, json.loads(report)["changes"]


def real_merge(repository: Repository, branch: str) -> str:
    repository.ask(*_IDENTITY, "merge", "--no-commit", "--no-ff", branch)
    if repository.ask("ls-files", "--unmerged"):
        outcome = "conflicts"
    elif repository.ask("status", "--porcelain"):
        outcome = "changes files"
    else:
        outcome = "changes nothing"
    repository.git("reset", "--hard")
    return outcome


@click.command()
@click.argument("path", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("glob", default="*")
def main(path: Path, glob: str) -> None:
    repository = Repository.open(path)
    if repository.ask("status", "--porcelain"):
        raise click.ClickException("The clone has uncommitted work, which the merges would destroy.")
    subprocess.run(
        [sys.executable, "-P", "-m", "reviewer", "baseline"], cwd=path, check=True, capture_output=True
    )
    shutil.rmtree(cache_folder(repository) / "triage-1", ignore_errors=True)
    first_seconds, rows = triage(path, glob)
    second_seconds, _ = triage(path, glob)
    click.echo(
        f"{len(rows)} branches take {first_seconds:.1f} s, and {second_seconds:.1f} s when none moved."
    )

    outcomes: Counter[str] = Counter()
    for row in rows:
        if row["group"] == "error":
            outcomes["not reviewed"] += 1
            continue
        marks = [mark for mark in ("merged", "conflicts") if row[mark]]
        outcomes[f"marked {marks}, and a real merge {real_merge(repository, row['name'])}"] += 1
    for outcome, times in outcomes.most_common():
        click.echo(f"{times:4} {outcome}")


if __name__ == "__main__":
    main()
