"""Tool settings that a change loosened."""

from collections.abc import Iterator, Sequence
from posixpath import dirname
from typing import Any

from reviewer.checks.ci.loosening import Loosening, not_compared
from reviewer.checks.ci.options import OptionChange, Verdict, judge
from reviewer.checks.ci.tool_files import Option, entries, holds_settings, read_options
from reviewer.matching import grouped
from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_TYPE_CHECKERS = {"mypy", "pyright", "pyrefly", "tool.ty"}
# How far below an option's name its value may change.
_MAX_VALUE_LINES = 12


def loosened_settings(files: Sequence[SourceFile], reading: Reading) -> Iterator[Loosening | Incomplete]:
    settings_files = [file for file in files if holds_settings(file.path)]
    # Settings may move between the files of one folder.
    for folder in grouped(settings_files, lambda file: dirname(file.path)):
        is_new_subproject = "/" in folder[0].path and all(file.status == "added" for file in folder)
        if not is_new_subproject:
            yield from _loosened_in_folder(folder, reading)


def _loosened_in_folder(files: list[SourceFile], reading: Reading) -> Iterator[Loosening | Incomplete]:
    before: dict[Option, Any] = {}
    after: dict[Option, Any] = {}
    # The file that holds each option now, or else held it before.
    homes: dict[Option, SourceFile] = {}
    for file in files:
        old = read_options(file.old_path, file.old.text)
        new = read_options(file.path, file.new.text)
        if old is None or new is None:
            yield not_compared(file.path)
            continue
        before |= old
        after |= new
        homes = dict.fromkeys(old, file) | homes | dict.fromkeys(new, file)

    tools_in_use = {option.tool for option in after}
    for option, file in homes.items():
        # Without settings, pytest and coverage still run. Another tool was probably given up.
        is_given_up = file.status == "deleted" or option.tool not in ("coverage", "pytest")
        if option.tool not in tools_in_use and is_given_up:
            continue
        # Our own settings have a check of their own.
        if option.tool == "reviewer" or before.get(option) == after.get(option):
            continue
        verdict = _verdict(OptionChange(option, before, after, dirname(file.path), reading), files)
        if verdict is None:
            continue
        name = name_of(option)
        yield Loosening(
            path=file.path,
            line=line_of(option, file),
            severity="low" if _is_traded(option, file, before, after) else verdict.severity,
            title=f"Settings of {option.tool} loosened",
            message=f"{name} {verdict.description}.",
            subject=name,
        )


def _verdict(change: OptionChange, files: list[SourceFile]) -> Verdict | None:
    tool = change.option.tool
    verdict = judge(change)
    was_in_use = any(tool in file.old_path + file.old.text for file in files if file.old.blob)
    if verdict is None or was_in_use or tool == "pytest":
        return verdict
    # A tool's first settings loosen nothing that we know of, unless they stop tests from running.
    if verdict.severity == "low":
        return None
    return verdict._replace(severity="low")


def _is_traded(option: Option, file: SourceFile, before: dict[Option, Any], after: dict[Option, Any]) -> bool:
    """Whether another type checker takes over, or more lint rules come in as some are excepted."""
    if option.tool in ("mypy", "pyright"):
        rivals = _TYPE_CHECKERS - {option.tool}
        return any(rival in file.new.text and rival not in file.old.text for rival in rivals)
    if option.tool == "ruff":
        selections = [other for other in after if other.name.endswith("select")]
        return any(len(entries(after[other])) > len(entries(before.get(other))) for other in selections)
    return False


def name_of(option: Option) -> str:
    name = code(option.name)
    return f"{name} for {code(option.scope)}" if option.scope else name


def line_of(option: Option, file: SourceFile) -> int | None:
    """Find the option's name below its scope's, and prefer a place that the change edits."""
    scope = option.scope.rpartition(" ")[2]
    start = next((index for index, line in enumerate(file.new.lines) if scope in line), 0)
    candidates = []
    for number, line in enumerate(file.new.lines[start:], start + 1):
        if option.name.lower() in line.lower():
            candidates.append(number)
    for number in candidates:
        if file.added_lines.intersection(range(number, number + _MAX_VALUE_LINES)):
            return number
    return candidates[0] if candidates else None
