"""The `if` statements around a TypeScript or JavaScript test's assertions."""

from collections.abc import Sequence
from itertools import takewhile

from tree_sitter import Node

from reviewer.languages.trees import ancestors, line_of, nodes_in, parts
from reviewer.languages.typescript.nodes import LOOPS, key_of, last_name, shown
from reviewer.languages.typescript.tests.results import results_read_by, variables_declared_in, variables_in
from reviewer.model.test_records import Guard

_FAILS_OUTRIGHT = ("fail", "unreachable")


def guard_of(assertion: Node, assertions: Sequence[Node], test: Node) -> Guard | None:
    """Describe the innermost `if` around one of a test's assertions."""
    around = list(takewhile(lambda outer: outer != test, ancestors(assertion)))
    forks = [outer for outer in around if outer.type == "if_statement"]
    if not forks:
        return None
    fork = forks[0]
    condition = condition_of(fork)
    alternative = fork.child_by_field_name("alternative")
    other_branch = fork.child_by_field_name("consequence") if alternative in around else alternative
    in_other_branch = set(nodes_in(other_branch)) if other_branch else set()
    otherwise = frozenset(key_of(other) for other in assertions if other in in_other_branch)

    looked_at = variables_in(condition)
    # `expect(result.ok).toBe(true); if (result.ok) …` only narrows a type.
    earlier = [other for other in assertions if other.end_byte <= fork.start_byte]
    own_variables = looked_at & variables_declared_in(test)
    only_narrows = any(own_variables & variables_in(other) for other in earlier)
    is_optional = alternative is None and not only_narrows and last_name(assertion) not in _FAILS_OUTRIGHT
    # In a loop, an `if` only picks items.
    is_in_loop = any(outer.type in LOOPS for outer in ancestors(forks[-1]) if outer in around)
    return Guard(
        line=line_of(fork),
        shown=shown(condition),
        can_dodge=is_optional and bool(looked_at & variables_in(assertion)),
        otherwise=otherwise,
        is_on_result=is_optional and not is_in_loop and any(_reads_result(outer, test) for outer in forks),
    )


def condition_of(fork: Node) -> Node:
    """Return an `if` statement's condition, without its brackets."""
    inside = parts(fork.child_by_field_name("condition"))
    return inside[0] if inside else fork


def _reads_result(fork: Node, test: Node) -> bool:
    has_else = fork.child_by_field_name("alternative") is not None
    return not has_else and bool(results_read_by(condition_of(fork), test))
