"""A Python file's tests. The functions that a change leaves alone are parsed only if they are asked about."""

import ast
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import takewhile

from reviewer.languages.python.edits import Function, Scope, definitions_in, side_of
from reviewer.languages.python.nodes import calls_in, last_name, nodes_in
from reviewer.languages.python.parse import parse
from reviewer.languages.python.tests import syntax
from reviewer.languages.python.tests.assertions import assertions_in
from reviewer.languages.python.tests.conditions import conditions_in
from reviewer.languages.python.tests.skips import skips_in
from reviewer.languages.python.tests.stubs import mocks_in
from reviewer.languages.python.tests.support import acts_unasked, is_text, marks_in, support_in
from reviewer.languages.python.walker import walk
from reviewer.model.outline import END_BLOCK, MODULE, Definition
from reviewer.model.test_records import Assertion, Case, Mentions, Mock, Skip, TestFile
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.prose import code
from reviewer.reading.version import Version

_SET_UP = ("setUp", "setUpClass", "asyncSetUp", "setUpModule", "setup_method", "setup_class", "setup_module")
_OUTPUT = ("print", "pprint", "dump", "debug", "info")


def read_tests(version: Version) -> TestFile:
    return _File(version)


class _File:
    def __init__(self, version: Version) -> None:
        self.path = version.path
        self.side = version.once(side_of)
        self.unchanged: dict[tuple[str, int], Definition] = {}
        for definition in version.unchanged:
            part, offset = definition.parts[0]
            self.unchanged[definition.name, part.line + offset] = definition

        self.tests: list[_Definition] = []
        self.helpers: list[_Definition] = []
        groups = {"": _Definition(self, MODULE, self.side.pruned, None)}
        for name, node in sorted(definitions_in(self.side.pruned), key=lambda found: found[1].lineno):
            record = _Definition(self, name, node, groups[name.rpartition(".")[0]])
            if isinstance(node, ast.ClassDef):
                groups[name] = record
            elif record.is_test():
                self.tests.append(record)
            else:
                self.helpers.append(record)

    @cached_property
    def whole_definitions(self) -> dict[tuple[str, int], Scope]:
        return {(name, node.lineno): node for name, node in definitions_in(self.side.tree)}

    @cached_property
    def is_readable(self) -> bool:
        if self.side.pruned.body:
            return True
        try:
            parse(self.side.text)
        except Unmeasurable:
            return False
        return True

    @cached_property
    def support(self) -> dict[str, bool]:
        return {
            prefix + ast.dump(node): acts_unasked(node) for prefix, node in support_in(self.side.tree.body)
        }

    @cached_property
    def marks(self) -> frozenset[str]:
        return marks_in(node for _, node in support_in(self.side.tree.body))

    @cached_property
    def aliases(self) -> list[ast.alias]:
        return [node for node in nodes_in(self.side.pruned) if isinstance(node, ast.alias) and node.asname]

    def may_assert(self, function: str) -> bool:
        if f"def {function}(" not in self.side.text:
            return False
        for node in nodes_in(self.side.tree):
            if not isinstance(node, Function) or node.name != function:
                continue
            if conditions_in(node) or any(map(_may_fail, nodes_in(node))):
                return True
        return False

    def has_wrapped_test(self, title: str) -> bool:
        return False

    def times_commented_out(self, title: str) -> int:
        return len(re.findall(rf"#\s*(?:async )?def {re.escape(title)}\(", self.side.text))


class _Definition:
    """A function, a class or the module."""

    focus = None

    def __init__(self, file: _File, name: str, pruned: Scope, group: "_Definition | None") -> None:
        self._file = file
        self._pruned = pruned
        self.name = name
        self.title = name.rpartition(".")[2]
        self.line = 1 if isinstance(pruned, ast.Module) else pruned.lineno
        self.groups: list[_Definition] = [*group.groups, group] if group else []
        self._unchanged = file.unchanged.get((name, self.line)) if isinstance(pruned, Function) else None

    def is_test(self) -> bool:
        if not self.title.startswith("test") or self._file.path.rpartition("/")[2] == "conftest.py":
            return False
        if self._unchanged and not _may_be_fixture(self._unchanged.units):
            return True
        return syntax.is_test(self._node)

    @cached_property
    def _node(self) -> Scope:
        return self._file.whole_definitions[self.name, self.line] if self._unchanged else self._pruned

    @property
    def shown(self) -> str:
        return code(self._file.path if self.name == MODULE else self.name)

    @cached_property
    def stamp(self) -> Hashable:
        if self._unchanged:
            return self._unchanged.tree
        node = self._pruned
        if not isinstance(node, Function):
            return self
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        return "\n".join(self._file.side.lines[first - 1 : node.end_lineno])

    @cached_property
    def code(self) -> str:
        # Fingerprints are made from this, so it must keep its form.
        node = self._node
        arguments = [argument.arg for argument in node.args.args] if isinstance(node, Function) else []
        body = [statement for statement in node.body if not is_text(statement)]
        return repr([arguments, *map(ast.dump, [*syntax.decorators_of(node), *body])])

    @cached_property
    def units(self) -> tuple[str, ...]:
        node = self._node
        return walk(ast.Module([node], []))[0].units if isinstance(node, Function) else ()

    @cached_property
    def assertions(self) -> list[Assertion]:
        return assertions_in(self._node)

    @cached_property
    def raised_failures(self) -> int:
        errors = [node.exc for node in nodes_in(self._node) if isinstance(node, ast.Raise)]
        return sum(last_name(error) == "AssertionError" for error in errors)

    @cached_property
    def catches_errors(self) -> bool:
        nodes = nodes_in(self._node)
        return any(isinstance(node, ast.ExceptHandler) or last_name(node) == "suppress" for node in nodes)

    @cached_property
    def steps(self) -> Counter[str]:
        asserting = set()
        for condition in conditions_in(self._node):
            asserting.update(calls_in(condition.node))
        calls = [call for call in calls_in(self._node) if call not in asserting]
        return Counter(ast.unparse(call) for call in calls if last_name(call) not in _OUTPUT)

    @cached_property
    def calls(self) -> frozenset[str]:
        names: set[str] = set()
        for statement in self._node.body:
            names.update(map(last_name, calls_in(statement)))
        return frozenset(
            name for name in names if not name.startswith(("assert", "raises", "Raises", "warns"))
        )

    @cached_property
    def marks(self) -> frozenset[str]:
        return marks_in(syntax.decorators_of(self._node))

    @cached_property
    def mentions(self) -> Mentions:
        return syntax.mentions_in(self._node)

    @cached_property
    def context(self) -> Mentions:
        used = {"setUp", "setup_method", *self.mentions.names}
        if isinstance(self._node, Function):
            used.update(parameter.arg for parameter in self._node.args.args)
        # A helper that the change leaves alone cannot name what the change removes.
        helpers = [helper._pruned for helper in self._file.helpers if helper.title in used]
        aliases = [alias for alias in self._file.aliases if alias.asname in used]
        return syntax.mentions_in(*helpers, *aliases)

    @cached_property
    def skips(self) -> list[Skip]:
        skips = list(skips_in(self._node))
        if isinstance(self._node, Function):
            return skips
        for helper in self._file.helpers:
            if helper.title in _SET_UP and helper.groups[-1] is self:
                skips += [skip._replace(set_up=helper.name) for skip in skips_in(helper._pruned)]
        return skips

    @cached_property
    def cases(self) -> list[Case] | None:
        if not all(map(syntax.is_written_out, syntax.case_tables(self._node))):
            return None
        cases = []
        for row in syntax.written_cases(self._node):
            key = syntax.case_text(row)
            cases.append(Case(row.lineno, code(key, 60), key, syntax.mentions_in(row)))
        return cases

    @cached_property
    def mocks(self) -> list[Mock]:
        return mocks_in(self._node)


def _may_be_fixture(units: Sequence[str]) -> bool:
    """The units of a function's decorators follow those of its body."""
    after_body = takewhile(lambda unit: unit != END_BLOCK, reversed(units))
    return not {"Name fixture", "Attribute fixture"}.isdisjoint(after_body)


def _may_fail(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) or last_name(node).startswith(("wait_for", "wait_until", "expect"))
