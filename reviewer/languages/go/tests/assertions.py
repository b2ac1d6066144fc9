"""The assertions in a Go test: `if … { t.Fatal(…) }`, testify's, and calls of asserting helpers."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.syntax import field
from reviewer.languages.go.tests.demands import Demands, is_error_check, key_of_demand
from reviewer.languages.go.units import expected_output, key_of
from reviewer.languages.trees import ancestors, line_of, nodes_in, parts, text_of
from reviewer.model.test_records import Assertion, Demand, Guard, Mentions
from reviewer.prose import code

_HANDLE = re.compile(r"(\w+) +\*?testing\.(?:TB|[TBF])\b")
_ASSERTER = re.compile(r"(\w+) :?= (?:assert|require)\.New\(|^func \((\w+) \*?\w+\) Test", re.MULTILINE)
_FAILING = re.compile(r"(Fatal|Error|Fail|FailNow)f?")
_TESTIFY = re.compile(
    r"(Not?)?(Equal|Exactly|Same|JSONEq|YAMLEq|Greater|Less|True|False|Nil|Error|Len|Empty|Zero|Contains"
    r"|Subset|Regexp|IsType|In[DE]|ElementsMatch|Panics|Eventually|FileExists|DirExists)\w*"
)
_ASSERTING_HELPER = re.compile(r"(?i:assert|check|expect|verify|require|compare|validate|equal)|^test[A-Z]")
_ENVIRONMENT = re.compile(
    r"runtime\.|testing\.|\bos\.|\bexec\.|\bnet\.|env|version|avail|install|support|platform|windows"
    r"|api_?key|credential|symlink|docker|network|connect",
    re.IGNORECASE,
)


class Names:
    """What a file calls its `*testing.T`, and its objects that assert."""

    def __init__(self, text: str) -> None:
        self._handles = {"t", *_HANDLE.findall(text)}
        self._asserters = {"assert", "require"}
        for names in _ASSERTER.findall(text):
            self._asserters.update(filter(None, names))

    def is_handle(self, text: str) -> bool:
        return text in self._handles or text.endswith((".T()", ".t"))

    def is_asserter(self, text: str) -> bool:
        return text in self._asserters or text.endswith((".Require()", ".Assert()"))

    def method_of_handle(self, call: Node | None) -> str:
        """Return `Skip` for `t.Skip()`."""
        receiver, _, method = syntax.callee(call).rpartition(".")
        return method if self.is_handle(receiver) else ""

    def fails(self, call: Node | None) -> bool:
        receiver, _, method = syntax.callee(call).rpartition(".")
        if self.is_asserter(receiver):
            return method.startswith("Fail")
        if receiver == "log":
            return method.startswith("Fatal")
        return method == "panic" or _FAILING.fullmatch(self.method_of_handle(call)) is not None


def mentions_in(*roots: Node) -> Mentions:
    names = set()
    strings = set()
    for root in roots:
        for node in nodes_in(root):
            if node.type.endswith("identifier"):
                names.add(text_of(node))
            elif node.type in syntax.STRINGS:
                strings.add(syntax.string_value(node))
    return Mentions(frozenset(names), frozenset(strings))


class Scope:
    """The code of one test or helper, without that of its named subtests."""

    def __init__(self, root: Node, subtests: Sequence[Node], names: Names) -> None:
        self.root = root
        self.names = names
        self.nodes = []
        left_out = set(subtests)
        pending = [root]
        while pending:
            node = pending.pop()
            if node not in left_out:
                self.nodes.append(node)
                pending += reversed(node.named_children)
        self._demands = Demands(self.origin_of)

    @cached_property
    def demands(self) -> dict[Node, list[Demand]]:
        """What each asserting `if` or call demands."""
        found = {}
        for node in self.nodes:
            if node.type == "if_statement":
                found[node] = self._demands_of_fork(node)
            elif node.type == "call_expression":
                found[node] = self._demands_of_call(node)
        return {node: demands for node, demands in found.items() if demands}

    def assertions(self) -> Iterator[Assertion]:
        for node, demands in self.demands.items():
            checked = checked_by(node)
            origins = filter(None, map(self.origin_of, nodes_in(checked)))
            sources = mentions_in(*origins)
            for demand in demands:
                yield Assertion(
                    line=line_of(node),
                    shown=_shown(node),
                    key=key_of_demand(demand),
                    demand=demand,
                    function=syntax.last_name(node) if demand.relation == "other" else "",
                    mentions=mentions_in(checked),
                    sources=sources,
                    guard=self._guard_of(node),
                    checked_call=demand.subject.rpartition(".")[2] if is_error_check(demand) else "",
                )
        output = expected_output(self.root)
        if output:
            printed = " ".join(" ".join(map(text_of, output)).split())
            demand = Demand(subject="output", relation="equals", expected=printed)
            yield Assertion(line=line_of(output[0]), shown=code(printed, 110), key=printed, demand=demand)

    def count_other_failures(self) -> int:
        """Count the calls that fail the test with no `if` of their own, as in a `select`."""
        count = 0
        for node in self.nodes:
            if self.names.fails(syntax.call_of(node)):
                holders = list(ancestors(node))[:3]
                count += holders[-1] not in self.demands
        return count

    def origin_of(self, variable: Node) -> Node | None:
        """Return the expression from which a variable last got its value."""
        if variable.type != "identifier":
            return None
        for assignment, value in reversed(self._assignments.get(text_of(variable), [])):
            if assignment.end_byte <= variable.start_byte:
                return value
        return None

    def results_read_by(self, condition: Node) -> set[str]:
        """Return the variables in a condition that come from a call which is not about the machine."""
        if _ENVIRONMENT.search(text_of(condition)):
            return set()
        return {text_of(node) for node in nodes_in(condition) if self._is_result(node)}

    def _is_result(self, variable: Node) -> bool:
        origin = self.origin_of(variable)
        if origin is None:
            return False
        calls = syntax.calls_in(origin)
        if calls:
            return not _ENVIRONMENT.search(syntax.callee(calls[0]))
        return any(map(self._is_result, nodes_in(origin)))

    def asserted_variables(self, start: int, end: int) -> set[str]:
        """Return the variables of the assertions that start between two bytes."""
        variables: set[str] = set()
        for node in self.demands:
            if start <= node.start_byte < end:
                variables |= syntax.variables_in(checked_by(node))
        return variables

    @cached_property
    def _assignments(self) -> dict[str, list[tuple[Node, Node]]]:
        found: dict[str, list[tuple[Node, Node]]] = {}
        for node in self.nodes:
            if node.type in syntax.ASSIGNMENTS:
                targets = parts(field(node, "left"))
                values = parts(field(node, "right"))
            elif node.type == "var_spec":
                targets = node.children_by_field_name("name")
                values = parts(field(node, "value"))
            else:
                continue
            if len(values) == 1:
                values *= len(targets)
            for target, value in zip(targets, values, strict=False):
                found.setdefault(text_of(target), []).append((node, value))
        return found

    def _demands_of_fork(self, fork: Node) -> list[Demand]:
        for branch, holds in (("consequence", False), ("alternative", True)):
            steps = syntax.statements(field(fork, branch))
            if any(self.names.fails(syntax.call_of(step)) for step in steps):
                return self._demands.of_condition(checked_by(fork), holds)
        return []

    def _demands_of_call(self, call: Node) -> list[Demand]:
        receiver, _, name = syntax.callee(call).rpartition(".")
        given = syntax.arguments(call)
        has_handle = bool(given) and self.names.is_handle(text_of(given[0]))
        if has_handle:
            given = given[1:]
        is_testify = self.names.is_asserter(receiver)
        if is_testify and _TESTIFY.fullmatch(name):
            demand = self._demands.of_testify(name.removesuffix("f"), given)
            return [demand or _opaque(name, given)]
        if not has_handle or name == "New" or self.names.fails(call):
            return []
        if is_testify:
            return [_opaque(name, given)]
        # A helper is mostly given the test's variables, whose names say nothing of what it demands.
        values = [node for node in given if node.type != "identifier"]
        return [_opaque(name, values)] if _ASSERTING_HELPER.search(name) else []

    def _guard_of(self, assertion: Node) -> Guard | None:
        """Describe the innermost `if` around an assertion."""
        around = list(takewhile(lambda outer: outer != self.root, ancestors(assertion)))
        forks = [outer for outer in around if outer.type == "if_statement" and outer not in self.demands]
        # In `if assert.NoError(t, err) {`, the condition is an assertion itself.
        forks = [fork for fork in forks if self.demands.keys().isdisjoint(nodes_in(checked_by(fork)))]
        if not forks:
            return None
        fork = forks[0]
        condition = checked_by(fork)
        alternative = field(fork, "alternative")
        other_branch = field(fork, "consequence") if alternative in (assertion, *around) else alternative
        otherwise: set[str] = set()
        for node in nodes_in(other_branch) if other_branch else ():
            otherwise.update(map(key_of_demand, self.demands.get(node, ())))

        # A row of a table may well say whether a check applies to it.
        looked_at = syntax.variables_in(condition) - self._loop_variables - {"len"}
        own_variables = looked_at & self._assignments.keys()
        is_checked_before = bool(own_variables & self.asserted_variables(0, fork.start_byte))
        is_optional = alternative is None and not is_checked_before
        is_in_loop = any(outer.type == "for_statement" for outer in around)
        return Guard(
            line=line_of(fork),
            shown=syntax.shown(condition),
            can_dodge=is_optional and bool(looked_at & syntax.variables_in(checked_by(assertion))),
            otherwise=frozenset(otherwise),
            is_on_result=is_optional and not is_in_loop and bool(self.results_read_by(condition)),
        )

    @cached_property
    def _loop_variables(self) -> set[str]:
        variables: set[str] = set()
        for node in self.nodes:
            if node.type == "range_clause":
                variables |= syntax.variables_in(field(node, "left"))
        return variables


def _opaque(function: str, given: Sequence[Node]) -> Demand:
    return Demand(subject=function, relation="other", expected=key_of(*given))


def checked_by(node: Node) -> Node:
    """Return an `if`'s condition, or else the node. A failure's message is no part of what is checked."""
    return field(node, "condition") or node


def _shown(assertion: Node) -> str:
    if assertion.type != "if_statement":
        return syntax.shown(assertion)
    opening = text_of(assertion).encode()[: checked_by(assertion).end_byte - assertion.start_byte]
    return code(" ".join(opening.decode(errors="replace").split()), 110)
