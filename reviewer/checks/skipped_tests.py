"""A test that ran before the change, and is now skipped, allowed to fail, or shut out by a focus."""

from collections.abc import Iterator, Sequence

from reviewer.checks.testing.losses import Losses
from reviewer.checks.testing.outside import blames_the_outside
from reviewer.checks.testing.suite import Pair, Placed, Suite, runs, suites_of
from reviewer.matching import unpaired
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.model.test_records import Skip, Test
from reviewer.prose import code, count
from reviewer.reading.reading import Reading

_SWITCHED_OFF = Rule("test-skipped", "Test switched off")
_SKIPS_ITSELF = Rule("test-skipped", "Test skips itself on its result")
_FOCUSED = Rule("test-skipped", "Only some tests run")


def check(reading: Reading) -> list[Hit]:
    hits: list[Hit] = []
    for suite in reading.once(suites_of):
        for pair in suite.pairs:
            hits += _switched_off(pair, reading.once(Losses))
        hits += _excused_by_their_result(suite)
        hits += _focused(suite)
    return in_order(hits)


def _switched_off(pair: Pair, losses: Losses) -> Iterator[Hit]:
    holders = [*pair.new.groups, pair.new] if pair.is_edited else pair.new.groups
    for holder in holders:
        skip = _first_new_skip(holder, pair)
        if skip is None or not runs(pair.old):
            continue
        is_partial = skip.when == "in CI" or skip.case
        severity: Severity = "high" if losses.changes_implementation and not is_partial else "medium"
        subject = (
            Subject(skip.set_up, code(skip.set_up)) if skip.set_up else Subject(holder.name, holder.shown)
        )
        evidence = f"ran before, and now has {skip.shown}"
        yield _SWITCHED_OFF.hit(pair.file.path, skip.line, severity, subject, evidence)


def _excused_by_their_result(suite: Suite) -> Iterator[Hit]:
    """Find the new tests that skip themselves where they should fail."""
    for file, test in suite.added:
        skips = [skip for skip in test.skips if skip.when == "on the result"]
        if skips and runs(test):
            evidence = f"is new, and has {skips[0].shown}, so a wrong result may not fail it"
            severity: Severity = "low" if blames_the_outside(skips[0].shown) else "medium"
            yield _SKIPS_ITSELF.hit(
                file.path, skips[0].line, severity, Subject(test.name, test.shown), evidence
            )


def _first_new_skip(holder: Test, pair: Pair) -> Skip | None:
    for skip in holder.skips:
        # The groups come first, since the test's own code may not have been parsed yet.
        if any(_has_skip(old, skip) for old in (*pair.old.groups, pair.old)):
            continue
        if not skip.case or any(_has_case(old, skip.case) for old in (*pair.old.groups, pair.old)):
            return skip
    return None


def _has_skip(test: Test, skip: Skip) -> bool:
    return any(own.when == skip.when and own.case == skip.case for own in test.skips)


def _has_case(test: Test, key: str) -> bool:
    return any(case.key == key for case in test.cases or ())


def _focused(suite: Suite) -> Iterator[Hit]:
    before = [*suite.gone, *(Placed(pair.old_file, pair.old) for pair in suite.pairs)]
    after = [*suite.added, *(Placed(pair.file, pair.new) for pair in suite.pairs)]
    new_foci = unpaired(_foci(after), _foci(before), lambda focus: focus.test.title, lambda focus: focus.file)
    for file, focus in new_foci:
        neighbours = [placed for placed in after if placed.file is file]
        shut_out = sum(runs(placed.test) and not _foci([placed]) for placed in neighbours)
        effect = f"shuts out {count(shut_out, 'other test')}" if shut_out else "will shut out later tests"
        severity: Severity = "high" if shut_out else "medium"
        evidence = f"has {focus.focus}, which {effect} in this file"
        yield _FOCUSED.hit(file.path, focus.line, severity, Subject(focus.name, focus.shown), evidence)


def _foci(tests: Sequence[Placed]) -> list[Placed]:
    """List the focused ones among these tests and their groups."""
    foci = []
    for file, test in tests:
        foci += [Placed(file, holder) for holder in (*test.groups, test) if holder.focus]
    return list(dict.fromkeys(foci))
