"""libcst's `[T: int = bool, *Ts, **P]` as `ast` nodes."""

import ast

import libcst as cst

from reviewer.languages.python.newer_syntax.expressions import optional, starred
from reviewer.languages.python.newer_syntax.nodes import newest
from reviewer.languages.python.newer_syntax.source import Source, identifier


def type_parameters(node: cst.TypeParameters | None, source: Source) -> list[ast.AST]:
    if node is None:
        return []
    if not node.params:
        raise source.invalid(node, "Type parameter list cannot be empty")
    source.respell(source.start(node.lbracket), source.end(node.rbracket), "")
    return [_type_parameter(param, source) for param in node.params]


def _type_parameter(node: cst.TypeParam, source: Source) -> ast.AST:
    param = node.param
    if node.star and not isinstance(param, cst.TypeVarTuple):
        raise source.invalid(node)
    fields: dict[str, object] = {"name": identifier(param.name)}
    if isinstance(param, cst.TypeVar):
        fields["bound"] = optional(param.bound, source)
    if node.star and node.default:
        fields["default_value"] = starred(node.default, node.default, source)
    else:
        fields["default_value"] = optional(node.default, source)
    converted: ast.AST = newest(type(param).__name__, **fields)
    return source.place(converted, param, node.default)
