"""Reviewing many changes of one repository, where one that breaks costs only its own row."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from reviewer import cores, pipeline, reuse
from reviewer.baseline.benchmark_file import BenchmarkFile
from reviewer.baseline.shared import SharedHistory
from reviewer.errors import ReviewerError
from reviewer.gate.plan import TestPlan
from reviewer.git.cache import MAX_RESULT_SECONDS, Store, entry_name, result_name
from reviewer.git.change import Change
from reviewer.git.history import first_commit, read_commit
from reviewer.git.merging import MergeState, try_merge
from reviewer.git.repository import Repository
from reviewer.languages.table import family_of_path
from reviewer.measurement.changes import find_change, read_change
from reviewer.measurement.names import path_role
from reviewer.model.outline import digest
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review, TestOutcome
from reviewer.progress import Progress
from reviewer.prose import code
from reviewer.request import Request
from reviewer.settings import Settings
from reviewer.triage.examined import Examined
from reviewer.triage.similar import edits_of

T = TypeVar("T")
# Four reviews pay for a process.
_REVIEW_WEIGHT = 0.25
_FOLDER = "triage-1"
_MAX_ENTRIES = 2000


class Head(NamedTuple):
    """A branch or a pull request. `base` is the commit that it would be merged into."""

    name: str
    commit: str
    base: str
    branch: str | None = None
    pull_request: PullRequest | None = None
    reported_tests: TestOutcome | None = None

    @property
    def key(self) -> str:
        return ascii([self.name, self.commit, self.reported_tests])


class Failure(NamedTuple):
    reason: str


def guarded(work: Callable[[], T]) -> T | Failure:
    try:
        return work()
    except ReviewerError as error:
        return Failure(str(error))
    except Exception as error:
        remedy = "`reviewer review` on this change shows more."
        return Failure(f"A bug in reviewer: {code(repr(error))}. {remedy}")


@dataclass(frozen=True)
class Batch:
    repository: Repository
    # Where the history ends.
    tip: str
    settings: Settings
    history: SharedHistory | None
    # None: run none of the changes' code.
    plan: TestPlan | None
    progress: Progress
    benchmark: BenchmarkFile | None = None
    # Whether to review every head anew.
    fresh: bool = False

    def examine(self, heads: Sequence[Head]) -> dict[str, Examined | Failure]:
        """Give each head's name its result. Only heads that moved since the last run are reviewed."""
        self._check_python()
        results: dict[str, Examined | Failure] = {}
        entries: dict[str, str | None] = {}
        earlier: dict[str, Examined | None] = {}
        changes = {}
        for head in heads:
            entry = guarded(partial(self._entry_for, head))
            # The review itself will meet that failure, and report it.
            entries[head.name] = None if isinstance(entry, Failure) else entry
            known = self._recall(entries[head.name])
            earlier[head.name] = known
            if known and known.surroundings == self._surroundings(head) and not known.merge_problem:
                results[head.name] = known
                continue
            change = guarded(partial(find_change, self.repository, head.base, head.commit))
            if isinstance(change, Failure):
                results[head.name] = change
            else:
                changes[head] = change
                self._measure_history_for(change)

        def work(head: Head) -> Examined | Failure:
            return guarded(lambda: self._examine(head, changes[head], earlier[head.name]))

        def keep(head: Head, result: Examined | Failure) -> None:
            results[head.name] = result
            self.progress("Reviewing changes", len(results), len(heads))
            entry = entries[head.name]
            if entry is None or isinstance(result, Failure):
                return
            # A run that confirmed nothing is worth another try.
            if self.plan is None or result.review.tests.status != "unconfirmed":
                self._memory.remember(entry, result)

        self.progress("Reviewing changes", len(results), len(heads))
        # Two runs of a project's tests may want one port or database.
        weight = 0 if self.plan else _REVIEW_WEIGHT
        # Changes from near the same commit share most of what is parsed.
        in_order = sorted(
            changes, key=lambda head: read_commit(self.repository, changes[head].base_commit).time
        )
        cores.spread(work, in_order, [weight] * len(in_order), keep)
        return results

    def _check_python(self) -> None:
        """A wrong --python is one error, and not one in each row."""
        if self.plan is None or self.plan.python is None:
            return

        from reviewer.runners.environment import for_tests
        from reviewer.runners.python.interpreter import interpreter_for

        base = read_change(self.repository, self.tip, self.tip)
        interpreter_for(base, ".", self.plan.python, for_tests(os.environ))

    @property
    def _memory(self) -> Store[Examined]:
        return Store(self.repository, _FOLDER, Examined, _MAX_ENTRIES)

    def _entry_for(self, head: Head) -> str | None:
        """Name a head's result by all that decides it. None means that we cannot."""
        if self.plan is None:
            return entry_name(self.settings, head.key)
        change = find_change(self.repository, head.base, head.commit)
        environment = reuse.describe_environment(self._request(head, change, self.plan))
        if environment is None:
            return None
        return result_name(change, self.settings, head.key, environment)

    def _recall(self, entry: str | None) -> Examined | None:
        if entry is None or self.fresh:
            return None
        known = self._memory.recall(entry)
        if known is None or known.tested_at is None:
            return known
        # The file's own time would not do: it is written again whenever the base moves.
        if abs(time.time() - known.tested_at) > MAX_RESULT_SECONDS:
            return None
        return replace(known, reuses_tests=True)

    def _examine(self, head: Head, change: Change, earlier: Examined | None) -> Examined:
        merge = MergeState()
        merge_problem = None
        try:
            merge = try_merge(change, head.base)
        except ReviewerError as error:
            merge_problem = str(error)

        request = self._request(head, change, None if merge.merged else self.plan)
        review = _still_valid(earlier, merge, request)
        reuses_tests = False
        if earlier and review:
            tested_at = earlier.tested_at
            reuses_tests = earlier.reuses_tests
        else:
            tested_at = time.time() if request.plan else None
            review = pipeline.review(request)
        first = first_commit(change) or read_commit(self.repository, change.head_commit)
        return Examined(
            review=review,
            edits=edits_of(change, review),
            merge=merge,
            merge_problem=merge_problem,
            title=first.title,
            time=first.time,
            surroundings=self._surroundings(head),
            tested_at=tested_at,
            reuses_tests=reuses_tests,
        )

    def _request(self, head: Head, change: Change, plan: TestPlan | None) -> Request:
        outcome = head.reported_tests
        return Request(
            change,
            self.settings,
            plan,
            reported_tests=(lambda: outcome) if outcome else None,
            history=self.history,
            benchmark=self.benchmark,
            branch=head.branch,
            pull_request=head.pull_request,
        )

    def _measure_history_for(self, change: Change) -> None:
        """Do it before the workers start, or each of them would."""
        for file in change.files:
            family = family_of_path(file.path)
            if self.history and family and path_role(file.path) == "implementation":
                guarded(partial(self.history.of, family, self.progress))

    def _surroundings(self, head: Head) -> bytes:
        return digest([self._baselines, head.base, ascii(head.pull_request)])

    @cached_property
    def _baselines(self) -> str:
        return digest([self.tip if self.history else "", ascii(self.benchmark)]).hex()


def _still_valid(earlier: Examined | None, merge: MergeState, request: Request) -> Review | None:
    """The tests of a merged change did not run, so its review is no use after a revert."""
    if earlier is None or (earlier.merge.merged and not merge.merged):
        return None
    return pipeline.bring_up_to_date(earlier.review, request)
