"""One run of a project's test script, step by step."""

import os
import re
import shlex
import time
from dataclasses import replace
from pathlib import Path

from reviewer.prose import code
from reviewer.runners.junit import MAX_REPORT_BYTES
from reviewer.runners.node import reports
from reviewer.runners.node.manifests import inside
from reviewer.runners.node.packages import is_installed, program_folders
from reviewer.runners.node.projects import Project
from reviewer.runners.node.scripts import NODE_TEST, Step
from reviewer.runners.node.tracing import Tracing
from reviewer.runners.process import Ended
from reviewer.runners.record import Record, Result
from reviewer.runners.runner import Selection
from reviewer.runners.workspace import Workspace

_REPORTERS = Path(__file__).with_name("reporters")
_FLAGS = {
    # Only a reporter for people prints the errors that belong to no test.
    "vitest": ("--run", "--watch=false", "--reporter=json", "--reporter=dot"),
    "jest": (
        "--reporters=default",
        "--ci",
        "--json",
        "--watch=false",
        "--watchAll=false",
        "--no-watchman",
    ),
}
_NO_COVERAGE = {"vitest": "--coverage.enabled=false", "jest": "--coverage=false"}
_REPORTER_FLAG = {"vitest": "--reporter", "jest": "--reporters"}
# The script's own flags that ours replace. A runner may refuse a flag that is given twice.
_REPLACED_FLAG = re.compile(
    r"\s--(?:(?:test-reporter(?:-destination)?|outputFile[.\w]*)[= ]\S+|bail[= ]\d+"
    r"|coverage[.\w]*=\S+|(?:run|watch|watchAll|bail|passWithNoTests|coverage)(?:=\w+)?)(?=\s|$)"
)
_UNHANDLED = re.compile(r"^\s*Errors\s+\d+ errors?$", re.MULTILINE)
_COULD_NOT_START = (126, 127)
_MAX_SELECTED_FILES = 200
_MAX_OUTPUT_READ = 4 * 2**20


def run_project(
    project: Project, place: Workspace, seconds: float, selection: Selection, tracing: Tracing | None = None
) -> Record:
    """Run every step, also after one has failed: that one may fail on the base too."""
    record = Record()
    started = time.monotonic()
    # A file that is named would run in every step, also in those that leave it out.
    can_select = sum(1 for step in project.steps if step.runner) == 1
    files = _selected_files(place, selection) if can_select else []
    for step in project.steps:
        obstacle = _obstacle(step, place)
        if obstacle:
            record.gap = record.gap or obstacle
            continue
        left = round(max(0.1, seconds - (time.monotonic() - started)), 1)
        if step.runner:
            ended = _run_tests(_with_coverage(step, tracing), files, record, place, left)
        else:
            ended = _run_command(step, record, place, left)
        earlier_code = record.ended.exit_code if record.ended else None
        total = time.monotonic() - started
        record.ended = ended._replace(seconds=total, exit_code=earlier_code or ended.exit_code)
        if ended.stopped:
            record.gap = ended.stopped
            break
    # A failure keeps its id, so that it can be compared with the base's.
    record.exit_code_only = project.has_tests and not (project.runners or record.results or record.gap)
    return record


def _obstacle(step: Step, place: Workspace) -> str | None:
    folder = place.checkout / step.folder
    if not folder.is_dir():
        return f"this commit has no folder {code(step.folder)}"
    if step.needs_manager:
        return (
            f"{code(step.command)} was not run, as it starts a package manager, which may install; "
            "to allow that, name it in `[[suites]]` or `test_command`"
        )
    if step.runner in _FLAGS and not step.preamble and not is_installed(step.runner, folder, place.checkout):
        return f"{step.runner} is not installed; {_how_to_install(step)}"
    return None


def _how_to_install(step: Step) -> str:
    where = "the repository's root" if step.folder == "." else code(step.folder)
    return f"install the packages of {where}, or pass `--test-command`"


def _run_command(step: Step, record: Record, place: Workspace, seconds: float) -> Ended:
    ended = _place_for(step, place).run(step.preamble + step.command, seconds)
    if ended.stopped:
        record.running = _id_of(step)
    elif ended.exit_code:
        _add_failed_step(step, ended, record, place)
    else:
        record.passed_steps.append(_id_of(step))
    return ended


def _run_tests(step: Step, files: list[str], record: Record, place: Workspace, seconds: float) -> Ended:
    scratch = place.new_folder()
    report = scratch / "report.json"
    events_file = scratch / "events.jsonl"
    command = _with_reporters(step, files, report)
    ended = _place_for(step, place, REVIEWER_EVENTS=str(events_file)).run(step.preamble + command, seconds)
    if any(path.is_file() and path.stat().st_size > MAX_REPORT_BYTES for path in (report, events_file)):
        record.gap = f"{step.runner}'s report is over {MAX_REPORT_BYTES // 2**20} MiB"
        return ended
    events = reports.read_events(events_file)
    running = reports.unfinished_file(events, place)
    if ended.stopped:
        record.running = running
        return ended

    failed_before = len(record.having("failed"))
    if step.runner == NODE_TEST:
        is_whole = reports.add_node_events(events, record, place)
    else:
        is_whole = reports.add_json_report(report, record, place)
    has_failures = len(record.having("failed")) > failed_before
    if not is_whole and (running or not ended.exit_code):
        error = reports.error_in(place.relative(ended.output_tail)).partition("\n")[0]
        record.gap = f"{step.runner} wrote no report: {code(error)}"
        record.crashed = running is not None and ended.exit_code != 0
        record.running = running
    elif ended.exit_code and (not has_failures or _UNHANDLED.search(ended.output_tail)):
        _add_failed_step(step, ended, record, place)
    return ended


def _add_failed_step(step: Step, ended: Ended, record: Record, place: Workspace) -> None:
    error = reports.error_in(place.relative(ended.output_tail))
    if ended.exit_code in _COULD_NOT_START:
        record.gap = f"{code(step.command)} could not start ({code(error)}); {_how_to_install(step)}"
        return
    if step.runner is None:
        error = reports.first_failed_test(_early_output(place)) or error
    record.add(_id_of(step), Result("failed", error))


def _early_output(place: Workspace) -> str:
    """Return what the last command printed. A failure may stand long before the end."""
    with place.log.open("rb") as log:
        return place.relative(log.read(_MAX_OUTPUT_READ).decode(errors="replace"))


def _id_of(step: Step) -> str:
    return f"{inside(step.folder, 'package.json')}::{step.command}"


def _place_for(step: Step, place: Workspace, **variables: str) -> Workspace:
    folder = place.checkout / step.folder
    programs = os.pathsep.join(map(str, program_folders(folder, place.checkout)))
    # With CI set, a missing snapshot fails instead of being written.
    environ = {**place.environ, "CI": "true", "NO_COLOR": "1", "PWD": str(folder), **variables}
    environ["PATH"] = programs + os.pathsep + environ["PATH"]
    return replace(place, folder=folder, environ=environ)


def _with_coverage(step: Step, tracing: Tracing | None) -> Step:
    if step.runner not in _NO_COVERAGE:
        return step
    if tracing is None:
        return step._replace(flags=(_NO_COVERAGE[step.runner],))
    return step._replace(flags=tuple(tracing.flags(step)))


def _with_reporters(step: Step, files: list[str], report: Path) -> str:
    command = _REPLACED_FLAG.sub("", step.command)
    if step.runner not in _FLAGS:
        # Node takes no flag after the first file.
        flag = shlex.quote(f"--test-reporter={(_REPORTERS / 'node_test.mjs').as_uri()}")
        return re.sub(r"\s--test(?=\s|$)", lambda test: f"{test[0]} {flag}", command, count=1)
    progress = _REPORTERS / "progress.mjs"
    flags = [f"{_REPORTER_FLAG[step.runner]}={progress}", *_FLAGS[step.runner], *step.flags]
    flags += ["--bail=0", "--passWithNoTests", f"--outputFile={report}"]
    if files and step.runner == "jest":
        flags.append("--runTestsByPath")
    return f"{command} {shlex.join([*flags, *files])}"


def _selected_files(place: Workspace, selection: Selection) -> list[str]:
    paths = selection.paths
    if not paths or "." in paths or len(paths) > _MAX_SELECTED_FILES:
        return []
    selected = [place.checkout / path for path in paths]
    # Not every runner takes a folder, or a file that this commit lacks.
    if any(path.is_dir() for path in selected):
        return []
    return [str(path) for path in selected if path.is_file()]
