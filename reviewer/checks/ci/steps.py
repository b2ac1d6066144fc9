"""Checks that a pipeline made optional or narrower, or no longer runs."""

import re
from collections.abc import Iterator

from reviewer.checks.ci.commands import Loosening, Run, coverage_floor, exclusions, targets
from reviewer.checks.ci.pipelines import PRE_COMMIT, Pipeline, is_pipeline, is_workflow, read_pipeline
from reviewer.matching import unpaired
from reviewer.model.results import Severity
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
_GATING = {"pull_request", "pull_request_target", "push", "merge_group", "workflow_call"}


def loosened_steps(reading: Reading) -> Iterator[Loosening]:
    pipelines: list[tuple[SourceFile, Pipeline, Pipeline]] = []
    for file in reading.files:
        if file.role not in ("test", "vendored", "docs") and is_pipeline(file.path):
            old, new = read_pipeline(file.old_path, file.old.text), read_pipeline(file.path, file.new.text)
            if old and new:
                pipelines.append((file, old, new))
    before = [run for _, old, _ in pipelines for run in old.runs]
    after = [run for _, _, new in pipelines for run in new.runs]
    yield from _made_optional(reading, before, after)
    has_unseen_steps = any(new.others - old.others for _, old, new in pipelines)
    for file, old, new in pipelines:
        yield from _narrowed(file, old.runs, new.runs, after)
        yield from _fewer_paths(reading, old.runs, new.runs, after)
        if not has_unseen_steps and (old.triggers & _GATING or file.path == PRE_COMMIT):
            yield from _dropped(reading, old.runs, after)
        if old.triggers & _GATING and not new.triggers & _GATING and old.runs and new.runs:
            message = f"{code(new.runs[0].command, 90)} no longer runs on pushes or pull requests."
            is_minor = re.search("deploy|publish|release", file.path)
            yield Loosening(
                file.path, None, "low" if is_minor else "medium", "Workflow no longer triggered", message
            )


def _required(runs: list[Run], tool: str) -> list[Run]:
    return [run for run in runs if run.tool == tool and not run.excuse]


def _made_optional(reading: Reading, before: list[Run], after: list[Run]) -> Iterator[Loosening]:
    excused, were_excused = ([run for run in runs if run.excuse] for runs in (after, before))
    for run in unpaired(excused, were_excused, lambda run: run.command, lambda run: run.tool):
        required = _required(after, run.tool)
        was_required = len(required) < len(_required(before, run.tool))
        # A second run beside a strict one is there for its report.
        if not was_required and any((other.path, other.job) == (run.path, run.job) for other in required):
            continue
        verb = "may not" if "github." in run.excuse else "cannot"
        message = f"With {code(run.excuse)}, {code(run.command, 120)} {verb} fail the build."
        severity: Severity = "low"
        if was_required:
            severity = "high"
        elif is_workflow(run.path) and not _runs_elsewhere(reading, run):
            severity = "medium"
        yield Loosening(run.path, run.line, severity, f"{_NOUNS[run.kind]} made optional", message)


def _narrowed(file: SourceFile, old: list[Run], new: list[Run], everywhere: list[Run]) -> Iterator[Loosening]:
    for run in new:
        earlier = [other for other in old if other.tool == run.tool]
        same_job = [other for other in earlier if other.job == run.job]
        now = [other for other in new if (other.tool, other.job) == (run.tool, run.job)]
        if not same_job or any(other.command == run.command for other in earlier):
            continue
        floor, old_floor = (max(coverage_floor(r.command) for r in runs) for runs in (now, same_job))
        if floor < old_floor:
            message = f"The coverage that {code(run.tool)} demands falls from {old_floor:g}% to {floor:g}%."
            yield Loosening(
                file.path, run.line, "high" if floor else "medium", "Coverage floor lowered", message
            )
        known = {pair for other in earlier for pair in exclusions(other.command)}
        added = unpaired(
            sorted(exclusions(run.command)),
            sorted(known),
            lambda p: p,
            lambda p: (p[0], p[1].rpartition("/")[2]),
        )
        left_out = [
            code(f"{flag} {value}", 90)
            for flag, value in added
            if not any(
                _runs_instead(other, flag, value) for other in everywhere if other != run and not other.excuse
            )
        ]
        if left_out and len(now) <= len(same_job):
            message = f"{code(run.tool)} now runs with {listing(left_out)}."
            is_minor = file.path == PRE_COMMIT
            yield Loosening(
                file.path, run.line, "low" if is_minor else "medium", f"{_NOUNS[run.kind]} narrowed", message
            )


def _fewer_paths(
    reading: Reading, old: list[Run], new: list[Run], everywhere: list[Run]
) -> Iterator[Loosening]:
    for run in new:
        earlier = [other for other in old if (other.tool, other.job) == (run.tool, run.job)]
        if len(earlier) != 1 or earlier[0].command == run.command or "$" in run.command + earlier[0].command:
            continue
        covered = {path for other in everywhere if other.tool == run.tool for path in targets(other.command)}
        lost = [path for path in targets(earlier[0].command) if not path.startswith(tuple(covered))]
        # A tool with no path finds its own, which may well be the usual folder.
        if lost == [""] and any("/" not in path.rstrip("/") and not path.endswith(".py") for path in covered):
            continue
        if any(not path or _exists(reading, path) for path in lost):
            message = f"{code(earlier[0].command, 90)} is now {code(run.command, 120)}."
            yield Loosening(run.path, run.line, "medium", f"{_NOUNS[run.kind]} narrowed", message)


def _exists(reading: Reading, path: str) -> bool:
    return path in reading.change.head


def _runs_instead(run: Run, flag: str, value: str) -> bool:
    """Whether this run takes up what another leaves out."""
    if flag in ("-k", "-m"):
        wanted = {
            word for f, v in exclusions(run.command) if f == flag and "not " not in v for word in v.split()
        }
        return bool(wanted & set(value.split()) - {"and", "or"})
    return value.rstrip("/") in run.command and (flag, value) not in exclusions(run.command)


def _dropped(reading: Reading, old: list[Run], after: list[Run]) -> Iterator[Loosening]:
    umbrellas = {"tox", "nox", "pre-commit run", "prek run"}
    for run in {run.kind: run for run in old if not run.excuse and run.kind != "named"}.values():
        if any(
            other.kind == run.kind or (other.tool in umbrellas and run.kind != "tests") for other in after
        ):
            continue
        if not _runs_elsewhere(reading, run):
            message = f"{code(run.command, 120)} is gone, and no step or hook of its kind is left."
            severity: Severity = "high" if run.kind == "tests" else "medium"
            yield Loosening(
                run.path, run.line, severity, f"{_NOUNS[run.kind]} no longer run", message, in_base=True
            )


def _runs_elsewhere(reading: Reading, run: Run) -> bool:
    for path in reading.head_files_holding([run.tool.split()[0]], ".github", PRE_COMMIT):
        text = (reading.change.head.read(path) or b"").decode("utf-8-sig", "replace")
        pipeline = read_pipeline(path, text) if is_pipeline(path) else None
        is_gating = pipeline and (pipeline.triggers & _GATING or "/workflows/" not in path)
        if (
            pipeline
            and is_gating
            and any(other.kind == run.kind and not other.excuse for other in pipeline.runs)
        ):
            return True
    return False
