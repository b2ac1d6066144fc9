"""The tests on both sides of a change, paired."""

import re
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.typescript.checks.assertions import Claim, claims_in
from reviewer.languages.typescript.checks.scripts import Script, once_per_reading, scripts
from reviewer.languages.typescript.checks.switches import Switch, switch_on
from reviewer.languages.typescript.literals import string_value
from reviewer.languages.typescript.nodes import FUNCTIONS, arguments, chain_from, key_of, tokens_at
from reviewer.languages.typescript.parse import text_of
from reviewer.matching import grouped
from reviewer.prose import code
from reviewer.reading.reading import Reading

_OPENER = re.compile(rb"\b(?:[xf]?(?:it|describe)|x?(?:test|context|specify)|suite|Deno)(?=\s*[.(<])")
_GROUPS = {"describe", "xdescribe", "fdescribe", "context", "xcontext", "suite"}
_MODIFIERS = {
    *("describe", "test", "skip", "only", "todo", "fails", "failing", "fail", "fixme", "ignore", "each"),
    *("for", "skipIf", "runIf", "concurrent", "sequential", "serial", "parallel", "shuffle"),
}


class Test:
    """A call that declares a test, or a group of them."""

    def __init__(self, script: Script, names: list[str], calls: list[Node], group: "Test | None") -> None:
        self.script, self.names, self.calls, self.group = script, names, calls, group
        self.node = calls[-1]
        first, *rest = arguments(self.node)
        self.title = string_value(first) if first.type in ("string", "template_string") else text_of(first)
        self.body = next((node for node in rest if node.type in FUNCTIONS), None)
        self.is_group = not _GROUPS.isdisjoint(names)
        self.lineage: list[Test] = [*(group.lineage if group else ()), self]

    @property
    def name(self) -> str:
        return code(self.title, 90)

    @cached_property
    def claims(self) -> list[Claim]:
        return claims_in(self.body) if self.body else []

    @cached_property
    def switch(self) -> Switch | None:
        return switch_on(self.names, self.calls, self.body)

    @property
    def runs(self) -> bool:
        return not any(test.switch for test in self.lineage)

    @property
    def is_focused(self) -> bool:
        return "only" in self.names or self.names[0] in ("fit", "fdescribe")


class Suite(NamedTuple):
    pairs: list[tuple[Test, Test]]
    gone: list[Test]
    added: list[Test]


_IDENTITIES: tuple[Callable[[Test], Hashable], ...] = (
    lambda test: (test.script, test.node.text),
    lambda test: (test.script, *(outer.title for outer in test.lineage)),
    lambda test: test.node.text,
    lambda test: (test.script, test.title),
    lambda test: key_of(test.body) if test.body else test,
    lambda test: tuple(outer.title for outer in test.lineage[-2:]),
)


@once_per_reading
def suite_of(reading: Reading) -> Suite:
    files = [script for script in scripts(reading, "test") if script.is_read]
    gone = [test for script in files for test in _tests(script, script.old)]
    added = [test for script in files for test in _tests(script, script.new)]
    pairs: dict[Test, Test] = {}
    for identity in _IDENTITIES:
        if gone and added:
            waiting = {identity(group[0]): group for group in grouped(added, identity)}
            pairs |= {old: twins.pop(0) for old in gone if (twins := waiting.get(identity(old)))}
            taken = set(pairs.values())
            gone, added = [t for t in gone if t not in pairs], [t for t in added if t not in taken]
    return Suite(list(pairs.items()), gone, added)


def _tests(script: Script, root: Node) -> Iterator[Test]:
    around: list[Test] = []
    for token in tokens_at(root, _OPENER):
        names, calls = chain_from(token) if token.type == "identifier" else ([], [])
        given = arguments(calls[-1]) if calls and _MODIFIERS.issuperset(names[1:]) else []
        is_titled = given and (
            given[0].type in ("string", "template_string") and (given[1:] or "todo" in names)
        )
        if not is_titled and not any(node.type in FUNCTIONS for node in given[1:]):
            continue
        around = [outer for outer in around if outer.node.end_byte > token.start_byte]
        test = Test(script, names, calls, around[-1] if around else None)
        if test.is_group:
            around.append(test)
        else:
            yield test
