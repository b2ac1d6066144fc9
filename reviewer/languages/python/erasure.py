"""A Python file with its types taken out."""

import ast
from collections.abc import Iterator, Sequence

from reviewer.languages.python.edits import Function, side_of
from reviewer.languages.python.tables import thin_out
from reviewer.reading.version import Version

_TYPING_MODULES = ("typing", "typing_extensions", "collections.abc", "__future__")
# Any other decorator may read the annotations, as those of FastAPI and Typer do.
_BLIND_DECORATORS = ("property", "setter", "staticmethod", "classmethod", "abstractmethod", "override")


def without_types(version: Version) -> Iterator[str]:
    side = version.once(side_of)
    if not side.tree.body:
        # A file that was measured in pieces may be too much for the parser as a whole.
        yield side.text
    # The tree lacks these items.
    for cut in thin_out(side.text).slices:
        yield cut.literal
    pending: list[object] = [side.tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.AST):
            node = _without_casts(node)
            yield type(node).__name__
            pending += reversed(_fields_that_run(node))
        elif isinstance(node, list):
            yield f"{len(node)} items"
            pending += reversed(node)
        else:
            # `repr` refuses a very long integer.
            yield hex(node) if type(node) is int else repr(node)


def _fields_that_run(node: ast.AST) -> list[object]:
    fields = dict(ast.iter_fields(node))
    for name in ("body", "orelse", "finalbody"):
        if isinstance(fields.get(name), list):
            fields[name] = list(_statements_that_run(fields[name]))
    if isinstance(node, ast.ClassDef) and (node.bases or node.decorator_list):
        # In a dataclass or a model, an annotation makes a field and validates it.
        fields["body"] += [statement for statement in node.body if isinstance(statement, ast.AnnAssign)]
    if isinstance(node, Function) and all(map(_is_blind, node.decorator_list)):
        fields["returns"] = None
        fields["args"] = [_without_annotations(value) for _, value in ast.iter_fields(node.args)]
    return list(fields.values())


def _statements_that_run(block: Sequence[ast.stmt]) -> Iterator[ast.AST]:
    for statement in block:
        match statement:
            case ast.AnnAssign(value=None) | ast.Expr(value=ast.Constant()):
                pass
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                yield ast.Assign([target], value, type_comment=None)
            case ast.If(test=test) if _last_name(test) == "TYPE_CHECKING":
                yield from _statements_that_run(statement.orelse)
            case ast.Import(names=names) if all(alias.name in _TYPING_MODULES for alias in names):
                pass
            case ast.ImportFrom(module=module) if module in _TYPING_MODULES:
                pass
            case _:
                yield statement


def _without_annotations(parameters: object) -> object:
    if isinstance(parameters, list):
        return list(map(_without_annotations, parameters))
    return ast.arg(parameters.arg) if isinstance(parameters, ast.arg) else parameters


def _without_casts(node: ast.AST) -> ast.AST:
    match node:
        case ast.Call(func=ast.Name("cast") | ast.Attribute(ast.Name("typing"), "cast"), args=[_, value]):
            return _without_casts(value)
    return node


def _is_blind(decorator: ast.expr) -> bool:
    return _last_name(decorator) in _BLIND_DECORATORS


def _last_name(node: ast.expr) -> str | None:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return None
