"""Reading workflows, composite actions, pre-commit's hooks and task runners' files for their checks."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviewer.checks.ci.commands import OPAQUE_COMMAND, Run, runs_in
from reviewer.checks.ci.gitlab import is_gitlab_pipeline, read_jobs
from reviewer.checks.ci.yaml_nodes import items_of, line_of, read_table, table_of, text_of

if TYPE_CHECKING:
    from yaml import Node

PRE_COMMIT = ".pre-commit-config.yaml"
_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")
# An `action.yml` at the root is the project's product, and no part of its CI.
_COMPOSITE_ACTION = re.compile(r".+/action\.ya?ml")
_SCRIPT = re.compile(r"(^|/)(Makefile|[Jj]ustfile|tox\.ini)$|(^|/)(test|lint|check|ci)s?\.sh$")
_GATING_TRIGGERS = {"pull_request", "pull_request_target", "push", "merge_group", "workflow_call"}
_ACTIONS = {"pre-commit/action": "pre-commit run", "ruff-action": "ruff", "pyright-action": "pyright"}
# A project's own script is known by its step's name alone.
_NAMED_CHECK = re.compile(r"(?i)run [\w -]{0,60}\b(tests?|test suite|checks?|lint(ers?|ing)?)( \(.*\))?")
_OPAQUE_ACTION = re.compile(r"^\./|test|lint|check(?!out)")


class Pipeline(NamedTuple):
    runs: list[Run]
    # The scripts and actions that we cannot see into, and that might run any check.
    opaque_steps: frozenset[str] = frozenset()
    # Whether it runs for each commit, push or pull request.
    is_gating: bool = False


def is_pipeline(path: str) -> bool:
    if path in (PRE_COMMIT, "noxfile.py") or is_gitlab_pipeline(path):
        return True
    return bool(_WORKFLOW.fullmatch(path) or _COMPOSITE_ACTION.fullmatch(path) or _SCRIPT.search(path))


def is_github_pipeline(path: str) -> bool:
    """Whether a file is a workflow, or a composite action that is kept beside them."""
    return path.startswith(".github/") and path.endswith((".yml", ".yaml")) and is_pipeline(path)


def read_pipeline(path: str, text: str) -> Pipeline | None:
    """Read a file's checks. None is for YAML that does not parse."""
    if path.endswith((".yml", ".yaml")):
        return _read_yaml(path, text)
    if path == "noxfile.py":
        return Pipeline(list(_nox_runs(path, text)))
    if path.endswith("tox.ini"):
        text = _tox_commands(text)
    elif not path.endswith(".sh"):
        # Only recipes run: other lines name targets and dependencies.
        text = re.sub(r"(?m)^\S.*", "", text)
    return Pipeline(list(runs_in(text, path, 1)))


def _read_yaml(path: str, text: str) -> Pipeline | None:
    root = read_table(text)
    if root is None:
        return None
    if is_gitlab_pipeline(path):
        runs, opaque_steps = read_jobs(path, root)
        return Pipeline(runs, opaque_steps, is_gating=True)
    if path == PRE_COMMIT:
        return Pipeline(list(_hook_runs(root)), is_gating=True)
    return _read_workflow(path, text, root)


def _read_workflow(path: str, text: str, root: "dict[str, Node]") -> Pipeline:
    jobs = {name: table_of(node) for name, node in table_of(root.get("jobs")).items()}
    # A composite action is one job without a name.
    jobs[""] = table_of(root.get("runs"))
    runs: list[Run] = []
    opaque_steps: set[str] = set()
    for name, job in jobs.items():
        opaque_steps.add(text_of(job.get("uses")))
        for step in map(table_of, items_of(job.get("steps"))):
            excuse, excuse_line = _excuse(job)
            if not excuse and not _is_judged_later(step, text):
                excuse, excuse_line = _excuse(step)
            runs += [run._replace(excuse_line=excuse_line) for run in _step_runs(step, path, name, excuse)]
            opaque_steps.update(OPAQUE_COMMAND.findall(text_of(step.get("run"))))
            if _OPAQUE_ACTION.search(_action(step)):
                opaque_steps.add(_action(step))
    on = root.get("on")
    triggers = {text_of(on), *table_of(on), *map(text_of, items_of(on))}
    is_gating = bool(triggers & _GATING_TRIGGERS or _COMPOSITE_ACTION.fullmatch(path))
    return Pipeline(runs, frozenset(opaque_steps - {""}), is_gating)


def _action(step: "dict[str, Node]") -> str:
    return text_of(step.get("uses")).partition("@")[0]


def _step_runs(step: "dict[str, Node]", path: str, job: str, excuse: str) -> list[Run]:
    script = step.get("run")
    if script:
        runs = list(runs_in(text_of(script), path, line_of(script), job, excuse))
        title = text_of(step.get("name"))
        if not runs and _NAMED_CHECK.fullmatch(title):
            return [Run(path, line_of(script), job, "named", title, title, excuse)]
        return runs
    for action, command in _ACTIONS.items():
        if _action(step).endswith(action):
            return list(runs_in(command, path, line_of(step["uses"]), job, excuse))
    return []


def _excuse(job_or_step: "dict[str, Node]") -> tuple[str, int | None]:
    """Say what keeps it from failing the build, and on which line."""
    condition = text_of(job_or_step.get("if")).strip("${} ").lower()
    if condition == "false" or condition.startswith("false &&"):
        return "if: false", line_of(job_or_step["if"])
    # A matrix's experimental entries are allowed to fail by design, so `matrix.…` does not count.
    value = text_of(job_or_step.get("continue-on-error"))
    if value.strip("${} ").lower() == "true" or "github." in value:
        return f"continue-on-error: {value}", line_of(job_or_step["continue-on-error"])
    return "", None


def _is_judged_later(step: "dict[str, Node]", workflow: str) -> bool:
    """Whether another step reads this one's outcome, and can fail the job."""
    is_read = f"steps.{text_of(step.get('id'))}.outcome" in workflow
    return is_read and re.search(r"\bexit [1-9$]|setFailed", workflow) is not None


def _hook_runs(root: "dict[str, Node]") -> Iterator[Run]:
    for repository in items_of(root.get("repos")):
        for node in items_of(table_of(repository).get("hooks")):
            hook = table_of(node)
            stages = [text_of(stage) for stage in items_of(hook.get("stages"))]
            excuse = "stages: [manual]" if stages == ["manual"] else ""
            yield from runs_in(
                _hook_command(hook), PRE_COMMIT, line_of(node), text_of(hook.get("id")), excuse
            )


def _hook_command(hook: "dict[str, Node]") -> str:
    words = [text_of(hook.get("entry")) or text_of(hook.get("id")).removesuffix("-check")]
    # A hook that fixes a file still fails.
    words += [text_of(argument) for argument in items_of(hook.get("args")) if text_of(argument) != "--fix"]
    exclude = "".join(text_of(hook.get("exclude")).split())
    if exclude:
        words.append(f"--exclude={exclude}")
    return " ".join(words)


def _tox_commands(text: str) -> str:
    """Blank all but the commands, which keep their line numbers."""
    lines = []
    is_command = False
    for line in text.split("\n"):
        starts_option = bool(line[:1].strip())
        if starts_option:
            is_command = line.startswith("commands")
            line = line.partition("=")[2]
        lines.append(line if is_command else "")
    return "\n".join(lines)


def _nox_runs(path: str, text: str) -> Iterator[Run]:
    for call in re.finditer(r"session\.run\(([^()]*)", text):
        command = " ".join(re.findall(r"""["']([^"'\n]*)["']""", call[1]))
        excuse = "success_codes" if re.search(r"success_codes=\[[\d, ]*\b1\b", call[1]) else ""
        line = text.count("\n", 0, call.start()) + 1
        yield from runs_in(command, path, line, excuse=excuse)
