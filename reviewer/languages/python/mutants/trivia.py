"""Code that a maintainer would not ask a test for: messages, tidying, tuning and defensive checks."""

import ast
import re

from reviewer.languages.python.nodes import blocks_of, dotted, last_name, nodes_in

_MESSAGE = re.compile(
    r"(.*\.)?_*(?i:log|logger|logging|console|warnings|metrics|progress|bar)\.\w+"
    r"|(.*\.)?_*(print\w*|s?echo|warn\w*|debug|log(_\w+)?|deprecat\w+)"
    r"|sys\.std(out|err)\.\w+"
)
_TIDYING = re.compile(
    r"_*(a?close|clean_?up|flush|cancel|sleep|join|shutdown|stop|release|dispose|clear|discard|wait"
    r"|[lr]?strip|list|tuple|str|copy|deepcopy|cast|__init__|__a?exit__)"
)
_SPEED = re.compile(r"cache|memo(?!ry)", re.IGNORECASE)
_TUNING_KEYWORD = re.compile(
    r"errors|encoding|separators|indent|sort_keys|ensure_ascii|newline|end|sep|file|err|flush|fg|bold|style"
    r"|help|description|title|stacklevel|exc_info|strict|exist_ok|parents|daemon|name|\w*timeout\w*"
    r"|\w*(chunk|batch|buffer)_?size|maxsplit"
)
_DEFENSIVE_CALLS = ("isinstance", "issubclass", "hasattr", "callable")
_FUNCTIONS_FOR_PEOPLE = ("__repr__", "__del__", "__rich_repr__")


def is_trivial_function(name: str) -> bool:
    return name in _FUNCTIONS_FOR_PEOPLE or _MESSAGE.fullmatch(name) is not None


def is_trivial(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise | ast.Assert):
        return True
    if isinstance(statement, ast.If):
        only_tells = all(_is_message(inner) for block in blocks_of(statement) for inner in block)
        return only_tells or _is_for_speed(statement.test)
    if blocks_of(statement):
        return False
    return _is_message(statement) or _is_for_speed(statement)


def is_tidying(value: ast.expr | None) -> bool:
    """Whether to drop a call or an assignment of this value would leave results as they are, as a rule."""
    if isinstance(value, ast.Await):
        value = value.value
    if isinstance(value, ast.Call):
        return _TIDYING.fullmatch(last_name(value.func)) is not None
    return value is None or is_empty(value)


def is_empty(value: ast.expr) -> bool:
    if isinstance(value, ast.Constant):
        return not value.value
    if isinstance(value, ast.List | ast.Tuple):
        return not value.elts
    return isinstance(value, ast.Dict) and not value.keys


def is_trivial_keyword(keyword: ast.keyword) -> bool:
    return keyword.arg is None or is_empty(keyword.value) or bool(_TUNING_KEYWORD.fullmatch(keyword.arg))


def is_defensive(operand: ast.expr, others: list[ast.expr]) -> bool:
    """Whether an operand is a fallback, or only makes it safe to evaluate the others."""
    if isinstance(operand, ast.UnaryOp) and isinstance(operand.op, ast.Not):
        operand = operand.operand
    if isinstance(operand, ast.Constant) or is_empty(operand):
        return True
    if isinstance(operand, ast.Call) and last_name(operand) in _DEFENSIVE_CALLS:
        return True
    subject = operand
    if isinstance(operand, ast.Compare):
        right = operand.comparators[0]
        if isinstance(operand.ops[0], ast.In | ast.NotIn):
            # A key's presence.
            return isinstance(operand.left, ast.Constant) or _is_used(right, others)
        is_size = last_name(operand.left) == "len"
        if is_size or is_empty(right):
            subject = operand.left.args[0] if is_size and isinstance(operand.left, ast.Call) else operand.left
    return _is_used(subject, others)


def _is_used(subject: ast.expr, others: list[ast.expr]) -> bool:
    text = ast.unparse(subject.target if isinstance(subject, ast.NamedExpr) else subject)
    return any(re.search(rf"(?<![\w.]){re.escape(text)}(?!\w)", ast.unparse(other)) for other in others)


def _is_message(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    call = statement.value.value if isinstance(statement.value, ast.Await) else statement.value
    return isinstance(call, ast.Call) and _MESSAGE.fullmatch(dotted(call)) is not None


def _is_for_speed(node: ast.AST) -> bool:
    return any(_SPEED.search(last_name(inner)) for inner in nodes_in(node))
