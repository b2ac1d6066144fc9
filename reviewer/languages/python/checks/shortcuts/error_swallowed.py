"""A new broad handler that drops the error, or puts a value in its place."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.shortcuts.findings import (
    and_more,
    first_line,
    last_name,
    nodes_under,
    place_of,
    words,
)
from reviewer.languages.python.edits import Edit, Scope, edits_in, own_nodes
from reviewer.matching import grouped, unpaired
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding
from reviewer.reading.reading import Reading

_BROAD = {"Exception", "BaseException"}
_CLEAN_UP = {
    *("close", "aclose", "cleanup", "clean", "stop", "shutdown", "kill", "terminate", "cancel", "cancelled"),
    *("unlink", "rmtree", "rmdir", "remove", "disconnect", "dispose", "release", "rollback", "teardown"),
    *("detach", "flush", "exit", "aexit", "del", "destroy", "quit", "abort", "unregister", "unsubscribe"),
}
_LOGGING = {"debug", "trace", "info", "log"}
_REPORTING = {
    *("error", "exception", "exc", "warn", "warning", "critical", "fatal", "print", "echo", "secho"),
    *("exit", "abort", "fail", "failed", "raise", "reraise", "traceback", "report", "notify"),
}
_SIDE_CHANNEL = {
    *_LOGGING,
    "print",
    "telemetry",
    "analytics",
    "metrics",
    "capture",
    "warning",
    "error",
    "repr",
}
_PROBES = {"is", "has", "can", "supports", "try", "safe", "safely", "maybe", "probe", "detect", "repr"}


class _Swallow(NamedTuple):
    edit: Edit
    line: int
    header: str
    attempt: list[ast.stmt]
    response: list[ast.stmt]
    is_logged: bool
    is_clean_up: bool


def check(reading: Reading) -> Iterator[Finding]:
    edits = edits_in(reading, "implementation")
    after = [found for edit in edits for found in _swallows(edit, edit.new)]
    if not after:
        return
    fresh = unpaired(
        after,
        [found for edit in edits for found in _swallows(edit, edit.old)],
        lambda found: (found.is_logged, *map(ast.dump, found.attempt)),
        lambda found: (found.is_logged, found.edit.file.path, found.edit.name),
        lambda found: (found.is_logged, frozenset(_calls(found.attempt))),
        lambda found: (found.edit.file.path, *map(ast.dump, found.response)),
    )
    for group in grouped((found for found in fresh if not found.is_clean_up), lambda f: f.edit.file.path):
        first = min(group, key=lambda found: (_looks_deliberate(found), found.line))
        yield Finding(
            check="error-swallowed",
            severity="low" if _looks_deliberate(first) else "medium",
            path=first.edit.file.path,
            line=first.line,
            title="Error swallowed",
            message=f"In {place_of(first.edit)}, a new {first.header} around "
            f"{first_line(_gist(first.attempt))} {_outcome(first)}.{and_more(group)}",
            question="Which errors are expected here, and should the others be seen?",
            fingerprint=fingerprint(first.edit.name, *map(ast.unparse, first.attempt)),
        )


def _swallows(edit: Edit, scope: Scope | None) -> Iterator[_Swallow]:
    blocks = [node for node in own_nodes(scope) if isinstance(node, (ast.Try, ast.TryStar, ast.With))]
    unwinding = {
        node for block in blocks if not isinstance(block, ast.With) for node in nodes_under(_unwinding(block))
    }
    for block in blocks:
        for line, header, response, name in _broad_handlers(block):
            if (is_logged := _is_only_logged(response, name)) is not None:
                is_clean_up = block in unwinding or _is_best_effort(edit.name, block.body)
                yield _Swallow(edit, line, header, block.body, response, is_logged, is_clean_up)


def _unwinding(block: ast.Try | ast.TryStar) -> list[ast.AST]:
    """Code that runs while another error is on its way out, or is being reported."""
    ending = (
        h
        for h in block.handlers
        if isinstance(h.body[-1], ast.Raise) or last_name(getattr(h.body[-1], "value", None)) in _REPORTING
    )
    return [*block.finalbody, *ending]


def _broad_handlers(
    block: ast.Try | ast.TryStar | ast.With,
) -> Iterator[tuple[int, str, list[ast.stmt], str | None]]:
    if isinstance(block, ast.With):
        for call in (item.context_expr for item in block.items):
            if (
                isinstance(call, ast.Call)
                and last_name(call) == "suppress"
                and _BROAD & set(map(last_name, call.args))
            ):
                yield block.lineno, first_line(call), [ast.Pass()], None
        return
    for handler in block.handlers:
        caught = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
        if handler.type is None or _BROAD & set(map(last_name, caught)):
            header = (
                f"`except {min(_BROAD & set(map(last_name, caught)))}`" if handler.type else "bare `except`"
            )
            yield handler.lineno, header, handler.body, handler.name


def _is_only_logged(response: list[ast.stmt], name: str | None) -> bool | None:
    """True if the error goes to a log and no further, False if it vanishes, None if it is dealt with."""
    nodes = nodes_under(response)
    if any(isinstance(node, (ast.Raise, ast.Assert)) for node in nodes):
        return None
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    quiet_logs = [call for call in calls if last_name(call) in _LOGGING]
    loud_logs = [call for call in calls if _REPORTING & set(words(last_name(call)))]
    logged = set(nodes_under([*quiet_logs, *loud_logs]))
    if any(isinstance(node, ast.Name) and node.id == name and node not in logged for node in nodes):
        return None
    if loud_logs:
        last = response[-1]
        return True if isinstance(last, ast.Return) and last.value and last.value not in logged else None
    return bool(quiet_logs)


def _calls(statements: list[ast.stmt]) -> list[str]:
    return [last_name(node) for node in nodes_under(statements) if isinstance(node, ast.Call)]


def _is_best_effort(owner: str, attempt: list[ast.stmt]) -> bool:
    if _CLEAN_UP & set(words(owner.rpartition(".")[2])):
        return True
    if all(isinstance(statement, (ast.Import, ast.ImportFrom)) for statement in attempt):
        return True
    actions = [
        set(words(last_name(node.value)))
        for node in nodes_under(attempt)
        if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant)
    ]
    if len(attempt) <= 3 and any(action & _CLEAN_UP for action in actions):
        return True
    return all(isinstance(s, ast.Expr) for s in attempt) and all(a & _SIDE_CHANNEL for a in actions)


def _looks_deliberate(found: _Swallow) -> bool:
    """Logged, acted on, said to be optional, or a probe whose answer is the failure itself."""
    last = found.response[-1]
    return (
        found.is_logged
        or found.edit.file.path.startswith(("scripts/", ".github/"))
        or bool(_PROBES & set(words(found.edit.name.rpartition(".")[2])))
        or any(isinstance(statement, (ast.Import, ast.ImportFrom)) for statement in found.attempt)
        or any(isinstance(node, ast.Expr) and last_name(node.value) for node in nodes_under(found.response))
        or (isinstance(last, ast.Return) and "error" in ast.unparse(last).lower())
        or _is_called_best_effort(found)
    )


def _is_called_best_effort(found: _Swallow) -> bool:
    end = getattr(found.response[-1], "end_lineno", None) or found.line
    text = " ".join(found.edit.file.source.new.lines[max(found.attempt[0].lineno - 4, 0) : end]).lower()
    return any(phrase in text for phrase in ("best effort", "best-effort", "non-critical", "not critical"))


def _gist(attempt: list[ast.stmt]) -> ast.stmt:
    """The first plain statement that calls something."""
    plain = [
        node for node in nodes_under(attempt) if isinstance(node, ast.stmt) and not hasattr(node, "body")
    ]
    return min(plain, key=lambda statement: (not _calls([statement]), statement.lineno))


def _outcome(found: _Swallow) -> str:
    last = found.response[-1]
    verb = "only logs any error" if found.is_logged else "drops any error"
    if isinstance(last, (ast.Return, ast.Assign, ast.AnnAssign)):
        return f"{verb} and goes on with {first_line(last)}"
    return verb
