"""libcst blocks, and the statements that hold them, as `ast` statements."""

import ast
from collections.abc import Sequence
from typing import cast

import libcst as cst

from reviewer.languages.python.newer_syntax.expressions import (
    STORE,
    call_arguments,
    expression,
    optional,
    parameters,
)
from reviewer.languages.python.newer_syntax.nodes import newest
from reviewer.languages.python.newer_syntax.patterns import pattern
from reviewer.languages.python.newer_syntax.simple_statements import simple_statement
from reviewer.languages.python.newer_syntax.source import Source, identifier
from reviewer.languages.python.newer_syntax.type_parameters import type_parameters


def statements(nodes: Sequence[cst.CSTNode], source: Source) -> list[ast.stmt]:
    converted = []
    for node in nodes:
        if isinstance(node, cst.SimpleStatementLine):
            converted += statements(node.body, source)
        elif isinstance(node, cst.BaseSmallStatement):
            converted.append(simple_statement(node, source))
        else:
            converted.append(source.place(_compound(node, source), node))
    return converted


def _compound(node: cst.CSTNode, source: Source) -> ast.stmt:
    def body(
        owner: cst.BaseCompoundStatement | cst.MatchCase | cst.Else | cst.Finally | None,
    ) -> list[ast.stmt]:
        return statements(owner.body.body, source) if owner else []

    match node:
        case cst.FunctionDef() | cst.ClassDef():
            return _definition(node, body(node), source)
        case cst.If():
            orelse = (
                statements([node.orelse], source) if isinstance(node.orelse, cst.If) else body(node.orelse)
            )
            return ast.If(expression(node.test, source), body(node), orelse)
        case cst.While():
            return ast.While(expression(node.test, source), body(node), body(node.orelse))
        case cst.For():
            target, iterable = expression(node.target, source, STORE), expression(node.iter, source)
            return (ast.AsyncFor if node.asynchronous else ast.For)(
                target, iterable, body(node), body(node.orelse)
            )
        case cst.With():
            items = [
                ast.withitem(
                    expression(item.item, source),
                    optional(item.asname.name if item.asname else None, source, STORE),
                )
                for item in node.items
            ]
            return (ast.AsyncWith if node.asynchronous else ast.With)(items, body(node))
        case cst.Try() | cst.TryStar():
            handlers = [_handler(handler, source) for handler in node.handlers]
            kind = ast.Try if isinstance(node, cst.Try) else ast.TryStar
            return kind(body(node), handlers, body(node.orelse), body(node.finalbody))
        case cst.Match():
            cases = [
                ast.match_case(pattern(case.pattern, source), optional(case.guard, source), body(case))
                for case in node.cases
            ]
            return ast.Match(expression(node.subject, source), cases)
    raise source.invalid(node)


def _definition(node: cst.FunctionDef | cst.ClassDef, body: list[ast.stmt], source: Source) -> ast.stmt:
    shared = {
        "name": identifier(node.name),
        "body": body,
        "decorator_list": [expression(item.decorator, source) for item in node.decorators],
        "type_params": type_parameters(node.type_parameters, source),
    }
    if isinstance(node, cst.ClassDef):
        bases, keywords = call_arguments([*node.bases, *node.keywords], source)
        definition = newest("ClassDef", bases=bases, keywords=keywords, **shared)
    else:
        definition = newest(
            "AsyncFunctionDef" if node.asynchronous else "FunctionDef",
            args=parameters(node.params, source),
            returns=optional(node.returns.annotation if node.returns else None, source),
            type_comment=None,
            **shared,
        )
    return cast(ast.stmt, definition)


def _handler(node: cst.ExceptHandler | cst.ExceptStarHandler, source: Source) -> ast.ExceptHandler:
    if isinstance(node.type, cst.Tuple) and not node.type.lpar and node.name is None:
        source.respell(source.start(node.type), source.start(node.type), "(")
        source.respell(source.end(node.type), source.end(node.type), ")")
    name = identifier(node.name.name) if node.name else None
    return source.place(
        ast.ExceptHandler(optional(node.type, source), name, statements(node.body.body, source)), node
    )
