"""`reviewer review`"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from reviewer import reuse
from reviewer.cli import options
from reviewer.cli.console import emit, progress_display
from reviewer.errors import EXIT_VERDICT, ReviewerError
from reviewer.git.repository import Repository
from reviewer.github.location import Location, locate
from reviewer.measurement.changes import has_only_uncommitted_work
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review, reaches
from reviewer.prose import code
from reviewer.report import json, markdown, text
from reviewer.request import Request, local_request
from reviewer.settings import FailOn

if TYPE_CHECKING:
    from reviewer.github.client import GitHubRepository


@click.command("review")
@options.repo
@options.base
@options.head
@options.uncommitted
@options.staged
@options.formats("markdown", "sarif", "html")
@options.output
@click.option(
    "--details", is_flag=True, help="In text, also print the hints, the reading order and the notes."
)
@options.python
@options.test_command
@click.option(
    "--junit",
    metavar="FILE",
    multiple=True,
    help="A JUnit report to read, or a glob of them. With --test-command: the report that it writes.",
)
@click.option(
    "--deep",
    is_flag=True,
    help="Beside --junit or a test command, also run what shows old tests failing and lines never run.",
)
@click.option(
    "--coverage",
    metavar="FILE",
    multiple=True,
    help="A Cobertura or LCOV report of the head commit to read, or a glob of them.",
)
@click.option("--no-tests", is_flag=True, help="Run no tests, and so none of the change's code.")
@options.fresh
@options.test_timeout
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Benchmark results to compare the change with.",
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
    uncommitted: bool,
    staged: bool,
    output_format: str,
    output: Path | None,
    details: bool,
    python: str | None,
    test_command: str | None,
    junit: tuple[str, ...],
    deep: bool,
    coverage: tuple[str, ...],
    no_tests: bool,
    fresh: bool,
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
    if post and (uncommitted or staged):
        raise ReviewerError(
            "A pull request has no uncommitted work. Commit and push it, or leave --post out."
        )
    repository = Repository.open(repo)
    is_head_given = click.get_current_context().get_parameter_source("head") != ParameterSource.DEFAULT
    # A job's reports are new files too, and they speak of the commit.
    if not (is_head_given or uncommitted or staged or pr or junit or coverage):
        uncommitted = has_only_uncommitted_work(repository, base)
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
        base = _local_base_of(pull_request, repository)

    with progress_display() as progress:
        request = local_request(
            repository,
            base,
            head,
            tests=not no_tests,
            python=python,
            test_command=test_command,
            junit=junit,
            test_timeout=test_timeout,
            history=not no_history,
            baseline=baseline,
            deep=deep,
            coverage=coverage,
            uncommitted=uncommitted,
            staged=staged,
        )
        request = replace(request, pull_request=pull_request, progress=progress)
        finished = reuse.review(request, fresh)

    review = finished.review
    repository_url = location.web_url if location and not review.uncommitted else None
    if output_format == "html":
        emit(_page(finished, request, location, repository_url), output)
    elif output_format == "sarif":
        from reviewer.report import sarif

        emit(sarif.render(review, request.change.head), output)
    else:
        emit(_render(review, output_format, details, repository_url), output)
    if post and github and pr:
        click.echo(_post(review, request, github, pull_request or PullRequest(number=pr)), err=True)
    if reaches(review.verdict, fail_on or request.settings.fail_on or "blocked"):
        sys.exit(EXIT_VERDICT)


def _local_base_of(pull_request: PullRequest, repository: Repository) -> str | None:
    for name in (f"refs/remotes/{repository.remote}/{pull_request.base_branch}", pull_request.base_branch):
        if repository.find_commit(name):
            return name
    return None


def _post(review: Review, request: Request, github: "GitHubRepository", pull: PullRequest) -> str:
    """Post the review, and return a sentence on what became of it."""
    from reviewer.publish import Publisher, publish

    # A branch that is stacked on the pull request looks like its unpushed work, except for its name.
    branch = request.branch
    if branch and pull.head_branch not in ("", branch) and review.head_commit != pull.head_commit:
        return (
            f"Posted no comment: {code(branch)} is not the branch of pull request {pull.number}. "
            f"Check out {code(pull.head_branch)}, or name its head with --head."
        )
    publisher = Publisher(is_bot=False, was_asked=True)
    publication = publish(review, request.settings, request.change.repository, github, pull, publisher)
    if publication.error:
        raise publication.error
    assert publication.posted
    return publication.posted.sentence


def _page(
    finished: reuse.Finished, request: Request, location: Location | None, repository_url: str | None
) -> str:
    from reviewer.report import html
    from reviewer.report.diff import Diff
    from reviewer.report.subject import subject_of

    subject = subject_of(request, location.full_name if location else None)
    diff = Diff(finished.review, request, finished.unrun_lines)
    return html.render_review(finished.review, finished.populations, repository_url, subject, diff)


def _render(review: Review, output_format: str, details: bool, repository_url: str | None) -> str:
    if output_format == "markdown":
        return markdown.render(review, repository_url)
    return json.render(review) if output_format == "json" else text.render_review(review, details)
