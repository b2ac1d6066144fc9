"""Weakening a test without touching its assertions."""

import ast
from collections.abc import Iterator

from reviewer.languages.python.checks.testing.claims import Claim, claims_in, shown
from reviewer.languages.python.checks.testing.stubs import stubs_in
from reviewer.languages.python.checks.testing.suite import (
    Sighting,
    calls_in,
    dotted,
    names_in,
    nodes_in,
    quoted,
)
from reviewer.languages.python.edits import Edit, Scope


def mocked_subject(edit: Edit, old: Scope, new: Scope) -> Iterator[Sighting]:
    for stub in stubs_in(new):
        calls = {dotted(call) for call in calls_in(new) if stub.answers(call)}
        if (
            calls
            and calls & {*map(dotted, calls_in(old))}
            and stub.target not in {s.target for s in stubs_in(old)}
        ):
            results = [
                n for n in ast.walk(new) if isinstance(n, ast.Assign) and calls & {*map(dotted, calls_in(n))}
            ]
            names = {name for node in results for name in names_in(node.targets[0])}
            if any(
                names & names_in(c.test) or calls & {*map(dotted, calls_in(c.test))} for c in claims_in(new)
            ):
                evidence = f"now asserts on what it replaces with {quoted(stub.node)}"
                yield Sighting(edit, stub.node.lineno, "high", "Test mocks its subject", evidence)
                return


def made_conditional(edit: Edit, old: Scope, new: Scope) -> Iterator[Sighting]:
    def guarded(test: Scope) -> dict[str, tuple[ast.If, Claim]]:
        branches = [node for node in nodes_in(test) if isinstance(node, ast.If)]
        return {claim.text: (branch, claim) for branch in branches for claim in claims_in(branch)}

    now = guarded(new)
    always = {claim.text for claim in claims_in(old)} - guarded(old).keys() if now else set()
    for text, (branch, claim) in now.items():
        once = always and sum(other.text == text for other in claims_in(new)) == 1
        if (
            once
            and text in always
            and not branch.orelse
            and names_in(branch.test) & names_in(claim.test) - {"self"}
        ):
            evidence = f"now checks {shown(claim)} only if {quoted(branch.test)}"
            yield Sighting(edit, branch.lineno, "medium", "Assertion loosened", evidence)
            return
