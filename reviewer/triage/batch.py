"""Reviewing many changes of one repository, where one that breaks costs only its own row."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from reviewer import cores, pipeline
from reviewer.baseline.benchmark_file import BenchmarkFile
from reviewer.baseline.shared import SharedHistory
from reviewer.errors import ReviewerError
from reviewer.gate.plan import TestPlan
from reviewer.git.cache import Store, entry_name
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

    def examine(self, heads: Sequence[Head]) -> dict[str, Examined | Failure]:
        """Give each head's name its result. Only heads that moved since the last run are reviewed."""
        memory = Store(self.repository, _FOLDER, Examined, _MAX_ENTRIES)
        circumstances = [self.settings, self._describe_environment()]
        results: dict[str, Examined | Failure] = {}
        earlier = {head.name: memory.recall(entry_name(circumstances, head.key)) for head in heads}
        changes = {}
        for head in heads:
            known = earlier[head.name]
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
            if isinstance(result, Failure):
                return
            # A run that confirmed nothing is worth another try.
            if self.plan is None or result.review.tests.status != "unconfirmed":
                memory.remember(entry_name(circumstances, head.key), result)

        self.progress("Reviewing changes", len(results), len(heads))
        # Two runs of a project's tests may want one port or database.
        weight = 0 if self.plan else _REVIEW_WEIGHT
        # Changes from near the same commit share most of what is parsed.
        in_order = sorted(
            changes, key=lambda head: read_commit(self.repository, changes[head].base_commit).time
        )
        cores.spread(work, in_order, [weight] * len(in_order), keep)
        return results

    def _examine(self, head: Head, change: Change, earlier: Examined | None) -> Examined:
        merge = MergeState()
        merge_problem = None
        try:
            merge = try_merge(change, head.base)
        except ReviewerError as error:
            merge_problem = str(error)

        request = self._request(head, change, None if merge.merged else self.plan)
        review = _still_valid(earlier, merge, request) or pipeline.review(request)
        first = first_commit(change) or read_commit(self.repository, change.head_commit)
        return Examined(
            review=review,
            edits=edits_of(change, review),
            merge=merge,
            merge_problem=merge_problem,
            title=first.title,
            time=first.time,
            surroundings=self._surroundings(head),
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

    def _describe_environment(self) -> str | None:
        """Describe what decides a test run, besides the commits."""
        if self.plan is None:
            return None

        from reviewer.runners.environment import for_tests
        from reviewer.runners.installed import describe_installed
        from reviewer.runners.python.interpreter import interpreter_for

        base = read_change(self.repository, self.tip, self.tip)
        interpreter = interpreter_for(base, ".", self.plan.python, for_tests(os.environ))
        return describe_installed(self.repository, interpreter)


def _still_valid(earlier: Examined | None, merge: MergeState, request: Request) -> Review | None:
    """The tests of a merged change did not run, so its review is no use after a revert."""
    if earlier is None or (earlier.merge.merged and not merge.merged):
        return None
    return pipeline.bring_up_to_date(earlier.review, request)
