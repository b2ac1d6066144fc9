"""The assertions in TypeScript or JavaScript code, as records."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.trees import ancestors, line_of, nodes_in, text_of, tokens_at
from reviewer.languages.typescript.literals import string_value
from reviewer.languages.typescript.nodes import arguments, chain_from, key_of, shown
from reviewer.languages.typescript.tests.demands import demand_of
from reviewer.languages.typescript.tests.guards import guard_of
from reviewer.model.test_records import Assertion, Guard, Mentions

_ASSERTING = re.compile(rb"\b(?:expect|assert)\w*(?=\s*[.(<])")


class Chain(NamedTuple):
    """The names and the calls of `name.a(…).b(…)`, from left to right."""

    names: list[str]
    calls: list[Node]


def chains_at(root: Node, first_name: re.Pattern[bytes]) -> Iterator[Chain]:
    for token in tokens_at(root, first_name):
        if token.type == "identifier":
            names, calls = chain_from(token)
            if calls:
                yield Chain(names, calls)


def asserting_chains(root: Node) -> Iterator[Chain]:
    for chain in chains_at(root, _ASSERTING):
        # `expect.any(…)` and its kin assert nothing themselves.
        if len(chain.calls) > 1 or not text_of(chain.calls[0].child(0)).startswith("expect."):
            yield chain


def assertions_in(test: Node) -> list[Assertion]:
    chains = list(asserting_chains(test))
    calls = [chain.calls[-1] for chain in chains]
    return [_assertion_of(chain, guard_of(chain.calls[-1], calls, test)) for chain in chains]


def _assertion_of(chain: Chain, guard: Guard | None) -> Assertion:
    names, calls = chain
    given = arguments(calls[0])
    subject = given[0] if given else None
    expected = arguments(calls[-1]) if len(calls) > 1 else given[1:2]
    whole = calls[-1]
    # Chai ends some assertions with a property.
    if whole.parent and whole.parent.type == "member_expression":
        whole = whole.parent
    return Assertion(
        line=line_of(whole),
        shown=shown(whole),
        key=_unaliased(key_of(whole)),
        demand=demand_of(subject, _unaliased(names[-1]), expected, is_negated="not" in names),
        function=names[0],
        mentions=mentions_in(whole),
        guard=guard,
        restates_error=names[-1] == "fail" and _is_in_handler(whole),
    )


def _is_in_handler(node: Node) -> bool:
    return any(ancestor.type == "catch_clause" for ancestor in ancestors(node))


def mentions_in(root: Node) -> Mentions:
    names = set()
    strings = set()
    for node in nodes_in(root):
        if node.type.endswith("identifier"):
            names.add(text_of(node))
        elif node.type == "string":
            strings.add(string_value(node))
    return Mentions(frozenset(names), frozenset(strings))


def _unaliased(text: str) -> str:
    return text.replace("toBeCalled", "toHaveBeenCalled").replace("toThrowError", "toThrow")
