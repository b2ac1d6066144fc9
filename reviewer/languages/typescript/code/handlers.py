"""`catch` clauses and `.catch(…)` callbacks, as records."""

import re
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from reviewer.languages.trees import ancestors, line_of, lines_of, nodes_in, parts, text_of, tokens_at
from reviewer.languages.typescript.nodes import (
    FUNCTIONS,
    LOOPS,
    arguments,
    key_of,
    last_name,
    owner_of,
    shown,
    statements,
)
from reviewer.model.code_records import Attempt, Handler, Response
from reviewer.model.outline import MODULE

_CATCH = re.compile(rb"\bcatch\b")
# The language cannot catch one kind of error, so a `catch` around these alone is as narrow as can be.
_PROBE = re.compile(
    r"\b(JSON\.\w+|new (URL|RegExp|Intl\.\w+)|decodeURI\w*|atob|require|import|(l?stat|access)(Sync)?)\("
    r"|\.json\(\)|(local|session)Storage"
)
_CALLS = ("call_expression", "new_expression")
_VARIABLES = ("identifier", "member_expression", "this")
_RESULT_KEEPERS = ("return_statement", "variable_declarator", "assignment_expression")
# These hand on the value of what stands in them.
_WRAPPERS = ("await_expression", "parenthesized_expression", "as_expression", "unary_expression")


def read_handlers(root: Node) -> Iterator[Handler]:
    for token in tokens_at(root, _CATCH):
        attempt, handler = _attempt_and_handler(token)
        if attempt is None or handler is None:
            continue
        around = list(ancestors(handler))
        ending = _ending_among(around)
        is_in_finally = any(outer.type == "finally_clause" for outer in around)
        yield Handler(
            owner=owner_of(token) or MODULE,
            line=line_of(token),
            end_line=lines_of(handler)[-1],
            label="`catch`",
            attempt=_attempt(attempt),
            response=_response(handler),
            is_unwinding=is_in_finally or (ending is not None and ending.type == "throw_statement"),
            outer_last_call=last_name(ending),
            is_fire_and_forget=handler.type in FUNCTIONS and not statements(handler),
        )


def _attempt_and_handler(token: Node) -> tuple[Node | None, Node | None]:
    holder = token.parent
    if holder is None or holder.parent is None:
        return None, None
    outer = holder.parent
    if token.type == "catch" and holder.type == "catch_clause":
        return outer.child_by_field_name("body"), holder
    if token.type == "property_identifier" and outer.type == "call_expression":
        callbacks = arguments(outer)
        if callbacks and callbacks[0].type in FUNCTIONS:
            return holder.child_by_field_name("object"), callbacks[0]
    return None, None


def _ending_among(around: list[Node]) -> Node | None:
    """Return the last statement of the outermost `catch` clause."""
    for outer in reversed(around):
        if outer.type == "catch_clause" and statements(outer):
            return statements(outer)[-1]
    return None


def _attempt(attempt: Node) -> Attempt:
    calls = [node for node in nodes_in(attempt) if node.type in _CALLS]
    names = tuple(last_name(call) for call in calls if call.type == "call_expression")
    statement_count = len(parts(attempt)) if attempt.type == "statement_block" else 1
    main_calls = [call for call in calls if _user_of(call) in ("expression_statement", *_RESULT_KEEPERS)]
    has_loop = any(node.type in LOOPS for node in nodes_in(attempt))
    is_short = statement_count <= 2 and len(names) <= 2 and not has_loop
    return Attempt(
        line=line_of(attempt),
        key=(key_of(attempt),),
        gist=shown(calls[0] if calls else attempt),
        statement_count=statement_count,
        calls=names,
        main_calls=tuple(map(_name_of, main_calls)),
        actions=_actions(calls),
        has_loop=has_loop,
        probing=_probing(text_of(attempt), is_short=is_short),
    )


def _probing(text: str, is_short: bool) -> Literal["none", "some", "all"]:
    if _PROBE.search(text):
        return "all" if is_short else "some"
    return "some" if "?.(" in text else "none"


def _name_of(call: Node) -> str:
    return last_name(call.child_by_field_name("constructor") or call)


def _user_of(call: Node) -> str:
    """Return the type of the node that takes a call's result, looking past a `.catch(…)` on it."""
    for outer in ancestors(call):
        is_catch = outer.type in ("member_expression", "call_expression") and last_name(outer) == "catch"
        if outer.type not in _WRAPPERS and not is_catch:
            return outer.type
    return ""


def _actions(calls: list[Node]) -> tuple[str, ...]:
    return tuple(_name_of(call) for call in calls if _user_of(call) == "expression_statement")


def _response(handler: Node) -> Response:
    steps = statements(handler)
    if not steps:
        return Response()
    nodes = [node for node in nodes_in(handler.children[-1]) if node.type != "comment"]
    calls = [node for node in nodes if node.type in _CALLS]
    error_names = _error_names(handler)
    error_uses = [node for node in nodes if "identifier" in node.type and node.text in error_names]
    last = steps[-1]
    returned = _returned_by(handler)
    return Response(
        key=(key_of(*steps),),
        raises=any(node.type == "throw_statement" for node in nodes),
        calls=tuple(_name_of(call) for call in calls if not _calls_around(call, handler)),
        # An arrow function's bare call is more often an action than a value.
        actions=(_name_of(last),) if last.type == "call_expression" else _actions(calls),
        error_uses=tuple(_calls_around(use, handler) for use in error_uses),
        assigns=any(node.type == "assignment_expression" for node in nodes),
        returns_value=returned is not None,
        returns_variable=returned is not None and returned.type in _VARIABLES,
        returned_call=_name_of(returned) if returned and returned.type in _CALLS else "",
        fallback="" if last_name(last) else shown(last),
    )


def _error_names(handler: Node) -> set[bytes | None]:
    bound = handler.child_by_field_name("parameter") or handler.child_by_field_name("parameters")
    if bound is None:
        return set()
    return {node.text for node in nodes_in(bound) if "identifier" in node.type}


def _returned_by(handler: Node) -> Node | None:
    body = handler.children[-1]
    if body.type != "statement_block":
        return body
    last = parts(body)[-1]
    if last.type == "return_statement" and parts(last):
        return parts(last)[0]
    return None


def _calls_around(node: Node, handler: Node) -> tuple[str, ...]:
    names = []
    for outer in ancestors(node):
        if outer == handler:
            break
        if outer.type in _CALLS:
            names.append(_name_of(outer))
    return tuple(names)
