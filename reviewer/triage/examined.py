"""What triage found of one head. It is kept for the next run."""

import msgspec

from reviewer.git.merging import MergeState
from reviewer.model.results import Review
from reviewer.triage.similar import Edits


class Examined(msgspec.Struct, frozen=True, kw_only=True):
    review: Review
    edits: Edits
    merge: MergeState
    # Why `merge` is not known.
    merge_problem: str | None
    # Of the change's first commit.
    title: str
    time: int
    # A digest of what can change while the head stays, such as the base's tip.
    surroundings: bytes
    # When we ran its tests, if we did, and whether that was in an earlier triage.
    tested_at: float | None
    reuses_tests: bool
