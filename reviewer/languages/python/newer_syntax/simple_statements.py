"""libcst statements that hold no block, as `ast` statements."""

from __future__ import annotations

import ast
from typing import cast

import libcst as cst

from reviewer.languages.python.newer_syntax import operators
from reviewer.languages.python.newer_syntax.expressions import DELETE, STORE, expression, optional
from reviewer.languages.python.newer_syntax.nodes import newest
from reviewer.languages.python.newer_syntax.source import Source, identifier
from reviewer.languages.python.newer_syntax.type_parameters import type_parameters


def simple_statement(node: cst.BaseSmallStatement, source: Source) -> ast.stmt:
    return source.place(_unplaced(node, source), node)


def _unplaced(node: cst.BaseSmallStatement, source: Source) -> ast.stmt:
    match node:
        case cst.Expr():
            return ast.Expr(expression(node.value, source))
        case cst.Assign():
            targets = [expression(item.target, source, STORE) for item in node.targets]
            return ast.Assign(targets, expression(node.value, source))
        case cst.AugAssign():
            return ast.AugAssign(
                _single_target(node.target, source),
                operators.AUGMENTED[type(node.operator)],
                expression(node.value, source),
            )
        case cst.AnnAssign():
            return ast.AnnAssign(
                _single_target(node.target, source),
                expression(node.annotation.annotation, source),
                optional(node.value, source),
                simple=int(isinstance(node.target, cst.Name) and not source.lost_its_brackets(node.target)),
            )
        case cst.Return():
            return ast.Return(optional(node.value, source))
        case cst.Raise():
            cause = node.cause.item if node.cause else None
            return ast.Raise(optional(node.exc, source), optional(cause, source))
        case cst.Assert():
            return ast.Assert(expression(node.test, source), optional(node.msg, source))
        case cst.Del():
            target = expression(node.target, source, DELETE)
            return ast.Delete(
                target.elts if isinstance(target, ast.Tuple) and not node.target.lpar else [target]
            )
        case cst.Global():
            return ast.Global([identifier(item.name) for item in node.names])
        case cst.Nonlocal():
            return ast.Nonlocal([identifier(item.name) for item in node.names])
        case cst.Pass():
            return ast.Pass()
        case cst.Break():
            return ast.Break()
        case cst.Continue():
            return ast.Continue()
        case cst.Import() | cst.ImportFrom() | cst.LazyImport() | cst.LazyImportFrom():
            return _import(node, source)
        case cst.TypeAlias():
            return _type_alias(node, source)
    raise source.invalid(node)


def _single_target(node: cst.BaseExpression, source: Source) -> ast.Name | ast.Attribute | ast.Subscript:
    target = expression(node, source, STORE)
    if not isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
        raise source.invalid(node, "illegal target for assignment")
    return target


def _type_alias(node: cst.TypeAlias, source: Source) -> ast.stmt:
    source.respell(source.start(node), source.start(node) + len("type"), "pass;")
    alias: ast.stmt = newest(
        "TypeAlias",
        name=expression(node.name, source, STORE),
        type_params=type_parameters(node.type_parameters, source),
        value=expression(node.value, source),
    )
    return alias


def _import(
    node: cst.Import | cst.ImportFrom | cst.LazyImport | cst.LazyImportFrom, source: Source
) -> ast.stmt:
    is_lazy = int(isinstance(node, cst.LazyImport | cst.LazyImportFrom))
    if is_lazy:
        source.respell(source.start(node), source.start(node) + len("lazy"), "pass;")
    if isinstance(node.names, cst.ImportStar):
        names = [source.place(ast.alias("*"), node.names)]
    else:
        names = [_alias(item, source) for item in node.names]

    if isinstance(node, cst.Import | cst.LazyImport):
        return cast(ast.stmt, newest("Import", names=names, is_lazy=is_lazy))
    module, level = _dotted(node.module) if node.module else None, len(node.relative)
    return cast(ast.stmt, newest("ImportFrom", module=module, names=names, level=level, is_lazy=is_lazy))


def _alias(node: cst.ImportAlias, source: Source) -> ast.alias:
    asname = identifier(node.asname.name) if node.asname else None
    return source.place(ast.alias(_dotted(node.name), asname), node)


def _dotted(node: cst.BaseExpression) -> str:
    if isinstance(node, cst.Attribute):
        return f"{_dotted(node.value)}.{identifier(node.attr)}"
    return identifier(node)
