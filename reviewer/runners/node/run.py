"""One run of vitest or jest. Both write the same kind of JSON report."""

import os
import re
import shlex
from collections import Counter
from dataclasses import replace

import msgspec

from reviewer.prose import code
from reviewer.runners.junit import MAX_REPORT_BYTES
from reviewer.runners.node.packages import is_installed, program_folders
from reviewer.runners.node.projects import Project
from reviewer.runners.record import Case, Outcome, Record, Result, path_in_project
from reviewer.runners.runner import Selection
from reviewer.runners.workspace import Workspace

_FLAGS = {
    "vitest": ("--run", "--watch=false", "--reporter=json", "--coverage.enabled=false", "--bail=0"),
    "jest": (
        "--ci",
        "--json",
        "--coverage=false",
        "--watch=false",
        "--watchAll=false",
        "--no-watchman",
        "--bail=0",
    ),
}
_OUTCOMES: dict[str, Outcome] = {"passed": "passed", "failed": "failed"}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_MAX_MESSAGE = 2000
_MAX_SELECTED_FILES = 200


class _Test(msgspec.Struct, rename="camel"):
    title: str
    status: str
    ancestor_titles: list[str] = []
    failure_messages: list[str] | None = None


class _File(msgspec.Struct, rename="camel"):
    name: str
    status: str
    message: str | None = None
    assertion_results: list[_Test] = []


class _Report(msgspec.Struct, rename="camel"):
    test_results: list[_File]


def run_project(project: Project, place: Workspace, seconds: float, selection: Selection) -> Record:
    """Run a project's tests. A selection narrows the run to whole files."""
    folder = place.checkout / project.folder
    report = place.new_folder() / "report.json"
    programs = os.pathsep.join(map(str, program_folders(folder, place.checkout)))
    if not is_installed(project.runner, folder, place.checkout):
        where = "the repository's root" if project.folder == "." else code(project.folder)
        remedy = f"install the packages of {where}, or pass `--test-command`"
        return Record(gap=f"{project.runner} is not installed; {remedy}")
    files = _file_arguments(project, place, selection)
    flags = [*_FLAGS[project.runner], "--passWithNoTests", f"--outputFile={report}", *files]
    # With CI set, a missing snapshot fails instead of being written.
    environ = {**place.environ, "CI": "true", "NO_COLOR": "1", "PWD": str(folder)}
    environ["PATH"] = programs + os.pathsep + environ["PATH"]
    ended = replace(place, folder=folder, environ=environ).run(
        f"{project.command} {shlex.join(flags)}", seconds
    )
    record = Record(ended=ended, gap=ended.stopped)
    if report.is_file() and report.stat().st_size > MAX_REPORT_BYTES:
        record.gap = f"{project.runner}'s report is over {MAX_REPORT_BYTES // 2**20} MiB"
    elif not ended.stopped:
        try:
            for file in msgspec.json.decode(report.read_bytes(), type=_Report).test_results:
                _add_file(file, record, place)
        except (OSError, ValueError, msgspec.DecodeError):
            record.gap = (
                f"{project.runner} wrote no report: {code(_last_error(place.relative(ended.output_tail)))}"
            )
    return record


def _file_arguments(project: Project, place: Workspace, selection: Selection) -> list[str]:
    paths = selection.paths
    if not paths or "." in paths or len(paths) > _MAX_SELECTED_FILES:
        return []
    files = [str(place.checkout / path) for path in paths]
    return ["--runTestsByPath", *files] if project.runner == "jest" else files


def _add_file(file: _File, record: Record, place: Workspace) -> None:
    path = path_in_project(place.relative(file.name)) or file.name
    seen: Counter[str] = Counter()
    for test in file.assertion_results:
        name = " > ".join(filter(None, [*test.ancestor_titles, test.title]))
        seen[name] += 1
        test_id = f"{path}::{name}" + (f" ({seen[name]})" if seen[name] > 1 else "")
        record.collected[test_id] = Case(path, name)
        failure = place.relative("\n".join(test.failure_messages or ()))
        record.add(test_id, _result(_OUTCOMES.get(test.status, "skipped"), failure, path))
    if file.status == "failed" and all(test.status != "failed" for test in file.assertion_results):
        record.add(path, _result("failed", place.relative(file.message or ""), path))


def _result(outcome: Outcome, text: str, path: str) -> Result:
    lines = [line.strip() for line in _COLOUR.sub("", text[: 10 * _MAX_MESSAGE]).splitlines()]
    words = [line for line in lines if line and not line.startswith(("●", "at "))]
    # jest's first line names only the matcher.
    values = [line for line in words[1:4] if line.startswith(("Expected", "Received"))]
    message = "\n".join([", ".join(values) or "".join(words[:1]), *words[1:]])
    place = re.search(rf"{re.escape(path)}:(\d+)", text)
    return Result(outcome, message[:_MAX_MESSAGE], path_in_project(path), int(place[1]) if place else None)


def _last_error(output: str) -> str:
    lines = [line.strip() for line in _COLOUR.sub("", output).splitlines() if line.strip()] or ["no output"]
    for line in lines:
        if re.search(r"Error\b.*:|not found", line):
            return line
    return lines[-1]
