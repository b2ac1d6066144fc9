"""The ways in which a Go test is kept from running, or from counting."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.tests.assertions import Scope, checked_by
from reviewer.languages.trees import line_of, text_of
from reviewer.model.test_records import Skip

_IN_CI = re.compile(r'os\.Getenv\("(CI|GITHUB_ACTIONS)"\)(!=""|=="(true|1)")')


def skips_in(body: Sequence[Node], scope: Scope) -> Iterator[Skip]:
    for statement in body:
        if _is_skip(statement, scope):
            yield Skip(line_of(statement), syntax.shown(statement), "always")
        elif statement.type == "return_statement" and statement != body[-1]:
            yield Skip(line_of(statement), "a `return` above the rest of its body", "always")
        elif statement.type == "if_statement" and statement not in scope.demands:
            yield from _conditional(statement, scope)


def _is_skip(statement: Node, scope: Scope) -> bool:
    return scope.names.method_of_handle(syntax.call_of(statement)) in ("Skip", "Skipf", "SkipNow")


def _conditional(fork: Node, scope: Scope) -> Iterator[Skip]:
    steps = syntax.statements(syntax.field(fork, "consequence"))
    exits = [step for step in steps if _is_skip(step, scope)]
    # After an assertion, a `return` mostly keeps the rest from a nil pointer.
    if not scope.asserted_variables(0, fork.end_byte):
        exits += [step for step in steps if step.type == "return_statement"]
    if not exits or "platform" in text_of(exits[0]):
        return
    condition = checked_by(fork)
    written = "".join(text_of(condition).split())
    line = line_of(exits[0])
    shown = f"{syntax.shown(exits[0])} if {syntax.shown(condition)}"
    # Every error is called `err`: a later check is of another one.
    results = scope.results_read_by(condition) - {"err", "ok"}
    if written == "true":
        yield Skip(line, shown, "always")
    elif _IN_CI.fullmatch(written):
        yield Skip(line, shown, "in CI")
    elif results & scope.asserted_variables(fork.end_byte, scope.root.end_byte):
        yield Skip(line, shown, "on the result")
