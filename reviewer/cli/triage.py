"""`reviewer triage`"""

import os
from pathlib import Path

import click

from reviewer.baseline.benchmark_file import find_benchmark
from reviewer.baseline.shared import SharedHistory
from reviewer.cli import options
from reviewer.cli.console import emit, progress_display
from reviewer.errors import ReviewerError
from reviewer.gate.plan import TestPlan
from reviewer.git.repository import Repository
from reviewer.git.revisions import default_branch, resolve
from reviewer.git.snapshot import Snapshot
from reviewer.github.location import locate
from reviewer.model.triage import Triage
from reviewer.progress import Progress
from reviewer.report import json, triage_text
from reviewer.settings import local_origin, read_settings
from reviewer.triage.batch import Batch
from reviewer.triage.branches import EVERY_BRANCH, triage_branches


@click.command("triage")
@click.argument("branches", metavar="[BRANCH]...", nargs=-1)
@click.option("--all", "every_branch", is_flag=True, help="Every local and remote branch but the base.")
@options.repo
@click.option("--base", metavar="REV", help="What to compare branches with. Default: the default branch.")
@options.formats("html")
@options.output
@click.option("--run-tests", is_flag=True, help="Run each change's tests, and so its code, with your rights.")
@options.fresh
@options.python
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Benchmark results to compare each change with.",
)
@options.no_history
@click.option("--label", is_flag=True, help="Keep one verdict label on each pull request.")
def command(
    branches: tuple[str, ...],
    every_branch: bool,
    repo: Path | None,
    base: str | None,
    output_format: str,
    output: Path | None,
    run_tests: bool,
    fresh: bool,
    python: str | None,
    baseline: Path | None,
    no_history: bool,
    label: bool,
) -> None:
    """Rank the open pull requests, or the given branches, by their need for review.

    \b
    Examples:
      reviewer triage --format html --output triage.html
      reviewer triage agent/fix agent/cleanup
      reviewer triage "claude/*"
    """
    if every_branch:
        branches = (EVERY_BRANCH, *branches)
    if label and branches:
        raise ReviewerError("--label is for pull requests, and branches have none. Leave one side out.")
    if base and not branches:
        raise ReviewerError("Each pull request has its own base. Leave --base out, or name branches.")
    repository = Repository.open(repo)
    location = locate(repository.remote_url, os.environ)

    def start(tip: str, progress: Progress) -> Batch:
        origin = local_origin(Snapshot(repository, tip))
        settings = read_settings(origin)
        benchmark = find_benchmark(origin, settings, baseline, required=True)
        history = None if no_history else SharedHistory(repository, tip, settings)
        plan = TestPlan(python=python) if run_tests else None
        return Batch(repository, tip, settings, history, plan, progress, benchmark, fresh)

    def show(triage: Triage, batch: Batch) -> None:
        if output_format == "html":
            from reviewer.report import html

            families = [family for row in triage.changes if row.review for family in row.review.totals]
            populations = batch.history.populations_of(families) if batch.history else []
            emit(html.render_triage(triage, populations, location.web_url if location else None), output)
        else:
            emit(json.render(triage) if output_format == "json" else triage_text.render(triage), output)

    if branches:
        base = base or default_branch(repository)
        with progress_display() as progress:
            batch = start(resolve(repository, base, "--base"), progress)
            triage = triage_branches(batch, base, branches)
        show(triage, batch)
        if triage.changes and all(row.group == "error" for row in triage.changes):
            raise ReviewerError(triage.changes[0].reason)
        return

    from reviewer.github.client import connect
    from reviewer.github.pulls import open_pull_requests
    from reviewer.triage import pull_requests

    if location is None:
        raise ReviewerError(
            "This repository has no remote on GitHub. Name branches, as in `reviewer triage BRANCH…`, pass "
            "--all, or set GITHUB_REPOSITORY to owner/name and, for Enterprise Server, GITHUB_SERVER_URL."
        )
    github = connect(location, os.environ)
    with progress_display() as progress:
        progress("Fetching pull requests")
        pulls = open_pull_requests(github)
        bases = pull_requests.fetch_pull_requests(repository, pulls)
        tip = pull_requests.usual_base(repository, bases) or resolve(repository, "HEAD", "--repo")
        batch = start(tip, progress)
        triage = pull_requests.triage_pull_requests(batch, github, pulls, bases)
    show(triage, batch)
    if label:
        pull_requests.label_pull_requests(github, pulls, triage)
