"""One run of the Action, from the event to the exit code."""

import json
import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from reviewer.action import runner
from reviewer.action.benchmark import benchmark_on
from reviewer.action.inputs import Inputs, Job
from reviewer.action.results_source import find_results, refuse_unsafe
from reviewer.audience import reason_for_silence
from reviewer.baseline.benchmark import left_out
from reviewer.checklist.jobs import JobResult
from reviewer.cli.main import EXIT_VERDICT
from reviewer.errors import ReviewerError
from reviewer.gate.plan import GateResult
from reviewer.git.repository import Repository
from reviewer.github.client import GitHubRepository, PostingRefused, connect
from reviewer.github.clone import fetch_subject
from reviewer.github.comment import Outcome, post_review
from reviewer.github.credentials import git_environ
from reviewer.github.events import subject_of
from reviewer.github.location import locate
from reviewer.github.workflow_commands import annotate
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review, TestOutcome, reaches
from reviewer.pipeline import review_change
from reviewer.report import markdown
from reviewer.report.annotations import annotations
from reviewer.report.summary import headline

_MERGE_NOTE = "The reports are of the commit that the job checked out: by default, GitHub's test merge."


def run() -> int:
    event, inputs, job = runner.variable("GITHUB_EVENT_NAME"), Inputs.read(os.environ), Job.read(os.environ)
    refuse_unsafe(event, inputs)
    github = connect(locate(None, os.environ), os.environ)
    subject = subject_of(event, json.loads(Path(runner.variable("GITHUB_EVENT_PATH")).read_bytes()), github)
    repository = _open_checkout(github)
    change, settings = fetch_subject(repository, subject)
    settings = inputs.over(settings)
    benchmark, notes = None, []
    try:
        if settings.baseline:
            benchmark = benchmark_on(repository, subject.base_branch, settings.baseline)
    except ReviewerError as error:
        notes.append(left_out(error))
        runner.notify("warning", notes[-1])

    problem = None
    try:
        tests: GateResult | TestOutcome = find_results(event, inputs, job, change, settings, github)
    except ReviewerError as error:
        # A job that broke before it wrote its report must still count among the others.
        problem, tests = (
            error,
            TestOutcome(status="unconfirmed", reason="the job got no results; see its log"),
        )
    pull = subject.pull_request and _as_it_is_now(github, subject.pull_request)
    notes += [_MERGE_NOTE] if pull and inputs.junit and not inputs.test_command else []
    review = review_change(
        change,
        settings,
        tests=tests,
        benchmark=benchmark,
        branch=subject.head_branch,
        pull_request=pull,
        notes=notes,
    )

    runner.write_summary(markdown.render(review, github.location.web_url))
    runner.log(headline(review))
    if silence := reason_for_silence(review, pull, settings):
        runner.log(f"No new comment and no annotations: {silence}.")
    # Under workflow_run they would land on the default branch's commit.
    annotating = not silence and event != "workflow_run"
    try:
        if pull and _comment(github, repository, pull, review, job, create=not silence) == "deferred":
            annotating = False
    finally:
        # The jobs of a matrix differ only in their failures.
        if annotating and (job.is_first_of_matrix or review.verdict == "blocked"):
            for note in annotations(review):
                print(annotate(note))
        runner.write_outputs(review)
    if problem:
        raise problem
    if reaches(review.verdict, settings.fail_on or "blocked"):
        runner.notify("error", f"{headline(review)}. The job summary has the details.")
        return EXIT_VERDICT
    return 0


def _open_checkout(github: GitHubRepository) -> Repository:
    if not Path(".git/HEAD").exists() and not Path(".git").is_file():
        raise ReviewerError(
            "There is no git checkout here. Run actions/checkout first, with git installed; "
            "if it has a `path`, give this step the same."
        )
    repository = Repository.open()
    repository.fetch_environ = git_environ(github.location, runner.variable("GITHUB_TOKEN"), os.environ)
    return repository


def _as_it_is_now(github: GitHubRepository, pull: PullRequest) -> PullRequest:
    """A re-run gets the first run's event, without the labels that were added since."""
    with suppress(ReviewerError):
        return replace(github.pull_request(pull.number), head_commit=pull.head_commit)
    return pull


def _comment(
    github: GitHubRepository,
    repository: Repository,
    pull: PullRequest,
    review: Review,
    job: Job,
    *,
    create: bool,
) -> Outcome:
    try:
        posted = post_review(
            github,
            pull.number,
            review,
            is_ancestor=repository.is_ancestor,
            create=create,
            job=JobResult.of(job.identity, job.name, review.tests),
            defer_to_bots=True,
        )
    except PostingRefused as refusal:
        if create:
            runner.notify("notice", f"The review is in the job summary only. {refusal}")
        return "not-created"
    runner.log(posted.sentence)
    return posted.outcome
