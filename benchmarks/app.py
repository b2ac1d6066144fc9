"""Flood the GitHub App with deliveries, with a repository's last changes as pull requests. Linux only.

python -m benchmarks.app PATH
"""

import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

import click

from benchmarks.hosting import copy_commit, copy_history
from benchmarks.memory import watch_memory
from tests.support.app import INSTALLATION, App, supply_delivery_log
from tests.support.emulator import HostedRepository
from tests.support.emulator_server import running_emulator
from tests.support.git_server import GitServer
from tests.support.repository import Repo
from tests.support.waiting import wait_for
from tests.support.webhooks import Delivery
from tests.support.workflow import BY_AI

SENDERS = 4


@dataclass
class Pull:
    number: int
    branch: str
    first: str
    newest: str


def open_pulls(origin: Repo, hosted: HostedRepository, wanted: int) -> Iterator[Pull]:
    for commit in origin.git("rev-list", f"-{wanted}", "main").split():
        first, branch = copy_commit(origin, commit, BY_AI, f"{commit}^"), f"change-{commit}"
        origin.git("branch", branch, first)
        number = hosted.open_pull_request(origin.path, branch)
        yield Pull(number, branch, first, copy_commit(origin, commit, "Follow up", first))


def delivery(hosted: HostedRepository, pull: Pull, action: str) -> Delivery:
    payload = {
        "action": action,
        "installation": {"id": INSTALLATION},
        "repository": {"id": hosted.id, "full_name": hosted.full_name},
        # GitHub's own are about this large.
        "pull_request": {"number": pull.number, "body": "text " * 5000},
        "before": pull.first if action == "synchronize" else "",
    }
    return Delivery.of("pull_request", payload)


def send_shuffled(deliveries: list[Delivery], url: str) -> list[float]:
    def milliseconds(delivery: Delivery) -> float:
        started = time.monotonic()
        if delivery.send(url) != 202:
            raise click.ClickException(f"A delivery was answered with {delivery.status}.")
        return 1000 * (time.monotonic() - started)

    with ThreadPoolExecutor(SENDERS) as senders:
        return list(senders.map(milliseconds, random.Random(0).sample(deliveries, len(deliveries))))


def flood(app: App, origin: Repo, hosted: HostedRepository, pulls: list[Pull]) -> list[float]:
    """Ten deliveries each: four before a push and six after it, of which three are duplicates."""
    early = [delivery(hosted, pull, action) for pull in pulls for action in ("opened", "labeled", "edited")]
    answers = send_shuffled(early + early[::3], app.url)
    for pull in pulls:
        origin.git("branch", "--force", pull.branch, pull.newest)
        hosted.push(origin.path, pull.branch)
    late = [
        delivery(hosted, pull, action) for pull in pulls for action in ("synchronize", "labeled", "edited")
    ]
    return answers + send_shuffled(late + late[::3] + early[::3] + early[1::3], app.url)


@click.command()
@click.argument("repository", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--pull-requests", "wanted", default=100, show_default=True)
def main(repository: Path, wanted: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        running_emulator(Path(folder)) as emulator,
        closing(GitServer(Path(folder, "served"))) as git_server,
        App(Path(folder), emulator, git_server) as app,
    ):
        hosted = HostedRepository(emulator, "project")
        origin = git_server.create(hosted.full_name)
        copy_history(repository, origin)
        pulls = list(open_pulls(origin, hosted, wanted))
        supply_delivery_log(emulator)
        memory, started = watch_memory(app.start().processes[0].popen.pid), time.monotonic()
        answers = flood(app, origin, hosted, pulls)
        wait_for(lambda: time.sleep(0.5) or app.is_idle(), lambda: app.log, seconds=3600)
        seconds, reviews = time.monotonic() - started, app.log.count(": reviewed\n")
        comments = {pull.newest: hosted.comments(pull.number) for pull in pulls}
        right = sum(len(found) == 1 and head[:7] in found[0]["body"] for head, found in comments.items())
        click.echo(
            f"{len(answers)} deliveries: median {median(answers):.0f} ms, "
            f"p99 {quantiles(answers, n=100)[98]:.0f} ms, slowest {max(answers):.0f} ms.\n"
            f"{right} of {len(pulls)} pull requests have one comment, for their newest commit.\n"
            f"{reviews} reviews in {seconds:.0f} s: {60 * reviews / seconds:.0f} a minute, "
            f"{len(emulator.proxy.requests) / reviews:.1f} requests each.\n"
            f"Peak memory {max(memory):.0f} MB; {memory[-1]:.0f} MB at rest."
        )


if __name__ == "__main__":
    main()
