"""One run of the Action, from the event to the exit code."""

import json
import os
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs

from reviewer import pipeline
from reviewer.action import runner
from reviewer.action.inputs import Inputs, Job
from reviewer.action.results_source import (
    PRIVILEGED_EVENTS,
    held_to_job_status,
    outcome_of_checks,
    plan_for,
    refuse_unsafe,
)
from reviewer.baseline.benchmark_file import find_benchmark
from reviewer.checklist.jobs import JobResult
from reviewer.errors import EXIT_VERDICT, ReviewerError
from reviewer.git.repository import Repository, trusting
from reviewer.github.checks import CheckReader
from reviewer.github.client import GitHubRepository, PostingRefused, connect
from reviewer.github.clone import fetch_subject
from reviewer.github.credentials import git_environ
from reviewer.github.events import subject_of
from reviewer.github.location import locate
from reviewer.github.workflow_commands import annotate
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review, TestOutcome
from reviewer.publish import Publisher, publish
from reviewer.report import markdown
from reviewer.report.annotations import annotations
from reviewer.report.summary import headline
from reviewer.request import Request, history_of
from reviewer.settings import read_settings

_MERGE_NOTE = "The reports are of the commit that the job checked out: by default, GitHub's test merge."
_NO_RESULTS = TestOutcome(status="unconfirmed", reason="the job got no results; see its log")


def run() -> int:
    with _trusting_the_workspace():
        return _review_event()


def _trusting_the_workspace() -> AbstractContextManager[None]:
    """In a container we are root and the runner's user owns the checkout, so git would refuse it."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if workspace and Path.cwd().resolve().is_relative_to(Path(workspace).resolve()):
        return trusting(Path.cwd())
    return nullcontext()


def _review_event() -> int:
    event = runner.variable("GITHUB_EVENT_NAME")
    inputs = Inputs.read(os.environ)
    job = Job.read(os.environ)
    refuse_unsafe(event, inputs)
    restored_baselines = _cached_baselines()
    github = connect(locate(None, os.environ), os.environ)
    request = _request(event, inputs, job, github)
    if request.benchmark and request.benchmark.problem:
        runner.notify("warning", f"The benchmark is left out. {request.benchmark.problem}")

    problem = None
    try:
        tested = pipeline.read_and_test(request)
    except ReviewerError as error:
        # A job that broke before it wrote its report must still count among the others.
        problem = error
        tested = pipeline.read_and_test(
            replace(request, plan=None, coverage=(), reported_tests=lambda: _NO_RESULTS)
        )
    tested = tested._replace(gate=held_to_job_status(tested.gate, inputs, job))
    if request.pull_request:
        request = replace(request, pull_request=_as_it_is_now(github, request.pull_request))
    review = pipeline.finish_review(request, tested)

    runner.write_summary(markdown.render(review, github.location.web_url))
    runner.write_outputs(review)
    # Under those events GitHub lets a job read the cache, and not write to it.
    if _cached_baselines() != restored_baselines and event not in PRIVILEGED_EVENTS:
        runner.ask_to_save_baseline()
    runner.log(headline(review))
    _publish(review, request, github, job, event)
    if problem:
        raise problem
    if request.settings.fails_on(review.verdict):
        runner.notify("error", f"{headline(review)}. The job summary has the details.")
        return EXIT_VERDICT
    return 0


def _request(event: str, inputs: Inputs, job: Job, github: GitHubRepository) -> Request:
    payload = json.loads(Path(runner.variable("GITHUB_EVENT_PATH")).read_bytes())
    subject = subject_of(event, payload, github)
    change, base_tip = fetch_subject(_open_checkout(github), subject)
    settings = inputs.over(read_settings(base_tip))
    plan = plan_for(event, inputs)
    checks = CheckReader(github, settings.test_checks)
    return Request(
        change,
        settings,
        plan=plan,
        reported_tests=partial(outcome_of_checks, checks, change.head_commit, job, plan),
        coverage=inputs.coverage,
        # For a pull request that is GitHub's test merge, unless the job checked out something else.
        tested_commit=change.repository.find_commit("HEAD") if inputs.coverage else None,
        history=history_of(change, settings),
        benchmark=find_benchmark(base_tip, settings),
        branch=subject.head_branch,
        pull_request=subject.pull_request,
        notes=[_MERGE_NOTE] if subject.pull_request and inputs.reads_reports else [],
    )


def _publish(review: Review, request: Request, github: GitHubRepository, job: Job, event: str) -> None:
    publisher = Publisher(job=JobResult.of(job.identity, job.name, review.tests, not review.incomplete))
    repository = request.change.repository
    publication = publish(review, request.settings, repository, github, request.pull_request, publisher)
    if publication.silence:
        runner.log(publication.silence)
    if publication.posted:
        runner.log(publication.posted.sentence)

    # Under workflow_run, annotations would land on the default branch's commit.
    may_annotate = publication.wants_annotations and event != "workflow_run"
    # The jobs of a matrix differ only in their failures.
    has_news = job.is_first_of_matrix or review.verdict == "blocked"
    if may_annotate and has_news:
        for note in annotations(review):
            print(annotate(note))

    if isinstance(publication.error, PostingRefused):
        if not publication.silence:
            runner.notify("notice", f"The review is in the job summary only. {publication.error}")
    elif publication.error:
        raise publication.error


def _cached_baselines() -> dict[Path, bytes]:
    """The files that action.yml keeps in GitHub's cache."""
    return {path: path.read_bytes() for path in Path().glob(".git/reviewer/history-*")}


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
        return structs.replace(github.pull_request(pull.number), head_commit=pull.head_commit)
    return pull
