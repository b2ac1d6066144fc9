"""A TypeScript or JavaScript file's tests."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from reviewer.languages import trees
from reviewer.languages.typescript import nodes
from reviewer.languages.typescript.literals import string_value
from reviewer.languages.typescript.tests.assertions import (
    Chain,
    asserting_chains,
    assertions_in,
    chains_at,
    mentions_in,
)
from reviewer.languages.typescript.tests.skips import skips_in
from reviewer.languages.typescript.walker import walk
from reviewer.model.test_records import Assertion, Case, Mentions, Mock, Skip, TestFile
from reviewer.prose import code
from reviewer.reading.version import Version

_OPENER = re.compile(rb"\b(?:[xf]?(?:it|describe)|x?(?:test|context|specify)|suite|Deno)(?=\s*[.(<])")
_GROUPS = {"describe", "xdescribe", "fdescribe", "context", "xcontext", "suite", "layer"}
_MODIFIER = re.compile(
    r"describe|test|skip|only|todo|fails?|failing|fixme|ignore|each|for|skipIf|runIf"
    r"|concurrent|sequential|serial|parallel|shuffle"
)
# Libraries add their own kinds of test, such as `it.live`. These members declare none.
_NO_TEST = re.compile(r"step|(before|after|around)\w*|extend|use|configure|info|slow|setTimeout|mock")
_STRINGS = ("string", "template_string")
_OUTPUT = ("log", "debug")


def read_tests(version: Version) -> TestFile:
    return _File(version.once(nodes.root_of))


class _File:
    marks: frozenset[str] = frozenset()

    def __init__(self, root: Node) -> None:
        self._root = root
        self.is_readable = not root.has_error
        self.tests: list[_Declared] = []
        self._groups: list[_Declared] = []
        around: list[_Declared] = []
        for chain in filter(_declares_test, chains_at(root, _OPENER)):
            around = [group for group in around if group.node.end_byte > chain.calls[-1].start_byte]
            declared = _Declared(chain, list(around))
            if _GROUPS.isdisjoint(chain.names):
                self.tests.append(declared)
            else:
                self._groups.append(declared)
                around.append(declared)

    @cached_property
    def helpers(self) -> list["_Code"]:
        return [_Code(statement) for statement in self._support_statements()]

    @cached_property
    def support(self) -> dict[str, bool]:
        return {helper.code: not helper.node.type.endswith("declaration") for helper in self.helpers}

    def may_assert(self, function: str) -> bool:
        # Helpers are mostly imported, and named freely.
        return function not in _OUTPUT

    def has_wrapped_test(self, title: str) -> bool:
        known = {declared.node for declared in (*self.tests, *self._groups)}
        for token in self._openings(title):
            if token.type == "arguments" and token.parent not in known and _body_among(trees.parts(token)):
                return True
        return False

    def times_commented_out(self, title: str) -> int:
        return sum(token.type == "comment" for token in self._openings(title))

    def _openings(self, title: str) -> Iterator[Node]:
        """Yield the node around each `("title",`."""
        opening = re.compile(rb"\(\s*['\"`]" + re.escape(title.encode(errors="replace")) + rb"['\"`],")
        return trees.tokens_at(self._root, opening)

    def _support_statements(self) -> Iterator[Node]:
        """Yield the statements of the file and of its groups that neither import nor hold tests."""
        holding_tests: set[Node] = set()
        for declared in (*self.tests, *self._groups):
            holding_tests.update((declared.node, *trees.ancestors(declared.node)))
        statements = trees.parts(self._root)
        for group in self._groups:
            statements += group.statements
        for statement in statements:
            if statement not in holding_tests and statement.type != "import_statement":
                yield statement


class _Code:
    """A statement outside the tests. A test is such code with a title."""

    name = ""
    title = ""
    marks: frozenset[str] = frozenset()
    mocks: tuple[Mock, ...] = ()

    def __init__(self, node: Node) -> None:
        self.node = node
        self.line = trees.line_of(node)
        self.stamp = node.text
        self.groups: list[_Declared] = []
        self.body: Node | None = node
        self.statements: list[Node] = []
        self.focus: str | None = None

    @property
    def shown(self) -> str:
        return code(self.title, 90)

    @cached_property
    def code(self) -> str:
        return nodes.key_of(self.body or self.node)

    @cached_property
    def units(self) -> list[str]:
        return walk([self.node]).units

    @cached_property
    def assertions(self) -> list[Assertion]:
        return assertions_in(self.body) if self.body else []

    @cached_property
    def raised_failures(self) -> int:
        count = 0
        pending = list(self.statements)
        while pending:
            node = pending.pop()
            if node.type == "throw_statement":
                count += 1
            # What a callback throws is mostly the test's input.
            elif node.type not in nodes.FUNCTIONS:
                pending += node.named_children
        return count

    @cached_property
    def catches_errors(self) -> bool:
        has_clause = any(node.type == "catch_clause" for node in trees.nodes_in(self.node))
        return has_clause or "catch" in self.calls

    @cached_property
    def steps(self) -> Counter[str]:
        steps = [statement for statement in self.statements if not any(asserting_chains(statement))]
        return Counter(nodes.key_of(step) for step in steps if nodes.last_name(step) not in _OUTPUT)

    @cached_property
    def calls(self) -> frozenset[str]:
        if not self.body:
            return frozenset()
        calls = {node for node in trees.nodes_in(self.body) if node.type == "call_expression"}
        for chain in asserting_chains(self.body):
            calls.difference_update(chain.calls)
        return frozenset(map(nodes.last_name, calls))

    @cached_property
    def mentions(self) -> Mentions:
        return mentions_in(self.body or self.node)

    @property
    def context(self) -> Mentions:
        # A group is often titled with the name of what it tests.
        return Mentions(names=frozenset(outer.title.removesuffix("()") for outer in (*self.groups, self)))

    @cached_property
    def skips(self) -> list[Skip]:
        return []

    @cached_property
    def cases(self) -> list[Case] | None:
        return []


class _Declared(_Code):
    """A call that declares a test, or a group of them."""

    def __init__(self, chain: Chain, groups: list["_Declared"]) -> None:
        super().__init__(chain.calls[-1])
        self._chain = chain
        self.groups = groups
        first, *rest = nodes.arguments(self.node)
        self.title = string_value(first) if first.type in _STRINGS else trees.text_of(first)
        self.name = " > ".join(outer.title for outer in (*groups, self))
        self.body = _body_among(rest)
        self.statements = nodes.statements(self.body) if self.body else []
        if "only" in chain.names or chain.names[0] in ("fit", "fdescribe"):
            self.focus = code(".".join(chain.names))

    @cached_property
    def skips(self) -> list[Skip]:
        return list(skips_in(self._chain, self.statements))

    @cached_property
    def cases(self) -> list[Case] | None:
        if "${" in self.title:
            return None
        rows = []
        for call in self._chain.calls[:-1]:
            if nodes.last_name(call) in ("each", "for"):
                written = _rows(call)
                if written is None:
                    return None
                rows += written
        return [
            Case(trees.line_of(row), nodes.shown(row), nodes.key_of(row), mentions_in(row)) for row in rows
        ]


def _declares_test(chain: Chain) -> bool:
    given = nodes.arguments(chain.calls[-1])
    if not given:
        return False
    if not all(map(_MODIFIER.fullmatch, chain.names[1:])):
        is_kind_of_test = chain.names[0] in ("it", "test") and not any(map(_NO_TEST.fullmatch, chain.names))
        return is_kind_of_test and given[0].type in _STRINGS and _body_among(given) is not None
    if given[0].type in _STRINGS:
        return len(given) > 1 or "todo" in chain.names
    return any(node.type in nodes.FUNCTIONS for node in given[1:])


def _body_among(arguments: list[Node]) -> Node | None:
    """Find a test's function, or else a call that makes one, as in `it("saves", withDatabase(…))`."""
    for kinds in (nodes.FUNCTIONS, ("call_expression",)):
        for node in arguments:
            if node.type in kinds:
                return node
    return None


def _rows(each: Node) -> list[Node] | None:
    """Return the cases of `.each([…])`, or None if they are not written out."""
    given = nodes.arguments(each)
    if not given:
        return None
    table = trees.parts(given[0])[0] if given[0].type == "as_expression" else given[0]
    rows = trees.parts(table)
    if table.type != "array" or any(row.type == "spread_element" for row in rows):
        return None
    return rows
