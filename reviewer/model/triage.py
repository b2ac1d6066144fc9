"""What triage reports. The fields are the JSON keys."""

from typing import Literal

from msgspec import Struct

from reviewer.model.results import Review, TestStatus, Verdict

Group = Literal["to-review", "blocked", "draft", "approved", "error"]


class TriagedChange(Struct, frozen=True, kw_only=True):
    """A pull request, named `#12`, or a branch. In the group `error`, `reason` says what went wrong.

    `net_units` and `churn` are those of `language`, the one with the most churn.
    With `merged`, the base has its content already. With `conflicts`, it does not merge cleanly.
    `similar_to` names the entries that make much the same change.
    """

    name: str
    number: int | None = None
    title: str = ""
    url: str | None = None
    group: Group
    verdict: Verdict | None = None
    reason: str
    tools: tuple[str, ...] = ()
    language: str | None = None
    net_units: int | None = None
    churn: int | None = None
    tests: TestStatus | None = None
    age_days: int | None = None
    merged: bool = False
    conflicts: bool = False
    similar_to: tuple[str, ...] = ()
    review: Review | None = None


class Triage(Struct, frozen=True, kw_only=True):
    """Changes, those that most need review first."""

    schema_version: Literal[1] = 1
    changes: tuple[TriagedChange, ...]
    notes: tuple[str, ...] = ()
