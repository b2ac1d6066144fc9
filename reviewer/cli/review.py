"""`reviewer review`"""

import os
import sys
from pathlib import Path

import click

from reviewer.baseline.shared import SharedHistory
from reviewer.cli import options
from reviewer.cli.console import emit, progress_display
from reviewer.cli.main import EXIT_VERDICT
from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.github.location import locate
from reviewer.local import LocalChange
from reviewer.model.results import Review, reaches
from reviewer.report import json, markdown, text
from reviewer.settings import FailOn


@click.command("review")
@options.repo
@options.base
@options.head
@options.formats("markdown", "sarif", "html")
@options.output
@options.python
@click.option(
    "--test-command", metavar="CMD", help="A shell command that runs the tests, in place of pytest."
)
@click.option(
    "--junit",
    metavar="FILE",
    multiple=True,
    help="A JUnit report to read, or a glob of them. With --test-command: the report that it writes.",
)
@click.option("--no-tests", is_flag=True, help="Run no tests, and so none of the change's code.")
@click.option(
    "--test-timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    help="How long the tests may take. Default: 900.",
)
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Benchmark results to hold the change against.",
)
@options.no_history
@click.option("--post", is_flag=True, help="Create or update the comment on a pull request.")
@click.option("--pr", metavar="N", type=click.IntRange(1), help="The pull request's number.")
@click.option(
    "--fail-on",
    type=click.Choice(["blocked", "close-review", "never"]),
    help="The verdict that makes the exit code 1. Default: blocked.",
)
def command(
    repo: Path | None,
    base: str | None,
    head: str,
    output_format: str,
    output: Path | None,
    python: str | None,
    test_command: str | None,
    junit: tuple[str, ...],
    no_tests: bool,
    test_timeout: float | None,
    baseline: Path | None,
    no_history: bool,
    post: bool,
    pr: int | None,
    fail_on: FailOn | None,
) -> None:
    """Test a change, measure it, and list what to check first.

    The tests run the change's code with your rights.

    \b
    Examples:
      reviewer review
      reviewer review --head agent/fix --junit report.xml --post --pr 12
    """
    if post and pr is None:
        raise ReviewerError("--post needs the pull request's number. Add --pr N.")
    repository = Repository.open(repo)
    location = locate(repository.remote_url, os.environ)
    github = pull_request = None
    if pr:
        from reviewer.github.client import PostingRefused, connect

        github = connect(location, os.environ)
        try:
            pull_request = github.pull_request(pr)
        except PostingRefused:
            # The review is still worth printing. Posting will name the permission.
            if not post:
                raise
    if pull_request and base is None:
        known = (f"refs/remotes/{repository.remote}/{pull_request.base_branch}", pull_request.base_branch)
        base = next(filter(repository.find_commit, known), None)

    with progress_display() as progress:
        local = LocalChange.find(repository, base, head)
        history = SharedHistory(repository, local.change.base_commit, local.settings)
        review = local.review(
            tests=not no_tests,
            python=python,
            test_command=test_command,
            junit=junit,
            test_timeout=test_timeout,
            history=False if no_history else history,
            baseline=baseline,
            pull_request=pull_request,
            progress=progress,
        )
    emit(_render(review, output_format, history, location.web_url if location else None), output)

    if post and github and pr:
        from reviewer.github.comment import post_review

        click.echo(post_review(github, pr, review, is_ancestor=repository.is_ancestor).sentence, err=True)
    if reaches(review.verdict, fail_on or local.settings.fail_on or "blocked"):
        sys.exit(EXIT_VERDICT)


def _render(review: Review, output_format: str, history: SharedHistory, repository_url: str | None) -> str:
    if output_format == "html":
        from reviewer.report import html

        return html.render_review(review, history.populations, repository_url)
    if output_format == "sarif":
        from reviewer.report import sarif

        return sarif.render(review)
    if output_format == "markdown":
        return markdown.render(review, repository_url)
    return json.render(review) if output_format == "json" else text.render_review(review)
