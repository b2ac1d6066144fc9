"""Reading the jobs of GitLab CI for their checks."""

import re
from typing import TYPE_CHECKING

from reviewer.checks.ci.commands import OPAQUE_COMMAND, Run, runs_in
from reviewer.checks.ci.yaml_nodes import items_of, line_of, table_of, text_of

if TYPE_CHECKING:
    from yaml import Node

GITLAB_PATHS = (".gitlab-ci.yml", ".gitlab")
_PIPELINE = re.compile(r"(.+/)?[^/]*\.gitlab-ci\.ya?ml|\.gitlab/ci/.+\.ya?ml")
# Anchors and `extends` can form a cycle.
_MAX_TEMPLATES = 50


def is_gitlab_pipeline(path: str) -> bool:
    return _PIPELINE.fullmatch(path) is not None


def read_jobs(path: str, root: "dict[str, Node]") -> tuple[list[Run], frozenset[str]]:
    """Return a file's checks, and the scripts and included files that we cannot see into."""
    runs: list[Run] = []
    opaque_steps: set[str] = set()
    for name, node in root.items():
        # A name with a dot is a template, which runs only as part of another job.
        if name.startswith("."):
            continue
        job = _with_templates(node, root)
        excuse, excuse_line = _excuse(job)
        for command in _commands(job.get("before_script")) + _commands(job.get("script")):
            for run in runs_in(text_of(command), path, line_of(command), name, excuse):
                runs.append(run._replace(excuse_line=excuse_line))
            opaque_steps.update(OPAQUE_COMMAND.findall(text_of(command)))
    for included in _one_or_many(root.get("include")):
        opaque_steps.add(text_of(included))
        opaque_steps.update(map(text_of, table_of(included).values()))
    return runs, frozenset(opaque_steps - {""})


def _with_templates(node: "Node", root: "dict[str, Node]") -> "dict[str, Node]":
    """Return a job's keys, and those that it takes from anchors and `extends`."""
    job: dict[str, Node] = {}
    pending = [node]
    for _ in range(_MAX_TEMPLATES):
        if not pending:
            break
        table = table_of(pending.pop())
        job = table | job
        names = map(text_of, _one_or_many(table.get("extends")))
        pending += [root[name] for name in names if name in root]
        pending += _one_or_many(table.get("<<"))
    return job


def _excuse(job: "dict[str, Node]") -> tuple[str, int | None]:
    """Say what keeps a job from failing the pipeline, and on which line."""
    allowed = job.get("allow_failure")
    if allowed:
        is_allowed = text_of(allowed).lower() in ("true", "yes")
        return ("allow_failure: true", line_of(allowed)) if is_allowed else ("", None)
    when = job.get("when")
    if when and text_of(when) in ("manual", "never"):
        return f"when: {text_of(when)}", line_of(when)
    return "", None


def _commands(script: "Node | None") -> "list[Node]":
    """List a script's lines. An anchor puts a list among them."""
    commands = []
    for item in _one_or_many(script):
        commands += _one_or_many(item)
    return commands


def _one_or_many(node: "Node | None") -> "list[Node]":
    if node is None:
        return []
    return items_of(node) or [node]
