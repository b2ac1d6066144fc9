"""A new broad handler that drops the error, or puts a value in its place."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.checks.changed_code import edited_files, place_of, unread_code
from reviewer.checks.swallowing.calls import is_clean_up, is_log, is_report, is_side_channel, only_logs
from reviewer.checks.swallowing.grade import severity_of
from reviewer.matching import grouped, unpaired
from reviewer.model.code_records import Handler, Response
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete
from reviewer.reading.edits import definition_edits
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_MAX_FILES_APART = 2


class _Swallow(NamedTuple):
    file: SourceFile
    handler: Handler
    # The path and the name that its function has after the change.
    home: tuple[str, str]

    @property
    def is_logged(self) -> bool:
        return any(map(is_log, self.handler.response.calls))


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
    reported = [swallow for swallow in fresh if not _may_fail_freely(swallow.handler)]
    groups = _groups(reported)
    for swallow in reported:
        yield _hit(swallow, groups[swallow.file])


def _groups(swallows: list[_Swallow]) -> dict[SourceFile, str]:
    """Give each file a group. Several share one if the same function gains the same handlers in each."""

    def edit_of(in_file: list[_Swallow]) -> frozenset[tuple[str, tuple[str, ...]]]:
        handlers = [swallow.handler for swallow in in_file]
        return frozenset((handler.owner.rpartition(".")[2], handler.response.key) for handler in handlers)

    groups = {}
    for alike in grouped(grouped(swallows, lambda swallow: swallow.file), edit_of):
        files = [in_file[0].file for in_file in alike]
        for file in files:
            groups[file] = files[0].path if len(files) > _MAX_FILES_APART else file.path
    return groups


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
    if response.raises or not all(map(only_logs, response.actions)):
        return True
    for calls_around in response.error_uses:
        if not any(map(is_log, calls_around)):
            return True
    if any(map(is_report, response.calls)):
        return not response.returns_value or is_log(response.returned_call)
    return False


def _may_fail_freely(handler: Handler) -> bool:
    """Whether the guarded code only probes, cleans up or logs, or runs while another error is dealt with."""
    attempt = handler.attempt
    if handler.is_unwinding or is_report(handler.outer_last_call) or attempt.probing == "all":
        return True
    work = [call for call in attempt.main_calls if not is_side_channel(call, attempt)]
    return is_clean_up(work) if work else bool(attempt.main_calls)


def _hit(swallow: _Swallow, group: str) -> Hit:
    handler = swallow.handler
    outcome = "only logs any error" if swallow.is_logged else "drops any error"
    if handler.response.fallback:
        outcome += f" and goes on with {handler.response.fallback}"
    place = place_of(handler.owner)
    return Hit(
        check="error-swallowed",
        severity=severity_of(handler, swallow.file),
        path=swallow.file.path,
        line=handler.line,
        title="Error swallowed",
        message=f"In {place}, a new {handler.label} around {handler.attempt.gist} {outcome}.",
        group=group,
        key=(handler.owner, *handler.attempt.key),
    )
