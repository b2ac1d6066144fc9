"""A test that ran before the change, and is now skipped, allowed to fail, or shut out by `.only`."""

from collections.abc import Iterable, Iterator

from reviewer.languages.typescript.checks.product import product_of
from reviewer.languages.typescript.checks.sightings import Sighting, gathered
from reviewer.languages.typescript.checks.suite import Suite, Test, suite_of
from reviewer.languages.typescript.nodes import line_of
from reviewer.matching import unpaired
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, count
from reviewer.reading.reading import Reading


def check(reading: Reading) -> Iterable[Finding]:
    suite = suite_of(reading)
    yield from gathered("test-skipped", _switched_off(reading, suite), "Does it fail, and if so, why?")
    yield from gathered("test-skipped", _focused(suite), "Is it left over from debugging?")


def _switched_off(reading: Reading, suite: Suite) -> Iterator[Sighting]:
    holders = (
        holder
        for old, new in suite.pairs
        if not new.runs and old.runs
        for holder in new.lineage
        if holder.switch
    )
    for test in dict.fromkeys(holders):
        if switch := test.switch:
            severity: Severity = "high" if product_of(reading).changed and not switch.only_in_ci else "medium"
            message = f"{test.name} ran before, and now has {switch.text}."
            yield Sighting(test.script.path, switch.line, severity, "Test switched off", message)


def _focused(suite: Suite) -> Iterator[Sighting]:
    before = [*suite.gone, *(old for old, _ in suite.pairs)]
    after = [*suite.added, *(new for _, new in suite.pairs)]
    for test in unpaired(_foci(after), _foci(before), lambda test: test.title, lambda test: test.script):
        others = sum(t.script is test.script and t.runs and not _foci([t]) for t in after)
        effect = f"shuts out {count(others, 'other test')}" if others else "will shut out later tests"
        message = f"{test.name} has {code('.'.join(test.names))}, which {effect} in this file."
        severity: Severity = "high" if others else "medium"
        yield Sighting(test.script.path, line_of(test.node), severity, "Only some tests run", message)


def _foci(tests: list[Test]) -> list[Test]:
    return list(dict.fromkeys(outer for test in tests for outer in test.lineage if outer.is_focused))
