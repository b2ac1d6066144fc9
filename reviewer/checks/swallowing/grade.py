"""Whether a swallowed error makes a failure look like success."""

import re

from reviewer.checks.changed_code import remarks_in
from reviewer.checks.swallowing.calls import is_clean_up, is_filter, is_write, speaks_of_clean_up, work_of
from reviewer.matching import words
from reviewer.model.code_records import Function, Handler, Response
from reviewer.model.results import Severity
from reviewer.reading.source import SourceFile

_PROBES = {
    *("is", "has", "can", "supports", "try", "safe", "safely", "maybe", "probe", "detect", "repr"),
    *("verify", "validate"),
}
_SAYS_NO = re.compile(r"\bfalse\b|error|fail|unknown|unavailable", re.IGNORECASE)
_SAYS_YES = re.compile(r"\btrue\b", re.IGNORECASE)
_CHECKS_ACCESS = {"verify", "validate", "authorized", "allowed", "valid"}
# A comment above the guarded code mostly says what it does. With these words, it says why it may fail.
_ABOUT_FAILING = re.compile(
    r"best.effort|no[nt].(critical|fatal|essential|blocking)|optional|if (possible|available|supported)"
    r"|\b(fail\w*|ignore\w*|harmless|never|must not|may not|might not|fall(s|ing)? ?back|fire.and.forget)\b",
    re.IGNORECASE,
)
_NEVER_RAISES = re.compile(
    r"best.effort|fire.and.forget|non.fatal|swallow|never (raise|throw)|(not|never) propagate", re.IGNORECASE
)
_DIRECTIVE = re.compile(
    r"(noqa|nosec|pragma|type:|pylint|pyright|eslint|biome|istanbul|nolint|@ts-|reviewer:)"
)
# As in `noqa: BLE001 - the next run retries`.
_REASON_AFTER_DIRECTIVE = re.compile(r"\s[-–—#]+\s+[A-Za-z']+ \w")
_LINES_ABOVE = 3
_LINES_OF_DOCUMENTATION = 20
_MAX_CLEAN_UP_STATEMENTS = 3


def severity_of(handler: Handler, file: SourceFile) -> Severity:
    if handler.is_fire_and_forget or _leaves_a_trace(handler.response) or _is_explained(handler, file):
        return "low"
    if _abandons_loop(handler) or _loses_work(handler) or _lets_everything_through(handler):
        return "medium"
    return "low"


def _leaves_a_trace(response: Response) -> bool:
    """Whether it logs, or answers with more than a bare constant."""
    return bool(response.calls) or response.assigns


def _is_explained(handler: Handler, file: SourceFile) -> bool:
    for remark in remarks_in(file, handler.line, handler.end_line):
        if not _DIRECTIVE.match(remark.content) or _REASON_AFTER_DIRECTIVE.search(remark.content):
            return True
    first_line = max(handler.attempt.line - _LINES_ABOVE, 1)
    # In some languages, the guarded code starts with a brace, and a comment follows it.
    above = remarks_in(file, first_line, min(handler.attempt.line + 1, handler.line))
    if any(_ABOUT_FAILING.search(remark.content) for remark in above):
        return True
    return any(_promises_not_to_raise(function, handler, file) for function in file.new.code.functions)


def _promises_not_to_raise(function: Function, handler: Handler, file: SourceFile) -> bool:
    if not function.line <= handler.line <= function.end_line:
        return False
    # Documentation stands just above a function, or at its start.
    first_line = max(function.line - _LINES_ABOVE, 1)
    last_line = min(function.line + _LINES_OF_DOCUMENTATION, handler.line)
    remarks = remarks_in(file, first_line, last_line)
    return any(_NEVER_RAISES.search(remark.content) for remark in remarks)


def _abandons_loop(handler: Handler) -> bool:
    """Whether one bad item ends a loop of work, and the code goes on as if all were done."""
    work = work_of(handler.attempt)
    if not handler.attempt.has_loop or handler.response.returns_value:
        return False
    return not all(map(speaks_of_clean_up, work))


def _loses_work(handler: Handler) -> bool:
    attempt = handler.attempt
    work = list(filter(is_write, work_of(attempt)))
    if not work or _SAYS_NO.search(handler.response.fallback) or attempt.probing != "none":
        return False
    if handler.response.returns_variable:
        return False
    if attempt.statement_count <= _MAX_CLEAN_UP_STATEMENTS and all(map(speaks_of_clean_up, work)):
        return False
    return not _is_probe(handler) and not _is_undoing(handler)


def _lets_everything_through(handler: Handler) -> bool:
    """Whether a filter, or a check of validity, has no effect once it fails."""
    names = [_function_name(handler), *handler.attempt.main_calls]
    fallback = handler.response.fallback
    if _SAYS_YES.search(fallback):
        return not _CHECKS_ACCESS.isdisjoint(words(" ".join(names))) or any(map(is_filter, names))
    return any(map(is_filter, names)) and not _SAYS_NO.search(fallback)


def _is_probe(handler: Handler) -> bool:
    """Whether the failure is the answer."""
    names = [_function_name(handler), *handler.attempt.calls[:1]]
    return handler.response.returns_value and any(_PROBES.intersection(words(name)) for name in names)


def _is_undoing(handler: Handler) -> bool:
    """Whether the guarded code rolls back, or is part of a `close` or the like."""
    gist = handler.attempt.gist
    if "rollback" in "".join(words(gist)):
        return True
    return is_clean_up([_function_name(handler)]) and speaks_of_clean_up(gist)


def _function_name(handler: Handler) -> str:
    return handler.owner.rpartition(".")[2]
