"""libcst expressions as `ast` expressions."""

import ast
from collections.abc import Sequence
from typing import cast

import libcst as cst

from reviewer.languages.python.newer_syntax import operators
from reviewer.languages.python.newer_syntax.source import Source, identifier
from reviewer.languages.python.newer_syntax.strings import StringReader, literal

LOAD, STORE, DELETE = ast.Load(), ast.Store(), ast.Del()
SINGLETONS = {"True": True, "False": False, "None": None}


def expression(node: cst.BaseExpression, source: Source, context: ast.expr_context = LOAD) -> ast.expr:
    converted = _unplaced(node, source, context)
    if isinstance(node, cst.Tuple | cst.GeneratorExp) and node.lpar:
        return source.place(converted, node.lpar[-1], node.rpar[0])
    return source.place(converted, node)


def optional(
    node: cst.BaseExpression | None, source: Source, context: ast.expr_context = LOAD
) -> ast.expr | None:
    return None if node is None else expression(node, source, context)


def starred(node: cst.BaseExpression, owner: cst.CSTNode, source: Source) -> ast.expr:
    return source.place(ast.Starred(expression(node, source), LOAD), owner)


def call_arguments(nodes: Sequence[cst.Arg], source: Source) -> tuple[list[ast.expr], list[ast.keyword]]:
    positional, keywords = [], []
    for node in nodes:
        if node.keyword or node.star == "**":
            name = identifier(node.keyword) if node.keyword else None
            keywords.append(source.place(ast.keyword(name, expression(node.value, source)), node))
        else:
            positional.append(
                starred(node.value, node, source) if node.star else expression(node.value, source)
            )
    return positional, keywords


def parameters(node: cst.Parameters, source: Source) -> ast.arguments:
    def parameter(param: cst.Param) -> ast.arg:
        annotation = param.annotation.annotation if param.annotation else None
        converted = ast.arg(identifier(param.name), optional(annotation, source))
        return source.place(converted, param.name, annotation)

    return ast.arguments(
        posonlyargs=[parameter(param) for param in node.posonly_params],
        args=[parameter(param) for param in node.params],
        vararg=parameter(node.star_arg) if isinstance(node.star_arg, cst.Param) else None,
        kwonlyargs=[parameter(param) for param in node.kwonly_params],
        kw_defaults=[optional(param.default, source) for param in node.kwonly_params],
        kwarg=parameter(node.star_kwarg) if node.star_kwarg else None,
        defaults=[
            expression(param.default, source)
            for param in (*node.posonly_params, *node.params)
            if param.default
        ],
    )


def _unplaced(node: cst.BaseExpression, source: Source, context: ast.expr_context) -> ast.expr:
    def load(child: cst.BaseExpression) -> ast.expr:
        return expression(child, source)

    match node:
        case cst.Name():
            if node.value in SINGLETONS:
                return ast.Constant(SINGLETONS[node.value])
            return ast.Name(identifier(node), context)
        case cst.Attribute():
            return ast.Attribute(load(node.value), identifier(node.attr), context)
        case cst.Call():
            return ast.Call(load(node.func), *call_arguments(node.args, source))
        case cst.SimpleString() | cst.ConcatenatedString() | cst.FormattedString() | cst.TemplatedString():
            return StringReader(source, load).read(node)
        case cst.Integer() | cst.Float() | cst.Imaginary():
            return ast.Constant(literal(node.value, node, source))
        case cst.Ellipsis():
            return ast.Constant(...)
        case cst.Subscript():
            return ast.Subscript(load(node.value), _subscript(node.slice, source), context)
        case cst.Tuple():
            return ast.Tuple(_elements(node.elements, source, context), context)
        case cst.List():
            return ast.List(_elements(node.elements, source, context), context)
        case cst.Set():
            return ast.Set(_elements(node.elements, source, LOAD))
        case cst.Dict():
            keys = [load(item.key) if isinstance(item, cst.DictElement) else None for item in node.elements]
            return ast.Dict(keys, [load(item.value) for item in node.elements])
        case cst.StarredElement():
            return ast.Starred(expression(node.value, source, context), context)
        case cst.BinaryOperation():
            return ast.BinOp(load(node.left), operators.BINARY[type(node.operator)], load(node.right))
        case cst.UnaryOperation():
            return ast.UnaryOp(operators.UNARY[type(node.operator)], load(node.expression))
        case cst.BooleanOperation():
            return ast.BoolOp(
                operators.BOOLEAN[type(node.operator)], [load(item) for item in _operands(node)]
            )
        case cst.Comparison():
            tests = [operators.COMPARISON[type(item.operator)] for item in node.comparisons]
            return ast.Compare(load(node.left), tests, [load(item.comparator) for item in node.comparisons])
        case cst.IfExp():
            return ast.IfExp(load(node.test), load(node.body), load(node.orelse))
        case cst.Lambda():
            return ast.Lambda(parameters(node.params, source), load(node.body))
        case cst.NamedExpr():
            return ast.NamedExpr(cast(ast.Name, expression(node.target, source, STORE)), load(node.value))
        case cst.Await():
            return ast.Await(load(node.expression))
        case cst.Yield():
            if isinstance(node.value, cst.From):
                return ast.YieldFrom(load(node.value.item))
            return ast.Yield(optional(node.value, source))
        case cst.ListComp():
            return ast.ListComp(_comprehended(node.elt, source), _generators(node.for_in, source))
        case cst.SetComp():
            return ast.SetComp(_comprehended(node.elt, source), _generators(node.for_in, source))
        case cst.GeneratorExp():
            return ast.GeneratorExp(_comprehended(node.elt, source), _generators(node.for_in, source))
        case cst.DictComp():
            return ast.DictComp(load(node.key), load(node.value), _generators(node.for_in, source))
        case cst.StarredDictComp():
            stars = source.end(node.lbrace.whitespace_after)
            source.respell(stars, stars + len("**"), "_:")
            # Python 3.15 keeps the unpacked mapping in `key`, and leaves `value` empty.
            return ast.DictComp(load(node.value), cast(ast.expr, None), _generators(node.for_in, source))
    raise source.invalid(node)


def _elements(nodes: Sequence[cst.BaseElement], source: Source, context: ast.expr_context) -> list[ast.expr]:
    return [
        expression(node if isinstance(node, cst.StarredElement) else node.value, source, context)
        for node in nodes
    ]


def _operands(node: cst.BooleanOperation) -> list[cst.BaseExpression]:
    """libcst nests `a or b or c` to the left; `ast` keeps it flat unless brackets say otherwise."""
    operands, left = [node.right], node.left
    while (
        isinstance(left, cst.BooleanOperation)
        and type(left.operator) is type(node.operator)
        and not left.lpar
    ):
        operands.append(left.right)
        left = left.left
    return [left, *reversed(operands)]


def _subscript(nodes: Sequence[cst.SubscriptElement], source: Source) -> ast.expr:
    items = [_subscript_item(node.slice, source) for node in nodes]
    if len(items) > 1 or isinstance(nodes[0].comma, cst.Comma) or isinstance(items[0], ast.Starred):
        return source.place(ast.Tuple(items, LOAD), nodes[0], nodes[-1])
    return items[0]


def _subscript_item(node: cst.BaseSlice, source: Source) -> ast.expr:
    if isinstance(node, cst.Slice):
        bounds = [optional(bound, source) for bound in (node.lower, node.upper, node.step)]
        return source.place(ast.Slice(bounds[0], bounds[1], bounds[2]), node)
    index = cst.ensure_type(node, cst.Index)
    return starred(index.value, index, source) if index.star else expression(index.value, source)


def _comprehended(node: cst.BaseExpression, source: Source) -> ast.expr:
    if isinstance(node, cst.StarredElement):
        source.respell(source.start(node), source.start(node) + len("*"), "")
    return expression(node, source)


def _generators(node: cst.CompFor | None, source: Source) -> list[ast.comprehension]:
    generators = []
    while node:
        target, iterable = expression(node.target, source, STORE), expression(node.iter, source)
        filters = [expression(condition.test, source) for condition in node.ifs]
        generators.append(ast.comprehension(target, iterable, filters, int(node.asynchronous is not None)))
        node = node.inner_for_in
    return generators
