"""A new broad handler that drops the error, or puts a value in its place."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.checks.changed_code import edited_files, place_of, remarks_in, unread_code
from reviewer.matching import unpaired, words
from reviewer.model.code_records import Attempt, Handler, Response
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete
from reviewer.reading.edits import definition_edits
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_CLEAN_UP = {
    *("close", "aclose", "cleanup", "clean", "stop", "shutdown", "kill", "terminate", "cancel", "cancelled"),
    *("unlink", "rm", "rmtree", "rmdir", "remove", "disconnect", "dispose", "release", "rollback"),
    *("teardown", "detach", "flush", "end", "exit", "aexit", "destroy", "quit", "abort"),
    *("unregister", "unsubscribe"),
}
# These go with clean-up, as in `kill(); wait()` and `unlinkSync()`.
_BESIDE_CLEAN_UP = {"wait", "join", "closed", "sync", "async", "all", "up", "lock"}
_LOGGING = {"debug", "trace", "info", "log"}
_REPORTING = {
    *("error", "exception", "exc", "warn", "warning", "critical", "fatal", "print", "echo", "secho"),
    *("exit", "abort", "fail", "failed", "raise", "reraise", "traceback", "report", "notify"),
}
_SIDE_CHANNEL = {
    *_LOGGING,
    *("print", "telemetry", "analytics", "metrics", "warn", "warning", "error", "exception"),
}
_PROBES = {
    *("is", "has", "can", "supports", "try", "safe", "safely", "maybe", "probe", "detect", "repr"),
    *("verify", "validate"),
}
_SCRIPT_FOLDERS = {"scripts", ".github"}
_BEST_EFFORT = re.compile(r"best.effort|no[nt].critical", re.IGNORECASE)
_DIRECTIVE = re.compile(
    r"(noqa|nosec|pragma|type:|pylint|pyright|eslint|biome|istanbul|nolint|@ts-|reviewer:)"
)


class _Swallow(NamedTuple):
    file: SourceFile
    handler: Handler
    # The path and the name that its function has after the change.
    home: tuple[str, str]

    @property
    def is_logged(self) -> bool:
        return any(map(_is_log, self.handler.response.calls))


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    files = edited_files(reading, "implementation")
    yield from unread_code(files)
    after = []
    for file in files:
        for handler in _swallowing(file.new.code.handlers):
            after.append(_Swallow(file, handler, (file.path, handler.owner)))
    if not after:
        return
    fresh = unpaired(
        after,
        _swallows_before(reading, files),
        lambda swallow: (swallow.is_logged, swallow.home, swallow.handler.attempt.key),
        lambda swallow: (swallow.is_logged, swallow.handler.attempt.key),
        lambda swallow: (swallow.is_logged, swallow.home),
        lambda swallow: (swallow.is_logged, frozenset(swallow.handler.attempt.calls)),
        lambda swallow: (swallow.file, swallow.handler.response.key),
    )
    for swallow in fresh:
        if not _may_fail_freely(swallow.handler):
            yield _hit(swallow)


def _swallows_before(reading: Reading, files: list[SourceFile]) -> Iterator[_Swallow]:
    new_homes = {}
    for old, new in reading.once(definition_edits):
        if old and new:
            new_homes[old.file.path, old.definition.name] = (new.file.path, new.definition.name)
    for file in files:
        for handler in _swallowing(file.old.code.handlers):
            home = (file.path, handler.owner)
            yield _Swallow(file, handler, new_homes.get(home, home))


def _swallowing(handlers: Iterable[Handler]) -> list[Handler]:
    swallowing = [handler for handler in handlers if not _deals_with_error(handler.response)]
    return sorted(swallowing, key=lambda handler: handler.line)


def _deals_with_error(response: Response) -> bool:
    """Whether the handler raises, hands the error on, acts on it, or reports it and makes up no result."""
    if response.raises or not all(map(_only_logs, response.actions)):
        return True
    for calls_around in response.error_uses:
        if not any(map(_is_log, calls_around)):
            return True
    if any(map(_is_report, response.calls)):
        return not response.returns_value or _is_log(response.returned_call)
    return False


def _is_report(call: str) -> bool:
    return not _REPORTING.isdisjoint(words(call))


def _is_log(call: str) -> bool:
    return call.lower() in _LOGGING or _is_report(call)


def _only_logs(action: str) -> bool:
    """`print_error` does, but `on_error` and `set_error` hand it to the program."""
    return _is_log(action) and _is_log(words(action)[0])


def _may_fail_freely(handler: Handler) -> bool:
    """Whether the guarded code only probes, cleans up or logs, or runs while another error is dealt with."""
    attempt = handler.attempt
    if handler.is_unwinding or _is_report(handler.outer_last_call) or attempt.probing == "all":
        return True
    work = [call for call in attempt.main_calls if not _is_side_channel(call, attempt)]
    return _is_clean_up(work) if work else bool(attempt.main_calls)


def _is_clean_up(calls: list[str]) -> bool:
    """`cancel` is, but `cancel_order` is a piece of work."""
    call_words = set(words(" ".join(calls)))
    return not call_words.isdisjoint(_CLEAN_UP) and call_words <= _CLEAN_UP | _BESIDE_CLEAN_UP


def _is_side_channel(call: str, attempt: Attempt) -> bool:
    return call in attempt.actions and not _SIDE_CHANNEL.isdisjoint(words(call))


def _looks_deliberate(swallow: _Swallow) -> bool:
    handler = swallow.handler
    return (
        handler.is_fire_and_forget
        or _leaves_a_trace(handler.response)
        or _risks_little(handler.attempt)
        or _is_probe(handler)
        or _is_part_of_closing(handler)
        or _only_reads_in_a_script(swallow)
        or _is_explained(swallow)
    )


def _leaves_a_trace(response: Response) -> bool:
    """Whether it logs, or answers with more than a bare constant."""
    return bool(response.calls) or response.assigns or "error" in response.fallback.lower()


def _risks_little(attempt: Attempt) -> bool:
    if not attempt.calls or attempt.probing != "none":
        return True
    if attempt.statement_count > 3 or not attempt.actions:
        return False
    return all(_CLEAN_UP.intersection(words(call)) for call in attempt.actions)


def _is_probe(handler: Handler) -> bool:
    """Whether the failure is the answer. The name counts only if no action is lost without a sign."""
    if handler.attempt.actions and not handler.response.returns_value:
        return False
    names = [handler.owner.rpartition(".")[2], *handler.attempt.calls[:1]]
    return any(_PROBES.intersection(words(name)) for name in names)


def _is_part_of_closing(handler: Handler) -> bool:
    """Whether the function is just `close` or the like, and the guarded code speaks of closing too."""
    name = handler.owner.rpartition(".")[2]
    return _is_clean_up([name]) and not _CLEAN_UP.isdisjoint(words(handler.attempt.gist))


def _only_reads_in_a_script(swallow: _Swallow) -> bool:
    is_script = not _SCRIPT_FOLDERS.isdisjoint(swallow.file.path.split("/"))
    return is_script and not swallow.handler.attempt.actions


def _is_explained(swallow: _Swallow) -> bool:
    handler = swallow.handler
    first_line = max(handler.attempt.line - 3, 1)
    if _BEST_EFFORT.search(" ".join(swallow.file.new.lines[first_line - 1 : handler.end_line])):
        return True
    remarks = remarks_in(swallow.file, handler.line, handler.end_line)
    return any(not _DIRECTIVE.match(remark.content) for remark in remarks)


def _hit(swallow: _Swallow) -> Hit:
    handler = swallow.handler
    outcome = "only logs any error" if swallow.is_logged else "drops any error"
    if handler.response.fallback:
        outcome += f" and goes on with {handler.response.fallback}"
    place = place_of(handler.owner)
    return Hit(
        check="error-swallowed",
        severity="low" if _looks_deliberate(swallow) else "medium",
        path=swallow.file.path,
        line=handler.line,
        title="Error swallowed",
        message=f"In {place}, a new {handler.label} around {handler.attempt.gist} {outcome}.",
        group=swallow.file.path,
        key=(handler.owner, *handler.attempt.key),
    )
