"""libcst `case` patterns as `ast` patterns."""

import ast

import libcst as cst

from reviewer.languages.python.newer_syntax.expressions import SINGLETONS, expression
from reviewer.languages.python.newer_syntax.source import Source, identifier


def pattern(node: cst.CSTNode, source: Source) -> ast.pattern:
    if isinstance(node, cst.MatchSequenceElement):
        node = node.value
    return source.place(_unplaced(node, source), node)


def _unplaced(node: cst.CSTNode, source: Source) -> ast.pattern:
    match node:
        case cst.MatchValue():
            return ast.MatchValue(_value(node.value, source))
        case cst.MatchSingleton():
            return ast.MatchSingleton(SINGLETONS[node.value.value])
        case cst.MatchList() | cst.MatchTuple():
            return ast.MatchSequence([pattern(item, source) for item in node.patterns])
        case cst.MatchStar():
            return ast.MatchStar(_capture(node.name))
        case cst.MatchMapping():
            return ast.MatchMapping(
                [_value(item.key, source) for item in node.elements],
                [pattern(item.pattern, source) for item in node.elements],
                _capture(node.rest),
            )
        case cst.MatchClass():
            return ast.MatchClass(
                expression(node.cls, source),
                [pattern(item, source) for item in node.patterns],
                [identifier(item.key) for item in node.kwds],
                [pattern(item.pattern, source) for item in node.kwds],
            )
        case cst.MatchAs():
            return ast.MatchAs(pattern(node.pattern, source) if node.pattern else None, _capture(node.name))
        case cst.MatchOr():
            return ast.MatchOr([pattern(item.pattern, source) for item in node.patterns])
    raise source.invalid(node)


def _value(node: cst.BaseExpression, source: Source) -> ast.expr:
    start = source.start(node)
    if source.text.startswith("+", start):  # 3.15 allows `case +1`
        source.respell(start, start + len("+"), "-")
    return expression(node, source)


def _capture(name: cst.Name | None) -> str | None:
    return None if name is None or name.value == "_" else identifier(name)
