"""Checks that a pipeline made optional or narrower, or no longer runs."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename

from reviewer.checks.ci.commands import MAX_LINE_LENGTH, Run, coverage_floor, exclusions, targets
from reviewer.checks.ci.gitlab import GITLAB_PATHS, is_gitlab_pipeline
from reviewer.checks.ci.lint_rules import are_style_rules
from reviewer.checks.ci.loosening import Loosening, not_compared
from reviewer.checks.ci.pipelines import PRE_COMMIT, Pipeline, is_github_pipeline, is_pipeline, read_pipeline
from reviewer.matching import unpaired
from reviewer.model.results import Incomplete, Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_NOUNS = {
    "tests": "Tests",
    "types": "Type check",
    "lint": "Lint",
    "coverage": "Coverage check",
    "named": "Check",
}
# These run other tools, which may be any linter or type checker.
_TASK_RUNNERS = {"tox", "nox", "pre-commit run", "prek run"}


def loosened_steps(files: Sequence[SourceFile], reading: Reading) -> Iterator[Loosening | Incomplete]:
    pipelines: list[tuple[Pipeline, Pipeline]] = []
    before: list[Run] = []
    after: list[Run] = []
    for file in files:
        if not is_pipeline(file.path):
            continue
        old = read_pipeline(file.old_path, file.old.text)
        new = read_pipeline(file.path, file.new.text)
        if old is None or new is None:
            yield not_compared(file.path)
            continue
        if any(len(line) > MAX_LINE_LENGTH for line in set(file.new.lines) - set(file.old.lines)):
            yield not_compared(file.path, f"it reads at most {MAX_LINE_LENGTH:,} characters of a line")
        pipelines.append((old, new))
        before += old.runs
        after += new.runs

    yield from _made_optional(before, after, reading)
    has_new_opaque_step = any(new.opaque_steps - old.opaque_steps for old, new in pipelines)
    for old, new in pipelines:
        for run in new.runs:
            yield from _with_looser_arguments(run, old, new, after)
        for run in new.runs:
            yield from _with_fewer_paths(run, old, after, reading)
        if old.is_gating and not has_new_opaque_step:
            yield from _dropped(old, after, reading)
        if old.is_gating and not new.is_gating and old.runs and new.runs:
            yield _no_longer_triggered(new.runs[0], reading)


def _loosening(run: Run, severity: Severity, title: str, message: str) -> Loosening:
    return Loosening(run.path, run.line, severity, title, message, subject=code(run.command, 90))


def _made_optional(before: list[Run], after: list[Run], reading: Reading) -> Iterator[Loosening]:
    optional_before = [run for run in before if run.excuse]
    optional_after = [run for run in after if run.excuse]
    for run in unpaired(optional_after, optional_before, lambda run: run.command, lambda run: run.tool):
        still_required = _required(after, run.tool)
        severity: Severity = "low"
        if len(still_required) < len(_required(before, run.tool)):
            severity = "high"
        elif any(other.path == run.path and other.job == run.job for other in still_required):
            # A second run beside a strict one is there for its report.
            continue
        elif _is_hosted(run.path) and not _runs_elsewhere(run, reading):
            severity = "low" if _is_on_trial(run, reading) else "medium"
        verb = "may not" if "github." in run.excuse else "cannot"
        message = f"With {code(run.excuse)}, {code(run.command, 120)} {verb} fail the build."
        loosening = _loosening(run, severity, f"{_NOUNS[run.kind]} made optional", message)
        yield loosening._replace(line=run.excuse_line or run.line)


def _is_on_trial(run: Run, reading: Reading) -> bool:
    """Whether a linter or a type checker is brought in as optional, with a comment to say so."""
    if run.kind not in ("lint", "types"):
        return False
    line = run.excuse_line or run.line
    lines = reading.version(reading.change.head, run.path).lines
    return any("# " in text for text in lines[max(line - 2, 0) : line])


def _is_hosted(path: str) -> bool:
    return is_github_pipeline(path) or is_gitlab_pipeline(path)


def _required(runs: list[Run], tool: str) -> list[Run]:
    return [run for run in runs if run.tool == tool and not run.excuse]


def _counterparts(run: Run, pipeline: Pipeline) -> list[Run]:
    """List a pipeline's runs of the same tool in the same job."""
    return [other for other in pipeline.runs if other.tool == run.tool and other.job == run.job]


def _with_looser_arguments(run: Run, old: Pipeline, new: Pipeline, after: list[Run]) -> Iterator[Loosening]:
    old_commands = [other.command for other in old.runs if other.tool == run.tool]
    old_runs = _counterparts(run, old)
    new_runs = _counterparts(run, new)
    if not old_runs or run.command in old_commands:
        return
    old_floor = max(coverage_floor(other.command) for other in old_runs)
    floor = max(coverage_floor(other.command) for other in new_runs)
    if floor < old_floor:
        message = f"The coverage that {code(run.tool)} demands falls from {old_floor:g}% to {floor:g}%."
        yield _loosening(run, "high" if floor else "medium", "Coverage floor lowered", message)

    # One run may have been split into several.
    if len(new_runs) > len(old_runs):
        return
    other_required = [other for other in after if other != run and not other.excuse]
    left_out = []
    values = []
    for flag, value in _new_exclusions(run.command, old_commands):
        if not any(_takes_up(other, flag, value) for other in other_required):
            left_out.append(code(f"{flag} {value}", 90))
            values += value.split(",")
    if left_out:
        is_minor = run.path == PRE_COMMIT or (run.kind == "lint" and are_style_rules(values))
        severity: Severity = "low" if is_minor else "medium"
        message = f"{code(run.tool)} now runs with {listing(left_out)}."
        yield _loosening(run, severity, f"{_NOUNS[run.kind]} narrowed", message)


def _new_exclusions(command: str, old_commands: list[str]) -> list[tuple[str, str]]:
    def flag_and_file_name(exclusion: tuple[str, str]) -> tuple[str, str]:
        """Match the exclusion of a file that only moved."""
        flag, value = exclusion
        return flag, basename(value)

    known: set[tuple[str, str]] = set()
    for old_command in old_commands:
        known |= exclusions(old_command)
    now = exclusions(command)
    return unpaired(sorted(now - known), sorted(known - now), flag_and_file_name)


def _takes_up(run: Run, flag: str, value: str) -> bool:
    """Whether this run covers what another leaves out."""
    if flag not in ("-k", "-m"):
        return value.rstrip("/") in run.command and (flag, value) not in exclusions(run.command)
    selected: set[str] = set()
    for own_flag, expression in exclusions(run.command):
        if own_flag == flag and "not " not in expression:
            selected.update(expression.split())
    return not selected.isdisjoint(set(value.split()) - {"and", "or"})


def _with_fewer_paths(run: Run, old: Pipeline, after: list[Run], reading: Reading) -> Iterator[Loosening]:
    old_runs = _counterparts(run, old)
    if len(old_runs) != 1:
        return
    old_command = old_runs[0].command
    if old_command == run.command or "$" in old_command or "$" in run.command:
        return
    covered: list[str] = []
    for other in after:
        if other.tool == run.tool:
            covered += targets(other.command)
    lost = [path for path in targets(old_command) if not path.startswith(tuple(covered))]
    # A tool with no path finds its own, which may well be the top-level folder that it is given now.
    if lost == [""] and any("/" not in path and not path.endswith(".py") for path in covered):
        return
    if any(path == "" or path in reading.change.head for path in lost):
        message = f"{code(old_command, 90)} is now {code(run.command, 120)}."
        yield _loosening(run, "medium", f"{_NOUNS[run.kind]} narrowed", message)


def _dropped(old: Pipeline, after: list[Run], reading: Reading) -> Iterator[Loosening]:
    last_of_kind = {run.kind: run for run in old.runs if not run.excuse and run.kind != "named"}
    kinds_left = {run.kind for run in after}
    has_task_runner = any(run.tool in _TASK_RUNNERS for run in after)
    for kind, run in last_of_kind.items():
        if kind in kinds_left or (has_task_runner and kind != "tests") or _runs_elsewhere(run, reading):
            continue
        severity: Severity = "high" if kind == "tests" else "medium"
        message = f"{code(run.command, 120)} is gone, and no step or hook of its kind is left."
        yield _loosening(run, severity, f"{_NOUNS[kind]} no longer run", message)._replace(in_base=True)


def _no_longer_triggered(run: Run, reading: Reading) -> Loosening:
    severity: Severity = "low" if re.search("deploy|publish|release", run.path) else "medium"
    message = f"{code(run.command, 90)} no longer runs on pushes or pull requests."
    lines = reading.version(reading.change.head, run.path).lines
    trigger_lines = [number for number, line in enumerate(lines, 1) if line.startswith("on:")]
    loosening = _loosening(run, severity, "Workflow no longer triggered", message)
    return loosening._replace(line=min(trigger_lines, default=None))


def _runs_elsewhere(run: Run, reading: Reading) -> bool:
    """Whether any workflow, action or hook of the head names the tool, and requires a check of its kind."""
    program = run.tool.split()[0]
    holders = reading.head_files_holding([program], ".github", PRE_COMMIT, *GITLAB_PATHS)
    for path in filter(is_pipeline, holders):
        pipeline = read_pipeline(path, reading.version(reading.change.head, path).text)
        if pipeline is None or ("/workflows/" in path and not pipeline.is_gating):
            continue
        if any(other.kind == run.kind and not other.excuse for other in pipeline.runs):
            return True
    return False
