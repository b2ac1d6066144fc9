"""Python's coding units: the one walk over an `ast` tree."""

import ast
from functools import cache
from itertools import groupby
from sys import intern
from typing import Any, NamedTuple

from reviewer.model.outline import END_BLOCK, MODULE, Part, digest

_FREE = {"arguments", "withitem", "FormattedValue"}
_IDENTIFIER_FIELDS = {"id", "attr", "name", "arg", "asname", "module", "kwd_attrs", "rest"}
# `str` is a t-string's source text, and `kind` a string's u prefix: both are spelling.
_SKIPPED_FIELDS = {"ctx", "op", "ops", "type_comment", "kind", "str"}
_BRANCHES = {
    *("FunctionDef", "AsyncFunctionDef", "Lambda", "If", "IfExp"),
    *("For", "AsyncFor", "While", "ExceptHandler"),
}
_RESPELLED_FIELDS = {
    **dict.fromkeys(("FunctionDef", "AsyncFunctionDef", "ClassDef"), "body"),
    **dict.fromkeys(("JoinedStr", "TemplateStr"), "values"),
    **dict.fromkeys(("FormattedValue", "Interpolation"), "format_spec"),
}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)


class _Kind(NamedTuple):
    name: str
    # Last field first, as the stack wants them.
    fields: tuple[str, ...]
    is_definition: bool
    # The field that goes through `_respelled`.
    respelled: str | None


@cache
def _kind_of(node_type: Any) -> _Kind:
    fields = tuple(field for field in reversed(node_type._fields) if field not in _SKIPPED_FIELDS)
    name = node_type.__name__
    return _Kind(name, fields, issubclass(node_type, _DEFINITIONS), _RESPELLED_FIELDS.get(name))


def walk(module: ast.Module, *, starts_file: bool = True) -> list[Part]:
    parts: list[Part] = []
    _walk_scope(_without_docstring(module.body) if starts_file else module.body, MODULE, parts)
    return parts


def _without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    match body:
        case [ast.Expr(value=ast.Constant(value=str())), *rest]:
            return rest
    return body


def _walk_scope(statements: list[ast.stmt], owner: str, parts: list[Part]) -> None:
    for statement in statements:
        _Run(owner, statement.lineno, statement.end_lineno, parts).walk([statement], splits=True)


def _walk_definition(node: Any, scope: str, parts: list[Part]) -> None:
    name = node.name if scope == MODULE else f"{scope}.{node.name}"
    if isinstance(node, _FUNCTIONS):
        _Run(name, node.lineno, node.end_lineno, parts, opens=True).walk([node])
        return
    body = _without_docstring(node.body)
    type_params = getattr(node, "type_params", [])
    header = _Run(name, node.lineno, node.lineno, parts, opens=True)
    header.units.append(f"ClassDef {node.name}")
    header.tree.append(f"ClassDef {node.name} {len(node.bases)} {len(node.keywords)}")
    header.walk([*node.bases, *node.keywords])
    _walk_scope(body, name, parts)
    footer = _Run(name, node.lineno, node.lineno, parts)
    footer.tree.append(f"EndClass {len(node.decorator_list)}")
    footer.walk([*([END_BLOCK] if body else []), *node.decorator_list, *type_params])


class _Run:
    """Gathers units for one owner, and hands them over as parts."""

    def __init__(
        self, owner: str, line: int, end_line: int | None, parts: list[Part], *, opens: bool = False
    ) -> None:
        self.owner, self.line, self.end_line = owner, line, end_line or line
        self.parts, self.opens = parts, opens
        self.units: list[str] = []
        self.tree: list[str] = []
        self.branches = 0

    def flush(self) -> None:
        if self.tree:
            units, tree = tuple(map(intern, self.units)), digest(self.tree)
            self.parts.append(
                Part(self.owner, self.opens, units, tree, self.branches, self.line, self.end_line)
            )
            self.units.clear()
            self.tree.clear()
            self.branches = 0

    def walk(self, roots: list[Any], *, splits: bool = False) -> None:
        """With `splits`, a definition on the way gets parts of its own."""
        units, tree = self.units, self.tree
        # A stack, since valid code nests deeper than Python recurses.
        stack = roots[::-1]
        while stack:
            node = stack.pop()
            node_type: Any = type(node)
            if node_type is ast.Name:
                unit = "Name " + node.id
            elif node_type is ast.Constant:
                unit = _constant(node.value)
            elif node_type is str:
                unit = node
            # These three are common, and `_expand` is slower.
            elif node_type is ast.Attribute:
                unit = "Attribute " + node.attr
                stack.append(node.value)
            elif node_type is ast.Call:
                unit = "Call"
                tree.append(f"Call {len(node.args)} {len(node.keywords)}")
                stack += node.keywords[::-1]
                stack += node.args[::-1]
                stack.append(node.func)
            elif node_type is ast.Expr:
                tree.append("Expr")
                stack.append(node.value)
                continue
            elif node is None:
                tree.append("None")
                continue
            else:
                kind = _kind_of(node_type)
                if splits and kind.is_definition:
                    self.flush()
                    _walk_definition(node, self.owner, self.parts)
                else:
                    self._expand(node, kind, stack)
                continue
            units.append(unit)
            tree.append(unit)
        self.flush()

    def _expand(self, node: Any, kind: _Kind, stack: list[Any]) -> None:
        unit = shape = kind.name
        for field in kind.fields:
            value = getattr(node, field, None)
            if field == kind.respelled:
                value = _respelled(field, value)
            # An empty field leaves no trace, so fields that newer versions add change nothing.
            if not value and not (value is False and field == "value"):
                continue
            if type(value) is list and type(value[0]) is not str:
                if isinstance(value[0], ast.stmt):
                    stack.append(END_BLOCK)
                    shape += f".{field}"
                else:
                    shape += f".{field}{len(value)}"
                stack.extend(reversed(value))
            elif isinstance(value, ast.AST):
                stack.append(value)
                shape += f".{field}"
            else:
                shape += f".{field}={value}"
                if field in _IDENTIFIER_FIELDS:
                    unit += f" {value}"
        own = self._own_units(node, kind.name, unit)
        self.units += own
        self.tree.append(shape)
        self.tree += own

    def _own_units(self, node: Any, kind: str, unit: str) -> list[str]:
        if kind in _FREE:
            return []
        if kind in _BRANCHES:
            self.branches += 1
        elif kind == "Compare":
            return [f"Compare:{type(operator).__name__}" for operator in node.ops]
        elif kind == "BoolOp":
            self.branches += len(node.values) - 1
            return [f"BoolOp:{type(node.op).__name__}"] * (len(node.values) - 1)
        elif kind in ("BinOp", "UnaryOp", "AugAssign"):
            return [f"{kind}:{type(node.op).__name__}"]
        elif kind in ("Global", "Nonlocal"):
            return [f"{kind} {name}" for name in node.names]
        elif kind == "comprehension":
            self.branches += 1 + len(node.ifs)
        elif kind == "match_case":
            self.branches += not _is_catch_all(node)
        return [unit]


def _respelled(field: str, value: Any) -> Any:
    if field == "body":
        return _without_docstring(value)
    if field == "values":
        return _with_text_joined(value)
    # Some 3.12 and 3.13 releases leave a format bare.
    return ast.JoinedStr([value]) if isinstance(value, ast.Constant) else value


def _with_text_joined(pieces: list[ast.expr]) -> list[ast.expr]:
    """Where an f-string's text is split, and whether empty text is kept, varies with the Python."""
    joined: list[ast.expr] = []
    for is_text, run in groupby(pieces, lambda piece: isinstance(piece, ast.Constant)):
        if not is_text:
            joined += run
        elif text := "".join(vars(piece)["value"] for piece in run):
            joined.append(ast.Constant(text))
    return joined


def _is_catch_all(case: ast.match_case) -> bool:
    return case.guard is None and isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None


def _constant(value: object) -> str:
    # `repr` refuses an integer of more than 4,300 digits, and escapes by the Python's own Unicode tables.
    return f"Constant {value:#x}" if type(value) is int else f"Constant {value!a}"
