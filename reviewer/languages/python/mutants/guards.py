"""The code that decides whether a hazardous call is made, or with what. It is never mutated.

Functions are matched by their bare names, so this errs on the side of leaving code alone.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from reviewer.languages.python.mutants import hazards
from reviewer.languages.python.mutants.source import Function, Source
from reviewer.languages.python.nodes import calls_in, last_name, names_in, nodes_in, nodes_under
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.reading.reading import Reading

_Scope = Function | ast.Module
_BUILT_IN_METHODS = {*dir(str), *dir(dict), *dir(list), *dir(set), "read", "write", "close"}
_VALIDATOR = re.compile(r"check|valid|ensure|assert|verify|require|confirm")


class Guards:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._imports = {source: hazards.imported_names(source.statements) for source in sources}
        self._scopes: list[tuple[Source, _Scope]] = []
        for source in sources:
            self._scopes += [(source, scope) for scope in (_top_level(source.tree), *source.functions)]
        self._hazardous_functions: set[str] = set()
        self._find_hazardous_functions()

        self._guarded_lines: dict[Source, set[int]] = {source: set() for source in sources}
        self._attributes: dict[Source, set[str]] = {source: set() for source in sources}
        self._helpers: set[str] = set()
        for source, scope in self._scopes:
            self._protect(source, scope)
        self._add_helpers_of_helpers()

    def covers(self, source: Source, function: Function, statement: ast.stmt) -> bool:
        if function.name in self._helpers or statement.lineno in self._guarded_lines[source]:
            return True
        is_simple = not hasattr(statement, "body")
        stored = [node for node in nodes_in(statement) if isinstance(getattr(node, "ctx", None), ast.Store)]
        attributes = {node.attr for node in stored if isinstance(node, ast.Attribute)}
        return is_simple and not attributes.isdisjoint(self._attributes[source])

    def _hazards_in(self, source: Source, scope: _Scope) -> list[ast.Call]:
        found = []
        for call in calls_in(scope):
            is_wrapper = _callee(call) in self._hazardous_functions
            if is_wrapper or hazards.is_hazard(call, self._imports[source]):
                found.append(call)
        return found

    def _find_hazardous_functions(self) -> None:
        known = -1
        while len(self._hazardous_functions) != known:
            known = len(self._hazardous_functions)
            for source, scope in self._scopes:
                is_open = isinstance(scope, Function) and scope.name not in self._hazardous_functions
                if is_open and self._hazards_in(source, scope):
                    self._hazardous_functions.add(getattr(scope, "name", ""))

    def _protect(self, source: Source, scope: _Scope) -> None:
        calls = self._hazards_in(source, scope)
        if not calls:
            return
        last_line = max(_last_line_before(call, scope) for call in calls)
        if isinstance(scope, Function):
            self._guarded_lines[source].update(range(scope.lineno, last_line + 1))
        leading = [node for node in nodes_in(scope) if getattr(node, "lineno", 0) <= last_line]
        deciding = nodes_under(_with_their_inputs([*calls, *_conditions(leading)], leading))
        self._helpers.update(_callee(node) for node in deciding if isinstance(node, ast.Call))
        for node in deciding:
            if isinstance(node, ast.Attribute) and last_name(node.value) in ("self", "cls"):
                # A field, or a property.
                self._attributes[source].add(node.attr)
                self._helpers.add(node.attr)

    def _add_helpers_of_helpers(self) -> None:
        functions = [scope for _, scope in self._scopes if isinstance(scope, Function)]
        # Of a hazardous function, the part that matters is protected already.
        self._helpers -= self._hazardous_functions
        known = -1
        while len(self._helpers) != known:
            known = len(self._helpers)
            for function in functions:
                if function.name in self._helpers:
                    self._helpers.update(map(_callee, calls_in(function)))


def find_guards(reading: Reading, changed: Sequence[Source], functions: Iterable[Function]) -> Guards:
    """Read the changed files, and those with a hazard that call these functions or are called by them."""
    texts = set()
    for function in functions:
        texts.add(function.name)
        texts.update(f"def {_callee(call)}" for call in calls_in(function) if _callee(call))
    texts = {text for text in texts if not text.endswith("__")}
    related = set(reading.head_files_holding(texts, "*.py")) if texts else set()
    related -= {source.path for source in changed}
    if related:
        related.intersection_update(reading.head_files_holding(hazards.WORDS, "*.py"))
    sources = list(changed)
    for path in sorted(related):
        if reading.roles.of(path) == "implementation":
            # What Python cannot parse, it cannot run.
            with suppress(Unmeasurable):
                source = Source(reading.version(reading.change.head, path))
                if source.tree.body:
                    sources.append(source)
    return Guards(sources)


def _top_level(tree: ast.Module) -> ast.Module:
    body = [node for node in tree.body if not isinstance(node, Function | ast.ClassDef)]
    return ast.Module(body, [])


def _callee(call: ast.Call) -> str:
    """Return the name of the project's function that this may call, or else nothing."""
    name = last_name(call.func)
    is_foreign = isinstance(call.func, ast.Attribute) and last_name(call.func.value) not in ("self", "cls")
    return "" if is_foreign and name in _BUILT_IN_METHODS else name


def _last_line_before(call: ast.Call, scope: _Scope) -> int:
    """Return the last line that can run before a call. In a loop, that is the loop's own."""
    lines = [call.end_lineno or call.lineno]
    for node in nodes_in(scope):
        is_loop = isinstance(node, ast.For | ast.AsyncFor | ast.While)
        if is_loop and isinstance(node, ast.stmt) and call in nodes_in(node):
            lines.append(node.end_lineno or node.lineno)
    return max(lines)


def _conditions(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        if isinstance(node, ast.If | ast.While | ast.IfExp | ast.Assert):
            yield node.test
        elif isinstance(node, ast.For | ast.AsyncFor):
            yield node.iter
        elif isinstance(node, ast.Match):
            yield node.subject
        elif isinstance(node, ast.comprehension):
            yield from node.ifs
        elif isinstance(node, ast.Expr) and _VALIDATOR.search(last_name(node.value)):
            yield node.value


def _with_their_inputs(deciding: list[ast.AST], leading: Sequence[ast.AST]) -> list[ast.AST]:
    """Add the values that are assigned to the variables in these expressions, and so on."""
    assignments = [node for node in leading if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)]
    for expression in deciding:
        names = names_in(expression) - {"self", "cls"}
        for assignment in list(assignments):
            targets = assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]
            if assignment.value and any(names & names_in(target) for target in targets):
                deciding.append(assignment.value)
                assignments.remove(assignment)
    return deciding
