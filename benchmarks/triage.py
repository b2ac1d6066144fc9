"""Time `reviewer triage` on the GitHub emulator, with a repository's last changes as open pull requests.

python -m benchmarks.triage PATH
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from benchmarks.hosting import copy_commit, copy_history
from tests.support.emulator import HostedRepository
from tests.support.emulator_server import running_emulator
from tests.support.repository import Repo


def open_pull_requests(origin: Repo, hosted: HostedRepository, wanted: int) -> None:
    for number, commit in enumerate(origin.git("rev-list", f"-{wanted}", "main").split()):
        # A new commit, so that triage has to fetch it.
        head = copy_commit(origin, commit, "Change", f"{commit}^")
        origin.git("branch", f"change-{number}", head)
        hosted.open_pull_request(origin.path, f"change-{number}")
        for job in ("build", "lint"):
            hosted.add_check(head, job, "success", workflow="Tests")


@click.command()
@click.argument("repository", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--pull-requests", "wanted", default=200, show_default=True)
def main(repository: Path, wanted: int) -> None:
    with tempfile.TemporaryDirectory() as folder, running_emulator(Path(folder)) as emulator:
        origin, hosted = Repo.create(Path(folder, "origin")), HostedRepository(emulator, "project")
        copy_history(repository, origin)
        clone = origin.clone(Path(folder, "clone"))
        open_pull_requests(origin, hosted, wanted)
        reviewer = [sys.executable, "-m", "reviewer"]
        subprocess.run([*reviewer, "baseline"], cwd=clone.path, check=True, stdout=subprocess.DEVNULL)
        started = time.monotonic()
        report = subprocess.check_output(
            [*reviewer, "triage", "--format=json"], cwd=clone.path, env=os.environ | hosted.environ()
        )
        seconds, requests = time.monotonic() - started, len(emulator.proxy.requests)
    verdicts = Counter(row["verdict"] for row in json.loads(report)["changes"])
    click.echo(f"{seconds:.1f} s, {requests} requests ({requests / wanted:.2f} each): {dict(verdicts)}")


if __name__ == "__main__":
    main()
