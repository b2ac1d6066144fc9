"""An existing test that now demands less."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator

from reviewer.languages.python.checks.testing.bypasses import made_conditional, mocked_subject
from reviewer.languages.python.checks.testing.claims import Claim, claims_in, is_literal, shown, sides
from reviewer.languages.python.checks.testing.loosening import is_flipped, is_looser, is_part_of_text
from reviewer.languages.python.checks.testing.product import Product, product_of
from reviewer.languages.python.checks.testing.skips import never_runs
from reviewer.languages.python.checks.testing.suite import (
    Sighting,
    calls_in,
    dotted,
    gathered,
    is_test,
    last_name,
    names_in,
    nodes_in,
    suite_edits,
)
from reviewer.languages.python.edits import Edit, Function, Scope, edits_in
from reviewer.model.results import Finding, Severity
from reviewer.prose import count
from reviewer.reading.reading import Reading

_QUESTIONS = {
    "Assertion reversed": "Was the old behaviour meant to change?",
    "Test mocks its subject": "What still runs the real code?",
}
_OUTPUT = ("print", "pprint", "dump", "debug", "info")
_MAX_PAIRS = 10_000


def check(reading: Reading) -> Iterable[Finding]:
    return gathered(
        "test-weakened",
        _sightings(reading),
        lambda title: _QUESTIONS.get(title, "Does the old assertion still hold?"),
    )


def _sightings(reading: Reading) -> Iterator[Sighting]:
    edits, product = edits_in(reading, "test"), product_of(reading)
    changed = [
        (e, e.old, e.new)
        for e in suite_edits(reading)
        if e.old and e.new and is_test(e.old) and is_test(e.new) and not never_runs(e.new)
    ]
    differences = [(edit, old, new, *_difference(old, new)) for edit, old, new in changed]
    moved: set[str] = set()
    if any(lost for *_, lost, _ in differences):
        # Only a new test or a helper is a place to move to: old tests share lines such as `code == 0`.
        homes = [edit for edit in edits if edit.new and not (edit.old and is_test(edit.new))]
        moved = {claim.text for edit in homes for claim in _difference(edit.old, edit.new)[1]}
    for edit, old, new, lost, gained in differences:
        yield from mocked_subject(edit, old, new)
        yield from made_conditional(edit, old, new)
        if lost and len(lost) * len(gained) <= _MAX_PAIRS:
            yield from _weakened(edit, old, new, lost, gained, moved, product)


def _difference(old: Scope | None, new: Scope | None) -> tuple[list[Claim], list[Claim]]:
    def surplus(these: list[Claim], those: list[Claim]) -> list[Claim]:
        texts = {claim.text for claim in those}
        return [claim for claim in these if claim.text not in texts]

    before, after = claims_in(old), claims_in(new)
    return surplus(before, after), surplus(after, before)


def _weakened(
    edit: Edit,
    old: Scope,
    new: Scope,
    lost: list[Claim],
    gained: list[Claim],
    moved: set[str],
    product: Product,
) -> Iterator[Sighting]:
    # Under a new name, or with other steps, a test may well be about something else.
    renamed = edit.name.rpartition(".")[2] != edit.old_name.rpartition(".")[2]
    severity: Severity = "low" if renamed or _steps(old) - _steps(new) else "medium"
    for title, related in (("Assertion reversed", is_flipped), ("Assertion loosened", is_looser)):
        for before in lost:
            after = next((claim for claim in gained if related(before, claim)), None)
            if not after or before.text in moved or any(is_part_of_text(before, claim) for claim in gained):
                continue
            if related is is_looser and len(gained) > len(lost):
                # One exact assertion often gives way to several about its parts.
                severity = "low"
            evidence = f"had {shown(before)} and now has {shown(after)}"
            yield Sighting(edit, after.node.lineno, severity, title, evidence)
            return
    dropped = [claim for claim in lost if claim.text not in moved and not product.lost(claim.test)]
    dropped = [
        claim for claim in dropped if not _is_covered(claim, gained) and not _lost_source(claim, old, product)
    ]
    dropped = [
        claim for claim in dropped if not _is_narrowing(claim, new) and not _was_alternative(claim, old, new)
    ]
    remaining = len(claims_in(new))
    if len(dropped) <= len(gained) or remaining >= len(claims_in(old)) or _calls_new_helper(edit, old, new):
        return
    if not remaining:
        severity = "medium" if renamed else "high"
    elif product.changed and (gained or product.trimmed(old)):
        severity = "low"
    elif not product.changed and not renamed and not gained:
        severity = "medium"
    fewer = count(len(dropped) - len(gained), "assertion")
    evidence = f"has {f'{fewer} fewer' if remaining else 'no assertion left'}: {shown(dropped[0])} is gone"
    yield Sighting(edit, dropped[0].node.lineno, severity, "Assertion dropped", evidence, in_base=True)


def _steps(test: Scope) -> Counter[str]:
    """The calls that a test makes outside its assertions."""
    asserting = {call for claim in claims_in(test) for call in calls_in(claim.node)}
    steps = (call for call in calls_in(test) if call not in asserting and last_name(call) not in _OUTPUT)
    return Counter(map(ast.unparse, steps))


def _is_covered(claim: Claim, gained: list[Claim]) -> bool:
    """Whether a new assertion pins the whole of something that this one looked into."""
    for other in gained:
        if is_part_of_text(claim, other):
            return True
        if (compared := sides(other.test)) and compared[1] is ast.Eq:
            if last_name(compared[2]) == "snapshot":
                return True
            whole = not isinstance(compared[2], ast.Constant) or isinstance(compared[2].value, str)
            if whole and names_in(compared[0]) & names_in(claim.test) and is_literal(compared[2]):
                return True
            if ast.unparse(compared[0]) in {
                ast.unparse(n) for n in ast.walk(claim.test) if isinstance(n, ast.expr)
            }:
                return True
    return False


def _is_narrowing(claim: Claim, test: Scope) -> bool:
    """Whether it was there for the type checker: the test still looks into the same value."""
    if isinstance(claim.test, ast.Call) and dotted(claim.test) == "isinstance" and claim.test.args:
        value = ast.unparse(claim.test.args[0])
    elif claim.text.endswith(" is not None"):
        value = claim.text.removesuffix(" is not None")
    else:
        return False
    return any(value + step in other.text for other in claims_in(test) for step in (".", "[", " == "))


def _was_alternative(claim: Claim, old: Scope, new: Scope) -> bool:
    """Whether it was one branch of an `if`, and what the other demanded is now demanded always."""
    always = {other.text for other in claims_in(new) if other.node in new.body}
    for fork in (node for node in nodes_in(old) if isinstance(node, ast.If)):
        for this, that in ((fork.body, fork.orelse), (fork.orelse, fork.body)):
            if claim.node in this and any(c.text in always for step in that for c in claims_in(step)):
                return True
    return False


def _lost_source(claim: Claim, test: Scope, product: Product) -> bool:
    """Whether the asserted value came from something that the product no longer has."""
    names = names_in(claim.test)
    assignments = (node for node in nodes_in(test) if isinstance(node, ast.Assign))
    return any(names & names_in(node.targets[0]) and product.lost(node.value) for node in assignments)


def _calls_new_helper(edit: Edit, old: Scope, new: Scope) -> bool:
    called = {last_name(call) for call in calls_in(new)} - {last_name(call) for call in calls_in(old)}
    claimed = any(claim.test is claim.node and last_name(claim.test) in called for claim in claims_in(new))
    if claimed or not called:
        return claimed
    helpers = (n for n in ast.walk(edit.file.new.tree) if isinstance(n, Function) and n.name in called)
    return any(claims_in(helper) or any(map(_may_fail, nodes_in(helper))) for helper in helpers)


def _may_fail(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) or last_name(node).startswith(("wait_for", "wait_until", "expect"))
