"""A Go file's tests: functions, the methods of testify's suites, and subtests with a name written out."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.syntax import field
from reviewer.languages.go.tests.assertions import Names, Scope, mentions_in
from reviewer.languages.go.tests.demands import is_error_check
from reviewer.languages.go.tests.skips import skips_in
from reviewer.languages.go.units import expected_output, key_of, walk
from reviewer.languages.trees import line_of, nodes_in, parts, text_of, tokens_at
from reviewer.model.test_records import Assertion, Case, Demand, Mentions, Mock, Skip
from reviewer.prose import code
from reviewer.reading.version import Version

_TEST_NAME = re.compile(r"(Test|Fuzz)(?![a-z])\w*")
_NAMED_RUN = re.compile(rb"""\bRun(?=\(\s*["`])""")
_RUNS_UNASKED = re.compile(r"init|TestMain|(Setup|TearDown|Before|After)(Sub)?(Test|Suite)")
_TABLES = ("slice_type", "array_type", "implicit_length_array_type", "map_type")
_OUTPUT = re.compile(r"Logf?|Print(f|ln)?|Helper|Parallel")


class GoTestFile:
    marks: frozenset[str] = frozenset()

    def __init__(self, version: Version) -> None:
        self._root = version.once(syntax.root_of)
        self._text = version.text
        self.is_readable = not syntax.errors_in(self._root)
        self.tests: list[GoTest] = []
        self.helpers: list[GoTest] = []
        names = Names(version.text)
        for declaration in parts(self._root):
            if _is_test(declaration):
                self.tests += _with_subtests(GoTest(declaration, names))
            elif declaration.type not in ("package_clause", "import_declaration"):
                self.helpers += [GoTest(member, names) for member in syntax.members_of(declaration)]

    @cached_property
    def support(self) -> dict[str, bool]:
        return {key_of(helper.node): bool(_RUNS_UNASKED.fullmatch(helper.title)) for helper in self.helpers}

    def may_assert(self, function: str) -> bool:
        """Only a function that is given the test's handle, or a method that holds it, can fail a test."""
        name = re.escape(function)
        given_handle = rf"\b{name}\(\s*(t|tb|\w+\.T\(\))[,)]"
        return (
            re.search(rf"{given_handle}|^func \(.*\) {name}\(|\b{name} := func", self._text, re.M) is not None
        )

    def has_wrapped_test(self, title: str) -> bool:
        return re.search(rf'(?<!\.Run)\((t, )?"{re.escape(title)}", func\(', self._text) is not None

    def times_commented_out(self, title: str) -> int:
        name = re.escape(title.encode(errors="replace"))
        opening = re.compile(rb"func (\(.*\) )?" + name + rb'\(|\.Run\("' + name + rb'"')
        return sum(token.type == "comment" for token in tokens_at(self._root, opening))


def _is_test(declaration: Node) -> bool:
    if declaration.type not in syntax.DECLARED_FUNCTIONS:
        return False
    name = text_of(field(declaration, "name"))
    parameters = parts(field(declaration, "parameters"))
    if declaration.type == "method_declaration":
        return name.startswith("Test") and not parameters and not field(declaration, "result")
    if _TEST_NAME.fullmatch(name):
        return len(parameters) == 1 and text_of(parameters[0]).endswith(("T", "F"))
    return bool(expected_output(declaration))


def _with_subtests(test: "GoTest") -> list["GoTest"]:
    tests = [test]
    for token in tokens_at(test.node, _NAMED_RUN):
        call = token.parent and token.parent.parent
        if call is None or not _runs_subtest(call, test.names):
            continue
        if syntax.arguments(call)[0].type in syntax.STRINGS:
            parent = next(outer for outer in reversed(tests) if outer.node.end_byte >= call.end_byte)
            parent.subtests.append(call)
            tests.append(GoTest(call, test.names, parent))
    return tests


def _runs_subtest(call: Node, names: Names) -> bool:
    receiver, _, method = syntax.callee(call).rpartition(".")
    is_ours = names.is_handle(receiver) or names.is_asserter(receiver)
    return method == "Run" and is_ours and len(syntax.arguments(call)) == 2


class GoTest:
    """A test, a subtest, or a declaration beside them. A test is also the group of its subtests."""

    marks: frozenset[str] = frozenset()
    mocks: tuple[Mock, ...] = ()
    focus = None
    catches_errors = False

    def __init__(self, node: Node, names: Names, parent: "GoTest | None" = None) -> None:
        self.node = node
        self.names = names
        self.line = line_of(node)
        self.stamp = node.text
        self.subtests: list[Node] = []
        self.groups: list[GoTest] = [*parent.groups, parent] if parent else []
        if parent:
            title, function = syntax.arguments(node)
            self.title: str = syntax.string_value(title)
            # As `go test` writes it.
            self.name: str = parent.name + "/" + re.sub(r"\s", "_", self.title)
        else:
            function = node
            self.title = text_of(field(node, "name"))
            self.name = syntax.name_of(node) if node.type in syntax.DECLARED_FUNCTIONS else self.title
        self._body = field(function, "body") or function

    @property
    def shown(self) -> str:
        return code(self.name, 90)

    @cached_property
    def code(self) -> str:
        return key_of(self._body) + "".join(map(text_of, expected_output(self.node)))

    @cached_property
    def units(self) -> list[str]:
        return walk([self.node]).units

    @cached_property
    def assertions(self) -> list[Assertion]:
        assertions = list(self._scope.assertions())
        if self.subtests:
            # They assert on its behalf, as a helper would.
            first = self.subtests[0]
            delegation = Assertion(
                line=line_of(first),
                shown=code(syntax.callee(first)),
                key=f"subtests of {self.name}",
                demand=Demand(subject="", relation="other"),
                function="Run",
                mentions=self.mentions,
            )
            assertions.append(delegation)
        return assertions

    @cached_property
    def raised_failures(self) -> int:
        return self._scope.count_other_failures()

    @cached_property
    def steps(self) -> Counter[str]:
        steps: Counter[str] = Counter()
        for node in self._scope.nodes:
            call = syntax.call_of(node)
            if node.type in syntax.ASSIGNMENTS or (call and self._is_work(call)):
                steps[key_of(node)] += 1
        return steps

    @cached_property
    def calls(self) -> frozenset[str]:
        calls = [node for node in self._scope.nodes if node.type == "call_expression"]
        return frozenset(syntax.last_name(call) for call in calls if self._is_work(call))

    @cached_property
    def mentions(self) -> Mentions:
        # `TestCart_Total` is named for what it tests.
        top = (*self.groups, self)[0]
        subjects = re.sub(r"^(Test|Fuzz|Example)", "", top.title).split("_")
        unexported = [subject[:1].lower() + subject[1:] for subject in subjects]
        return mentions_in(self._body).plus(Mentions(names=frozenset(subjects + unexported)))

    @cached_property
    def context(self) -> Mentions:
        """A subtest uses what its parents set up."""
        names: set[str] = set()
        for group in self.groups:
            names |= group.calls
        return Mentions(names=frozenset(names))

    @cached_property
    def skips(self) -> list[Skip]:
        if b"Skip" not in (self.stamp or b"") and b"return" not in (self.stamp or b""):
            return []
        skips = list(skips_in(syntax.statements(self._body), self._scope))
        for function in self._unnamed_subtests():
            skips += skips_in(syntax.statements(field(function, "body")), self._scope)
        return skips

    @cached_property
    def cases(self) -> list[Case] | None:
        tables = parts(field(self.node, "value")) if self.node.type == "var_spec" else list(self._tables())
        rows = []
        for table in tables:
            kind = field(table, "type")
            if table.type == "composite_literal" and kind and kind.type in _TABLES:
                rows += parts(field(table, "body"))
        if not rows and any(self._unnamed_subtests()):
            return None
        return [Case(line_of(row), syntax.shown(row), key_of(row), mentions_in(row)) for row in rows]

    @cached_property
    def _scope(self) -> Scope:
        return Scope(self.node, self.subtests, self.names)

    def _is_work(self, call: Node) -> bool:
        if call in self._scope.demands or call in self.subtests or self.names.method_of_handle(call):
            return False
        return not _OUTPUT.fullmatch(syntax.last_name(call))

    def _unnamed_subtests(self) -> Iterator[Node]:
        """Yield the functions of the subtests that take their names from a table."""
        for node in self._scope.nodes:
            if node.type == "call_expression" and node != self.node and _runs_subtest(node, self.names):
                yield syntax.arguments(node)[1]

    def _tables(self) -> Iterator[Node]:
        """Yield what the test loops over to check something. Other loops only set it up."""
        seen = set()
        for node in self._scope.nodes:
            items = field(node, "right") if node.type == "range_clause" else None
            if items is None or node.parent is None or not any(map(self._checks, nodes_in(node.parent))):
                continue
            table = self._scope.origin_of(items) or items
            if table not in seen:
                seen.add(table)
                yield table

    def _checks(self, node: Node) -> bool:
        if node.type == "call_expression" and _runs_subtest(node, self.names):
            return True
        return not all(map(is_error_check, self._scope.demands.get(node, ())))
