"""Each `if err != nil`, as a record."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.syntax import field
from reviewer.languages.go.units import key_of
from reviewer.languages.trees import ancestors, line_of, lines_of, nodes_in, parts, text_of
from reviewer.model.code_records import Attempt, Handler, Response

# Their error is the answer to a question.
_PROBE = re.compile(
    r"os\.(L?[sS]tat|Getwd|User\w+Dir|Hostname|Executable|Readlink)|exec\.LookPath|strconv\.\w+"
    r"|(time|url|mail|netip)\.Parse\w*|regexp\.\w+|(json|yaml)\.(Unm|M)arshal\w*|filepath\.\w+"
)
# They write to a buffer, a terminal, the clipboard or a connection, where a failure has nowhere to be told.
_TO_A_STREAM = re.compile(
    r"(fmt\.F?[pP]rint|clipboard\.Write)\w*|io\.(WriteString|Copy)|.*\.(Write(String|Byte|Rune|To)?|Encode|Set\w*Deadline)"
)
_FORMATTING = re.compile(r"(?i)(print|error|warn|warning|fatal|panic|debug|info|trace|log)(f|ln|w|context)")
_CLEAN_UP = re.compile(r"(?i)close|remove(all)?|stop|kill|cancel|rollback|shutdown|cleanup")
_MAKES_ERROR = ("fmt.Errorf", "errors.")


def read_handlers(declarations: Sequence[Node]) -> Iterator[Handler]:
    for declaration in declarations:
        for node in nodes_in(declaration):
            if node.type == "if_statement":
                yield from _checked(node)


def _checked_error(fork: Node) -> str:
    """Return `err` for `if err != nil`."""
    condition = field(fork, "condition")
    left = field(condition, "left")
    right = field(condition, "right")
    if left is None or right is None or right.type != "nil" or text_of(field(condition, "operator")) != "!=":
        return ""
    return text_of(left) if syntax.is_error_name(left) else ""


def only_passes_error_on(statement: Node) -> bool:
    error = _checked_error(statement) if statement.type == "if_statement" else ""
    if not error or field(statement, "alternative"):
        return False
    steps = syntax.statements(field(statement, "consequence"))
    return len(steps) == 1 and steps[0].type == "return_statement" and error in syntax.variables_in(steps[0])


def assigned_call(statement: Node | None) -> Node | None:
    """Return `f()` for `a, b := f()`."""
    if statement is None or statement.type not in syntax.ASSIGNMENTS:
        return None
    values = parts(field(statement, "right"))
    return values[0] if len(values) == 1 and values[0].type == "call_expression" else None


def targets_of(assignment: Node) -> list[Node]:
    return parts(field(assignment, "left"))


def _checked(fork: Node) -> Iterator[Handler]:
    error = _checked_error(fork)
    block = field(fork, "consequence")
    if not error or block is None:
        return
    assignment = field(fork, "initializer") or _statement_before(fork)
    call = assigned_call(assignment)
    if assignment is None or call is None or text_of(targets_of(assignment)[-1]) != error:
        return
    steps = syntax.statements(block)
    leaves = bool(steps) and steps[-1].type in ("return_statement", "continue_statement", "break_statement")
    if not leaves and _is_read_later(error, fork):
        return
    attempt = _attempt(assignment, call, has_loop=_breaks_off_loop(fork, steps))
    owner = syntax.owner_of(fork)
    is_in_background = any(outer.type == "go_statement" for outer in ancestors(fork))
    # A `Close` or a `Cancel` that returns nothing does what it can.
    is_best_effort = is_clean_up(owner.rpartition(".")[2]) and not field(_function_around(fork), "result")
    yield Handler(
        owner=owner,
        line=line_of(fork),
        end_line=lines_of(block)[-1],
        label=f"`if {error} != nil`",
        attempt=attempt,
        response=_response(block, error),
        is_unwinding=is_unwinding(fork),
        is_fire_and_forget=is_in_background or is_best_effort,
    )


def _statement_before(statement: Node) -> Node | None:
    before = statement.prev_named_sibling
    while before and before.type == "comment":
        before = before.prev_named_sibling
    return before


def _is_read_later(error: str, fork: Node) -> bool:
    """Whether the next mention of the error, after its `if`, reads it."""
    initializer = field(fork, "initializer")
    if initializer and initializer.type == "short_var_declaration":
        return False
    for node in nodes_in(_function_around(fork) or fork):
        if node.start_byte >= fork.end_byte and node.type == "identifier" and text_of(node) == error:
            statement = node.parent and node.parent.parent
            return statement is None or node not in targets_of(statement)
    return _names_its_error(_function_around(fork), error)


def _function_around(node: Node) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type in syntax.FUNCTIONS), None)


def _names_its_error(function: Node | None, error: str) -> bool:
    return error in syntax.variables_in(field(function, "result"))


def returns_error(function: Node | None) -> bool:
    return re.search(r"[eE]rror,?\s*\)?$", text_of(field(function, "result"))) is not None


def _breaks_off_loop(fork: Node, steps: Sequence[Node]) -> bool:
    """Whether a failure ends a loop over items."""
    if not steps or steps[-1].type != "break_statement":
        return False
    for outer in ancestors(fork):
        if outer.type == "for_statement" or outer.type.endswith("_case"):
            return parts(outer)[0].type == "range_clause"
    return False


def is_clean_up(name: str) -> bool:
    return _CLEAN_UP.fullmatch(name) is not None


def is_unwinding(node: Node) -> bool:
    """Whether code is deferred, or runs while another error is dealt with."""
    if _ends_in_failure(node):
        return True
    for outer in ancestors(node):
        if outer.type == "defer_statement":
            return True
        fork = outer.parent
        if fork and outer == field(fork, "consequence") and _checked_error(fork):
            return True
    return False


def _ends_in_failure(node: Node) -> bool:
    """Whether the branch that holds a statement goes on to return an error."""
    steps = next((outer for outer in ancestors(node) if outer.type == "statement_list"), None)
    holder = steps and steps.parent and steps.parent.parent
    if holder is None or holder.type != "if_statement":
        return False
    values = syntax.returned_by(parts(steps)[-1])
    if not values:
        return False
    return syntax.is_error_name(values[-1]) or syntax.callee(values[-1]).startswith(_MAKES_ERROR)


def _name(call: Node) -> str:
    """Name a call as other languages would: `Printf` is `print`, and a capital only exports."""
    if syntax.callee(call).startswith(_MAKES_ERROR):
        return "wrap"
    name = syntax.last_name(call) or "func"
    formatting = _FORMATTING.fullmatch(name.removeprefix("F") if name.startswith("Fprint") else name)
    if formatting:
        name = formatting[1]
    return name[0].lower() + name[1:]


def writes_to_stream(call: Node) -> bool:
    return _TO_A_STREAM.fullmatch(syntax.callee(call)) is not None


def _waits_after_kill(assignment: Node, call: Node) -> bool:
    """The two are one piece of clean-up."""
    fork = assignment.parent
    before = _statement_before(fork if fork and fork.type == "if_statement" else assignment)
    return _name(call) == "wait" and before is not None and "kill" in map(_name, syntax.calls_in(before))


def _attempt(assignment: Node, call: Node, *, has_loop: bool = False) -> Attempt:
    keeps_a_value = any(text_of(target) != "_" for target in targets_of(assignment)[:-1])
    return Attempt(
        line=line_of(assignment),
        key=(key_of(call),),
        gist=syntax.shown(call),
        statement_count=1,
        calls=tuple(map(_name, syntax.calls_in(call))),
        main_calls=("kill", "wait") if _waits_after_kill(assignment, call) else (_name(call),),
        actions=() if keeps_a_value else (_name(call),),
        has_loop=has_loop,
        probing="all" if _PROBE.fullmatch(syntax.callee(call)) or writes_to_stream(call) else "none",
    )


def _response(block: Node, error: str) -> Response:
    steps = syntax.statements(block)
    if not steps:
        return Response()
    nodes = list(nodes_in(block))
    actions = [call for call in map(syntax.call_of, nodes) if call]
    uses = [node for node in nodes if node.type == "identifier" and text_of(node) == error]
    returned = syntax.returned_by(steps[-1])
    outermost_calls = [call for call in syntax.calls_in(block) if not _calls_around(call, block, error)]
    return Response(
        key=(key_of(*steps),),
        raises=any(_raises(node, error) for node in nodes),
        calls=tuple(map(_name, outermost_calls)),
        actions=tuple(map(_name, actions)),
        error_uses=tuple(_calls_around(use, block, error) for use in uses),
        assigns=any(node.type in (*syntax.ASSIGNMENTS, "inc_statement", "send_statement") for node in nodes),
        returns_value=bool(returned),
        returns_variable=any(value.type in ("identifier", "selector_expression") for value in returned),
        returned_call=_name(returned[0]) if returned and returned[0].type == "call_expression" else "",
        fallback="" if syntax.call_of(steps[-1]) else syntax.shown(steps[-1]),
    )


def _raises(statement: Node, error: str) -> bool:
    if statement.type != "return_statement":
        return syntax.callee(syntax.call_of(statement)) == "panic"
    function = _function_around(statement)
    values = syntax.returned_by(statement)
    if not values:
        return _names_its_error(function, error)
    if error in syntax.variables_in(statement):
        return True
    return returns_error(function) and values[-1].type != "nil"


def _calls_around(node: Node, block: Node, error: str) -> tuple[str, ...]:
    names = []
    for outer in ancestors(node):
        if outer == block:
            break
        # Asking the error for its text reports nothing yet.
        if outer.type == "call_expression" and syntax.callee(outer) != f"{error}.Error":
            names.append(_name(outer))
    return tuple(names)
