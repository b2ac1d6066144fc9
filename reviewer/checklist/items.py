"""The ranked checklist, and after it the hints. Each item has a place and the evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from reviewer.checklist.reading_order import Ranked
from reviewer.checklist.size_items import outlier_items
from reviewer.git.change import Change
from reviewer.model.outline import MODULE, fingerprint
from reviewer.model.results import (
    SEVERITIES,
    ChecklistItem,
    FileChange,
    Finding,
    Measurement,
    Outlier,
    Severity,
    TestFailure,
    TestOutcome,
)
from reviewer.prose import code, count, listing

FAILURE = "test-failed"
READ = "read"
_MAX_FAILURE_ITEMS = 20
_DEFINITIONS_TO_READ = 3
_OF_ONE_TEST = {"old-test-fails", "test-skipped", "test-weakened", "test-cannot-fail"}
_OF_LEFT_OUT_TESTS = ("Tests left out of the run", "Tests no longer collected")
_NARROWED_RUN = re.compile(r"`(addopts|testpaths|norecursedirs)` (gains|loses) ")


def build_checklist(
    change: Change,
    measurement: Measurement,
    tests: TestOutcome,
    outliers: Sequence[Outlier],
    findings: Sequence[Finding],
    ranked: Sequence[Ranked],
) -> tuple[ChecklistItem, ...]:
    items = [
        *_failure_items(tests.failures, change.head_commit),
        *map(_finding_item, _without_echoes(findings)),
        *_migration_items(change, measurement),
        *_unmeasured_items(change, measurement),
    ]
    items.sort(key=lambda item: SEVERITIES.index(item.severity))
    items += outlier_items(outliers, ranked)
    to_check = [item for item in items if item.severity != "low"]
    hints = [item for item in items if item.severity == "low"]
    to_read = map(_reading_item, ranked[:_DEFINITIONS_TO_READ])
    return tuple(_with_distinct_ids([*to_check, *to_read, *hints]))


def _failure_items(failures: Sequence[TestFailure], head_commit: str) -> Iterator[ChecklistItem]:
    by_cause = defaultdict(list)
    for failure in failures:
        by_cause[failure.message.strip().partition("\n")[0] or failure.test].append(failure)
    for cause, group in sorted(by_cause.items(), key=lambda pair: -len(pair[1]))[:_MAX_FAILURE_ITEMS]:
        first = group[0]
        names = listing([code(failure.test, 120) for failure in group], 2)
        yield ChecklistItem(
            id=f"{FAILURE}:{fingerprint(first.test)}",
            title="Failing test" if len(group) == 1 else f"{len(group):,} tests fail alike",
            path=first.path,
            line=first.line,
            severity="high",
            evidence=f"{names}: {code(cause, 200)}." if first.message.strip() else f"{names} fails.",
            question="",
            # No tick should hide a failure on a later push.
            fingerprint=fingerprint(head_commit),
        )


def _without_echoes(findings: Sequence[Finding]) -> Iterator[Finding]:
    """Several checks may see one edit to a test. The first is the gravest, and speaks for them."""
    seen: dict[tuple[str, bool, int], str] = {}
    files_leaving_out_tests = set()
    for finding in findings:
        if _leaves_out_tests(finding):
            if finding.path in files_leaving_out_tests:
                continue
            files_leaving_out_tests.add(finding.path)
        if finding.check in _OF_ONE_TEST and finding.line:
            # A skip stands on the line above its test.
            near = {seen.get((finding.path, finding.in_base, finding.line + step)) for step in (-1, 0, 1)}
            if near - {None, finding.check}:
                continue
            seen[finding.path, finding.in_base, finding.line] = finding.check
        yield finding


def _leaves_out_tests(finding: Finding) -> bool:
    """Whether all that a finding says is that some tests no longer run."""
    if finding.title == "Settings of pytest loosened":
        return _NARROWED_RUN.match(finding.message) is not None and " Likewise " not in finding.message
    return finding.title in _OF_LEFT_OUT_TESTS


def _finding_item(finding: Finding) -> ChecklistItem:
    return ChecklistItem(
        id=f"{finding.check}:{fingerprint(finding.path, finding.fingerprint)}",
        check=finding.check,
        title=finding.title,
        path=finding.path,
        line=finding.line,
        in_base=finding.in_base,
        severity=finding.severity,
        evidence=finding.message,
        question=finding.question,
        diff=finding.diff,
        fingerprint=finding.fingerprint,
    )


def _unmeasured_items(change: Change, measurement: Measurement) -> Iterator[ChecklistItem]:
    by_reason = defaultdict(list)
    for file in measurement.files:
        if file.unmeasured and file.role not in ("generated", "vendored") and file.status != "deleted":
            by_reason[file.unmeasured].append(file)
    for reason, files in by_reason.items():
        files.sort(key=lambda file: (file.role != "implementation", -(file.lines_added or 0)))
        yield _files_item(
            change,
            files,
            item_id=f"unmeasured:{fingerprint(reason)}",
            title="Not measured",
            evidence=f"The counts leave out {_some_files(files)}: {reason}.",
            severity="low",
        )


def _migration_items(change: Change, measurement: Measurement) -> Iterator[ChecklistItem]:
    files = [f for f in measurement.files if f.migration and not f.cosmetic and f.churn != 0]
    if files:
        edited = any(file.status != "added" for file in files)
        what = "Existing migrations change" if edited else "Stored data changes"
        yield _files_item(
            change,
            files,
            item_id="migration",
            severity="medium",
            title="Migration",
            evidence=f"{what} in {_some_files(files)}.",
            question="What does it do to the rows that exist, and can it be undone?",
        )


def _some_files(files: Sequence[FileChange]) -> str:
    added, deleted = sum(f.lines_added or 0 for f in files), sum(f.lines_deleted or 0 for f in files)
    lines = f" (+{added:,} −{deleted:,} lines)" if added or deleted else ""
    return ("this file" if len(files) == 1 else f"this file and {count(len(files) - 1, 'other')}") + lines


def _files_item(
    change: Change,
    files: Sequence[FileChange],
    *,
    item_id: str,
    title: str,
    severity: Severity,
    evidence: str,
    question: str = "",
) -> ChecklistItem:
    paths = {file.path for file in files}
    return ChecklistItem(
        id=item_id,
        title=title,
        path=files[0].path,
        line=1,
        in_base=files[0].status == "deleted",
        severity=severity,
        evidence=evidence,
        question=question,
        fingerprint=fingerprint(
            *(f"{f.path} {f.new and f.new.oid}" for f in change.files if f.path in paths)
        ),
    )


def _reading_item(ranked: Ranked) -> ChecklistItem:
    file, definition, reason, line = ranked
    name = "Top-level code" if definition.name == MODULE else code(definition.name)
    return ChecklistItem(
        id=f"{READ}:{fingerprint(file.path, definition.name)}",
        title="Read",
        path=file.path,
        line=line,
        in_base=definition.status == "deleted",
        severity="low",
        evidence=f"{name}: {reason}.",
        question="",
        fingerprint=definition.fingerprint,
    )


def _with_distinct_ids(items: Iterable[ChecklistItem]) -> Iterator[ChecklistItem]:
    seen: Counter[str] = Counter()
    for item in items:
        seen[item.id] += 1
        yield item if seen[item.id] == 1 else replace(item, id=f"{item.id}-{seen[item.id]}")
