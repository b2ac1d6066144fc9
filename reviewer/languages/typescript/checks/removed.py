"""A test, or some of its cases, gone while what it tested remains."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from reviewer.languages.typescript.checks.product import product_of
from reviewer.languages.typescript.checks.scripts import scripts
from reviewer.languages.typescript.checks.sightings import Sighting, gathered
from reviewer.languages.typescript.checks.suite import Suite, Test, suite_of
from reviewer.languages.typescript.nodes import (
    arguments,
    key_of,
    last_name,
    line_of,
    parts,
    shown,
    tokens_at,
)
from reviewer.model.results import Finding, Severity
from reviewer.prose import count
from reviewer.reading.reading import Reading

# The share of a test's assertions that must turn up elsewhere, for it to count as merged.
_MERGED_SHARE = 0.6


def check(reading: Reading) -> Iterable[Finding]:
    suite = suite_of(reading)
    return gathered(
        "test-removed", [*_tests(reading, suite), *_cases(reading, suite)], "What covers this now?"
    )


def _tests(reading: Reading, suite: Suite) -> Iterator[Sighting]:
    gone = [test for test in suite.gone if test.runs]
    if not gone:
        return
    product = product_of(reading)
    obsolete = {test for test in gone if product.lost_subject(test)}
    bereft = {test.script for test in obsolete}
    gained = {claim.key for test in suite.added for claim in test.claims}
    for old, new in suite.pairs:
        if old.node.text != new.node.text:
            gained |= {claim.key for claim in new.claims} - {claim.key for claim in old.claims}
    unread = [s.source.new.text for s in scripts(reading) if s.source.role != "test" or not s.is_read]
    gone = [t for t in gone if t not in obsolete and not any(_quotes(text, t) for text in unread)]
    gone = [test for test in gone if not _is_merged(test, gained)]
    departures, arrivals = Counter(t.script for t in gone), Counter(t.script for t in suite.added)
    tabled = {test.script for test in suite.added if _is_tabled(test)}
    tabled |= {new.script for old, new in suite.pairs if len(_rows(new)) > len(_rows(old))}
    kept = {(new.script, new.node.text) for _, new in suite.pairs}
    is_rearranged = len(suite.added) >= len(gone) or any(s.source.status == "added" for s in arrivals)
    for test in gone:
        script, severity = test.script, _severity(test, reading)
        evidence = "is gone, and nothing that it names went with it"
        if _is_commented_out(test):
            severity, evidence = "high", "is commented out"
        elif arrivals[script] >= departures[script] or script in tabled or (script, test.node.text) in kept:
            continue
        elif arrivals[script] or is_rearranged or script in bereft or not test.claims:
            severity = "low"
        message = f"{test.name} {evidence}."
        yield Sighting(script.source.old_path, line_of(test.node), severity, "Test removed", message, True)


def _severity(test: Test, reading: Reading) -> Severity:
    return "low" if product_of(reading).trimmed(test) else "medium"


def _quotes(text: str, test: Test) -> bool:
    return any(f"{quote}{test.title}{quote}," in text for quote in "'\"`")


def _is_merged(test: Test, gained: set[str]) -> bool:
    keys = {claim.key for claim in test.claims}
    return bool(keys) and len(keys & gained) >= _MERGED_SHARE * len(keys)


def _is_commented_out(test: Test) -> bool:
    opening = re.compile(rb"\(\s*['\"`]" + re.escape(test.title.encode()) + rb"['\"`],")
    before, after = (
        sum(token.type == "comment" for token in tokens_at(root, opening))
        for root in (test.script.old, test.script.new)
    )
    return after > before


def _is_tabled(test: Test) -> bool:
    return "${" in test.title or any({"each", "for"}.intersection(outer.names) for outer in test.lineage)


def _rows(test: Test) -> list[Node]:
    """The cases that are written out in `.each([…])`."""
    tables = [table for c in test.calls[:-1] if last_name(c) in ("each", "for") for table in arguments(c)]
    tables = [parts(table)[0] if table.type == "as_expression" else table for table in tables]
    rows = [row for table in tables if table.type == "array" for row in parts(table)]
    return [] if any(row.type == "spread_element" for row in rows) else rows


def _cases(reading: Reading, suite: Suite) -> Iterator[Sighting]:
    pairs = (
        pair for old, new in suite.pairs for pair in zip(old.lineage[::-1], new.lineage[::-1], strict=False)
    )
    for old, new in dict.fromkeys(pairs):
        before, after = _rows(old), _rows(new)
        if old.title != new.title or not 0 < len(after) < len(before) or not old.runs:
            continue
        kept = {key_of(row) for test in (new, *suite.added) for row in _rows(test)}
        lost = [row for row in before if key_of(row) not in kept]
        if lost and not any(map(product_of(reading).lost, lost)):
            fewer = len(before) - len(after)
            severity = "low" if len(lost) > fewer or suite.added else _severity(old, reading)
            message = f"{old.name} has {count(fewer, 'case')} fewer, without {shown(lost[0])}."
            yield Sighting(
                old.script.source.old_path, line_of(lost[0]), severity, "Test cases removed", message, True
            )
