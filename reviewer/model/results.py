"""The values that a review is made of. Their fields are the JSON keys."""

from typing import Literal

from msgspec import Struct

Role = Literal["implementation", "test", "docs", "generated", "vendored", "config", "other"]
Severity = Literal["high", "medium", "low"]
Verdict = Literal["blocked", "close-review", "standard-review", "light-review"]
TestStatus = Literal["passed", "failed", "unconfirmed", "not-run"]
OutlierKind = Literal["growth", "rewrite", "deletion"]
DefinitionStatus = Literal["added", "deleted", "modified", "moved"]
FileStatus = Literal["added", "deleted", "modified", "renamed"]
Uncommitted = Literal["working-copy", "staged"]

# With fewer past values, not even a record size reaches p = 0.05.
MIN_SAMPLES = 19
DEFAULT_PERCENTILE = 95
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")
VERDICTS: tuple[Verdict, ...] = ("blocked", "close-review", "standard-review", "light-review")


def reaches(verdict: Verdict, threshold: Verdict | Literal["never"]) -> bool:
    """Whether a verdict is at least as grave as a threshold."""
    return threshold != "never" and VERDICTS.index(verdict) <= VERDICTS.index(threshold)


class DefinitionChange(Struct, frozen=True, kw_only=True):
    """A function, a method, a class's own code, or `<module>`. A deleted one has the base's lines."""

    name: str
    status: DefinitionStatus
    line: int
    end_line: int
    units_added: int
    units_deleted: int
    branches: int = 0
    moved_from: str | None = None
    moved_to: str | None = None
    fingerprint: str = ""


class FileChange(Struct, frozen=True, kw_only=True):
    """One changed file. Unit counts are null when it is not source, or `unmeasured` says why."""

    path: str
    old_path: str | None = None
    status: FileStatus = "modified"
    language: str | None = None
    role: Role = "other"
    migration: bool = False
    unmeasured: str | None = None
    cosmetic: bool = False
    units_added: int | None = None
    units_deleted: int | None = None
    net_units: int | None = None
    churn: int | None = None
    review_churn: int | None = None
    structural_churn: int | None = None
    complexity_delta: int | None = None
    lines_added: int | None = None
    lines_deleted: int | None = None
    definitions: tuple[DefinitionChange, ...] = ()


class Totals(Struct, frozen=True, kw_only=True):
    """The sum over one language's measured implementation files."""

    units_added: int
    units_deleted: int
    net_units: int
    churn: int
    review_churn: int
    complete: bool


class Measurement(Struct, frozen=True, kw_only=True):
    """How much code a change adds and removes.

    With `uncommitted`, `head_commit` holds that work, and no ref names it.
    """

    schema_version: Literal[1] = 1
    base_commit: str
    head_commit: str
    totals: dict[str, Totals]
    files: tuple[FileChange, ...]
    approximate_files: tuple[str, ...] = ()
    uncommitted: Uncommitted | None = None


class Authorship(Struct, frozen=True, kw_only=True):
    """The marks of AI authorship that were found. `ai: false` does not mean that a person wrote it."""

    ai: bool = False
    tools: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()


class TestFailure(Struct, frozen=True, kw_only=True):
    """Where and how one test failed."""

    __test__ = False

    test: str
    message: str
    path: str | None = None
    line: int | None = None


class TestOutcome(Struct, frozen=True, kw_only=True):
    """What is known of the tests at the head commit. `source` says where that knowledge came from."""

    __test__ = False

    status: TestStatus
    reason: str | None = None
    passed: int = 0
    skipped: int = 0
    failed: tuple[str, ...] = ()
    already_failing: tuple[str, ...] = ()
    flaky: tuple[str, ...] = ()
    failures: tuple[TestFailure, ...] = ()
    source: str | None = None
    python: str | None = None
    exit_code_only: bool = False
    seconds: float | None = None
    notes: tuple[str, ...] = ()


class Baseline(Struct, frozen=True, kw_only=True):
    """The past values that a change was compared with. With too few, `usable` is false.

    An `advisory` one would flag most of history too, so its outliers set no verdict and raise no item.
    `percentile` is the share of history with less review churn than the change.
    """

    source: str
    language: str
    samples: int
    usable: bool
    description: str
    median_review_churn: float | None = None
    advisory: bool = False
    percentile: float | None = None


class Outlier(Struct, frozen=True, kw_only=True):
    """A size that few past values reach. `path` is null for the whole change."""

    kind: OutlierKind
    source: str
    language: str
    path: str | None
    value: int
    percentile: float
    samples: int


class Finding(Struct, frozen=True, kw_only=True):
    """What one check saw. Names from the change stand in Markdown code spans.

    With `in_base`, `line` is in the base commit, because the change removed the code.
    `diff` holds the lines of an edit that the message speaks of, each starting with `-` or `+`.
    `question` is empty unless there is one that is particular to the finding.
    `members` has an id for each thing that it stands for, such as each name that is undefined.
    """

    check: str
    severity: Severity
    path: str
    line: int | None
    in_base: bool = False
    title: str
    message: str
    question: str
    diff: tuple[str, ...] = ()
    fingerprint: str
    members: tuple[str, ...] = ()


class ReadingStop(Struct, frozen=True, kw_only=True):
    """A place to read, and why it stands where it does. `definition` is null for a whole file."""

    path: str
    definition: str | None
    line: int
    reason: str


class ChecklistItem(Struct, frozen=True, kw_only=True):
    """One thing to check. A `low` one is a hint, which the reports fold away.

    `id` names the same item on a later push, and `fingerprint` changes with the code under it.
    With `in_base`, the place is in the base commit, because the change removed it.
    `check` and `diff` are those of its finding. `question` may be empty.
    """

    id: str
    check: str | None = None
    title: str
    path: str | None
    line: int | None
    end_line: int | None = None
    in_base: bool = False
    severity: Severity
    evidence: str
    question: str
    diff: tuple[str, ...] = ()
    fingerprint: str


class Incomplete(Struct, frozen=True, kw_only=True):
    """A check, a stage or a suite that applied and was not done. `paths` is empty if it concerns no file."""

    what: str
    why: str
    paths: tuple[str, ...] = ()


class Review(Measurement, frozen=True, kw_only=True):
    """A measurement, with the tests, what is unusual, and what to read first.

    With `types_only`, the implementation's edits are all to types, comments and layout.
    """

    authorship: Authorship
    tests: TestOutcome
    baselines: tuple[Baseline, ...] = ()
    outliers: tuple[Outlier, ...] = ()
    findings: tuple[Finding, ...] = ()
    reading_order: tuple[ReadingStop, ...] = ()
    checklist: tuple[ChecklistItem, ...] = ()
    verdict: Verdict
    notes: tuple[str, ...] = ()
    incomplete: tuple[Incomplete, ...] = ()
    types_only: bool = False
