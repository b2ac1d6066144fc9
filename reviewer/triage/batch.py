"""Reviewing many changes of one repository, where one that breaks costs only its own row."""

import dataclasses
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from reviewer import pipeline
from reviewer.baseline.benchmark_file import BenchmarkFile
from reviewer.baseline.shared import SharedHistory
from reviewer.errors import ReviewerError
from reviewer.gate.plan import TestPlan
from reviewer.git.change import Change
from reviewer.git.history import commits_of, read_commit
from reviewer.git.repository import Repository
from reviewer.git.revisions import resolve
from reviewer.measurement.changes import find_change
from reviewer.model.triage import Triage, TriagedChange
from reviewer.progress import Progress
from reviewer.prose import code
from reviewer.report.triage_rows import ranked, row_of
from reviewer.request import Request
from reviewer.settings import Settings

_DAY = 86_400


@dataclass(frozen=True)
class Batch:
    repository: Repository
    settings: Settings
    history: SharedHistory | None
    # None: run none of the changes' code.
    plan: TestPlan | None
    progress: Progress
    benchmark: BenchmarkFile | None = None

    def request(self, change: Change) -> Request:
        return Request(change, self.settings, self.plan, history=self.history, benchmark=self.benchmark)


def guarded(name: str, make_row: Callable[[], TriagedChange]) -> TriagedChange:
    try:
        return make_row()
    except ReviewerError as error:
        return TriagedChange(name=name, group="error", reason=str(error))
    except Exception as error:
        reason = f"A bug in reviewer: {code(repr(error))}. `reviewer review` on this change shows more."
        return TriagedChange(name=name, group="error", reason=reason)


def days_since(timestamp: float) -> int:
    return max(0, int(time.time() - timestamp) // _DAY)


def triage_branches(batch: Batch, base: str, branches: Sequence[str]) -> Triage:
    rows = []
    for done, branch in enumerate(dict.fromkeys(branches)):
        batch.progress("Reviewing branches", done, len(branches))
        rows.append(guarded(branch, partial(_branch_row, batch, base, branch)))
    return Triage(changes=ranked(rows))


def _branch_row(batch: Batch, base: str, branch: str) -> TriagedChange:
    change = find_change(batch.repository, base, resolve(batch.repository, branch, "triage"))
    name = batch.repository.branch_name(branch) or branch
    review = pipeline.review(dataclasses.replace(batch.request(change), branch=name))
    first = (commits_of(change) or [read_commit(batch.repository, change.head_commit)])[-1]
    title = first.message.partition("\n")[0]
    return replace(row_of(review, branch), title=title, age_days=days_since(first.time))
