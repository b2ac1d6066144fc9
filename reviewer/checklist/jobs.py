"""Several CI jobs test one commit. Their results are judged together, and the worst one counts."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from reviewer.checklist.items import FAILURE
from reviewer.checklist.verdict import decide, is_clean_pass
from reviewer.model.outline import fingerprint
from reviewer.model.results import ChecklistItem, Review, TestOutcome
from reviewer.prose import code, count, listing, shorten

Status = Literal["failed", "unconfirmed", "passed"]
_WORST_FIRST: tuple[Status, ...] = ("failed", "unconfirmed", "passed")
# A comment has to hold them. A matrix has at most 256 jobs.
_MAX_JOBS, _MAX_DESCRIBED = 300, 5


class JobResult(Struct, frozen=True, array_like=True):
    """`key` stays the same when the job runs again."""

    key: str
    status: Status
    name: str = ""
    # Of a pass, what keeps it from earning a light review.
    detail: str = ""

    @classmethod
    def of(cls, identity: str, name: str, tests: TestOutcome, is_complete: bool = True) -> Self:
        key = fingerprint(identity)
        if tests.status == "passed":
            is_clean = is_complete and is_clean_pass(tests)
            return cls(key, "passed", detail="" if is_clean else "flaky or incomplete")
        failing = listing([code(test, 80) for test in tests.failed], 2)
        status: Status = "failed" if tests.status == "failed" else "unconfirmed"
        return cls(key, status, shorten(name, 80), shorten(failing or tests.reason or "", 200))


def latest(results: Iterable[JobResult]) -> tuple[JobResult, ...]:
    """Each job's last result, worst first, cut to what a comment can hold."""
    by_key = {result.key: result for result in results}
    ranked = sorted(by_key.values(), key=_rank)
    bare = [JobResult(result.key, result.status) for result in ranked[_MAX_DESCRIBED:_MAX_JOBS]]
    return (*ranked[:_MAX_DESCRIBED], *bare)


def _rank(result: JobResult) -> tuple[int, bool, str]:
    return _WORST_FIRST.index(result.status), not result.detail, result.key


def judge_together(review: Review, own: JobResult, results: Sequence[JobResult]) -> Review:
    """`review` is that of the job `own`, and `results` come from `latest`."""
    if len(results) < 2:
        return review
    worst = [result for result in results if result.status == results[0].status]
    status, tests, items = worst[0].status, review.tests, []
    if status != "passed":
        names = listing([code(result.name) for result in worst])
        which = f"{len(worst):,} of {count(len(results), 'job')} ({names})"
        if status == own.status:
            tests = replace(tests, notes=(f"That is so in {which}.", *tests.notes))
        else:
            cause = f", {worst[0].detail}" if status == "unconfirmed" and worst[0].detail else ""
            tests = TestOutcome(status=status, reason=f"in {which}{cause}")
    if status == "failed":
        others = [result for result in worst if result.key != own.key and result.name]
        items = [_failing_job(result, review.head_commit) for result in others]
    is_complete = not review.incomplete and not any(result.detail for result in results)
    return replace(
        review,
        tests=tests,
        checklist=(*items, *review.checklist) if own.status != "failed" else (*review.checklist, *items),
        verdict=decide(
            review, tests, review.baselines, review.outliers, review.findings, is_complete, review.types_only
        ),
        notes=(*review.notes, f"{count(len(results), 'job has', 'jobs have')} reported on this commit."),
    )


def _failing_job(result: JobResult, head_commit: str) -> ChecklistItem:
    return ChecklistItem(
        id=f"{FAILURE}:job:{result.key}",
        title="Failing job",
        path=None,
        line=None,
        severity="high",
        evidence=f"{code(result.name)}: {result.detail or 'its tests fail'}.",
        question="",
        fingerprint=head_commit,
    )
