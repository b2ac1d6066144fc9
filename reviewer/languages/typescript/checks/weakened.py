"""An existing test that now demands less."""

from collections import Counter
from collections.abc import Iterable, Iterator

from reviewer.languages.typescript.checks.assertions import Claim, claims_in, is_flipped, is_looser
from reviewer.languages.typescript.checks.product import product_of
from reviewer.languages.typescript.checks.sightings import Sighting, gathered
from reviewer.languages.typescript.checks.suite import Suite, Test, suite_of
from reviewer.languages.typescript.nodes import key_of, last_name, line_of, nodes_in, shown, statements
from reviewer.matching import unpaired
from reviewer.model.results import Finding, Severity
from reviewer.prose import count
from reviewer.reading.reading import Reading

_MAX_PAIRS = 10_000


def check(reading: Reading) -> Iterable[Finding]:
    return gathered(
        "test-weakened", _sightings(reading, suite_of(reading)), "Does the old assertion still hold?"
    )


def _sightings(reading: Reading, suite: Suite) -> Iterator[Sighting]:
    for old, new in suite.pairs:
        if old.node.text == new.node.text or not (old.runs and new.runs and new.body):
            continue
        lost, gained = (unpaired(a.claims, b.claims, lambda c: c.key) for a, b in ((old, new), (new, old)))
        if lost and len(lost) * len(gained) <= _MAX_PAIRS:
            moved = {claim.key for test in suite.added for claim in test.claims}
            lost = [claim for claim in lost if claim.key not in moved]
            if sighting := _changed(old, new, lost, gained) or _dropped(reading, old, new, lost, gained):
                yield sighting


def _changed(old: Test, new: Test, lost: list[Claim], gained: list[Claim]) -> Sighting | None:
    kept = {claim.key for claim in new.claims}
    for title, related in (("Assertion reversed", is_flipped), ("Assertion loosened", is_looser)):
        for before in lost:
            if after := next((claim for claim in gained if related(before, claim)), None):
                # With other steps a test may be about something else, and one exact assertion
                # often gives way to several about its parts.
                doubtful = _steps(old) != _steps(new) or len(gained) > len(lost) or before.key in kept
                message = f"{new.name} had {shown(before.node)} and now has {shown(after.node)}."
                return Sighting(
                    new.script.path, line_of(after.node), "low" if doubtful else "medium", title, message
                )
    return None


def _dropped(
    reading: Reading, old: Test, new: Test, lost: list[Claim], gained: list[Claim]
) -> Sighting | None:
    if len(lost) <= len(gained) or _calls_new_helper(old, new):
        return None
    product = product_of(reading)
    kept = {claim.key for claim in new.claims}
    dropped = [claim for claim in lost if claim.key not in kept and not product.lost(claim.node)]
    dropped = [claim for claim in dropped if not _is_covered(claim, new, gained)]
    if len(dropped) <= len(gained) or _moved_to_helper(new, dropped[0]):
        return None
    doubtful = gained or product.trimmed(old) or _steps(old) - _steps(new)
    severity: Severity = "high" if not new.claims else "low" if doubtful else "medium"
    fewer = f"{count(len(dropped) - len(gained), 'assertion')} fewer" if new.claims else "no assertion left"
    message = f"{new.name} has {fewer}: {shown(dropped[0].node)} is gone."
    return Sighting(
        old.script.source.old_path, line_of(dropped[0].node), severity, "Assertion dropped", message, True
    )


def _steps(test: Test) -> Counter[str]:
    """What a test does besides asserting."""
    steps = statements(test.body) if test.body else []
    return Counter(key_of(step) for step in steps if not claims_in(step))


def _calls_new_helper(old: Test, new: Test) -> bool:
    """Any name that is newly called outside the assertions may be a helper that asserts."""
    asserting = {node for claim in new.claims for node in nodes_in(claim.node)}
    before, after = (
        {last_name(n) for n in nodes_in(test.node) if n.type == "call_expression" and n not in asserting}
        for test in (old, new)
    )
    return bool(after - before - {"log", "debug"})


def _is_covered(claim: Claim, test: Test, gained: list[Claim]) -> bool:
    """Whether the test still looks into the value that it said exists, or now pins the whole."""
    if claim.matcher in (
        ("toBeNull", "toBeUndefined") if claim.is_negated else ("toBeDefined", "toBeTruthy")
    ):
        return any(claim.subject in other.subject for other in test.claims)
    return any(other.subject in claim.subject for other in gained)


def _moved_to_helper(test: Test, claim: Claim) -> bool:
    """Such as an `afterEach`: the file makes the assertion as often as it did."""
    before, after = (
        sum(other.key == claim.key for other in claims_in(root))
        for root in (test.script.old, test.script.new)
    )
    return after >= before
