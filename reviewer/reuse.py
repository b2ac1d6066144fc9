"""Finished reviews, kept so that the same change is not reviewed twice. For the command and the push hook.

The pipeline loads only when it is needed: importing it takes about as long as all the rest.
"""

import dataclasses
import os

from msgspec import Struct
from msgspec.structs import replace

from reviewer.authorship.marks import find_authorship
from reviewer.baseline.samples import Population
from reviewer.findings.incomplete import NOT_COVERED, UNMEASURED, is_routine
from reviewer.gate.plan import GateResult
from reviewer.git.cache import MAX_RESULT_SECONDS, Store, forget_results, result_name
from reviewer.model.results import Incomplete, Review
from reviewer.model.unmeasurable import TOO_DEEP
from reviewer.request import Request

REUSED_REVIEW = (
    "These results are reused from an earlier review of this change. "
    "`reviewer review --fresh` runs it all anew."
)
REUSED_RUN = "This tree passed before, so that run is reused. `reviewer review --fresh` runs it anew."
_FOLDER = "reviews-1"
_MAX_ENTRIES = 50


class Finished(Struct, frozen=True):
    """A review, with what its page shows besides."""

    review: Review
    unrun_lines: dict[str, frozenset[int]]
    populations: list[Population]


def finished(request: Request, review: Review, gate: GateResult) -> Finished:
    populations = request.history.populations_of(review.totals) if request.history else []
    return Finished(review, dict(gate.unrun_lines), populations)


def review(request: Request, fresh: bool) -> Finished:
    """Review a change for the command, and reuse what may be reused."""
    if fresh:
        forget_results(request.change)
    # On a runner that keeps its clone, an earlier job's tests could have written any result.
    if os.environ.get("CI") or not _may_be_reused(request):
        return _run(request)[0]

    earlier = EarlierReviews(request)
    kept = None if fresh else earlier.recall()
    if kept:
        return kept
    if request.plan:
        plan = dataclasses.replace(request.plan, reuse_passes=True, fresh=fresh)
        request = dataclasses.replace(request, plan=plan)
    result, gate = _run(request)
    earlier.remember(result)
    if gate.reused:
        return replace(result, review=_with_note(result.review, REUSED_RUN))
    return result


class EarlierReviews:
    """Make this before the review starts, so that it describes the environment that the tests find."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._store = Store(request.change.repository, _FOLDER, Finished, _MAX_ENTRIES, MAX_RESULT_SECONDS)
        self._is_deep = request.plan is None or request.plan.deep
        self._circumstances = _circumstances(request) if _may_be_reused(request) else None

    def recall(self) -> Finished | None:
        if self._circumstances is None:
            return None
        # A full review serves a caller who would leave the extra runs out, and never the reverse.
        kept = self._store.recall(self._name(is_deep=True))
        if kept is None and not self._is_deep:
            kept = self._store.recall(self._name(is_deep=False))
        if kept is None:
            return None

        # Neither of these has a part in the rest of a review.
        request = self._request
        authorship = find_authorship(
            request.change, request.branch, request.pull_request, request.settings.agents
        )
        current = replace(kept.review, authorship=authorship, notes=(*request.notes, *kept.review.notes))
        return replace(kept, review=_with_note(current, REUSED_REVIEW))

    def remember(self, result: Finished) -> None:
        if self._circumstances is None or not _is_final(result):
            return
        if self._request.change.repository.unfetchable:
            return
        own_notes = tuple(note for note in result.review.notes if note not in self._request.notes)
        kept = replace(result, review=replace(result.review, notes=own_notes))
        self._store.remember(self._name(self._is_deep), kept)

    def _name(self, is_deep: bool) -> str:
        return result_name(self._request.change, self._circumstances, is_deep)


def _run(request: Request) -> tuple[Finished, GateResult]:
    from reviewer import pipeline

    tested = pipeline.read_and_test(request)
    done = pipeline.finish_review(request, tested)
    return finished(request, done, tested.gate), tested.gate


def _may_be_reused(request: Request) -> bool:
    """Reports, commands and runs that were asked for by name are read or run each time."""
    plan = request.plan
    if plan and (plan.junit or plan.command_writes_junit or plan.runs_beside):
        return False
    if request.coverage or request.reported_tests:
        return False
    return bool(request.change.files)


def _circumstances(request: Request) -> list[object] | None:
    """List all that decides a review, apart from the extra runs. None means that we cannot."""
    change = request.change
    environment = describe_environment(request)
    if environment is None:
        return None
    return [
        # The commits stand for their messages too, which some checks read.
        [change.base_commit, change.other_bases, change.head_commit],
        [change.uncommitted, change.too_large],
        request.settings,
        request.history is not None,
        request.benchmark,
        environment,
    ]


def describe_environment(request: Request) -> str | None:
    """Describe what decides the test runs, besides the commits. None means that we cannot."""
    if request.plan is None:
        return "no tests"

    from reviewer.gate.passed_runs import describe_circumstances
    from reviewer.measurement.read import read_roles
    from reviewer.runners.discovery import changed_families
    from reviewer.runners.runner import RunnerOptions, Suite
    from reviewer.runners.table import find_suites

    reading = read_roles(request.change, request.settings)
    suites = find_suites(reading, RunnerOptions(request.plan.python))
    runners = [suite.runner for suite in suites if isinstance(suite, Suite)]
    families = {runner.family for runner in runners}
    if None not in families and not changed_families(reading) <= families:
        # A type checker reads packages that none of these runners describes.
        return None
    return describe_circumstances(reading, runners)


def _is_final(result: Finished) -> bool:
    """Whether another try would say the same. Any failure may be the fault of a service that is down."""
    tests = result.review.tests
    if tests.status not in ("passed", "not-run") or tests.flaky or tests.already_failing:
        return False
    # These say that some history could not be fetched.
    if any(population.notes for population in result.populations):
        return False
    return all(map(_is_lasting, result.review.incomplete))


def _is_lasting(entry: Incomplete) -> bool:
    """Whether the commits and the settings alone explain why something was not done."""
    if entry.what == UNMEASURED:
        # A parser that ran out of time gives this reason too.
        return not entry.why.startswith(TOO_DEEP)
    return is_routine(entry) or entry.why == NOT_COVERED


def _with_note(done: Review, note: str) -> Review:
    """Reports show the tests' notes at the top, next to the result."""
    if done.tests.status == "not-run":
        return replace(done, notes=(*done.notes, note))
    return replace(done, tests=replace(done.tests, notes=(*done.tests.notes, note)))
