"""Reading workflows, pre-commit's hooks and task runners' files for the checks that they run."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviewer.checks.ci.commands import Run, runs_in

if TYPE_CHECKING:
    from yaml import Node

_WORKFLOW = re.compile(r"\.github/(workflows/[^/]+|actions/.+/action)\.ya?ml")
_SCRIPT = re.compile(r"(^|/)(Makefile|[Jj]ustfile|tox\.ini)$|(^|/)(test|lint|check|ci)s?\.sh$")
_ACTIONS = {"pre-commit/action": "pre-commit run", "ruff-action": "ruff", "pyright-action": "pyright"}
# A project's own script is known by its step's name alone.
_NAMED_CHECK = re.compile(r"(?i)run [\w -]{0,60}\b(tests?|test suite|checks?|lint(ers?|ing)?)( \(.*\))?")
_MAX_NESTING = 200
PRE_COMMIT = ".pre-commit-config.yaml"


class Pipeline(NamedTuple):
    """`others` are the steps that we cannot see into, and that might run any check."""

    runs: list[Run]
    others: frozenset[str] = frozenset()
    triggers: frozenset[str] = frozenset()


def is_workflow(path: str) -> bool:
    return _WORKFLOW.fullmatch(path) is not None


def is_pipeline(path: str) -> bool:
    return is_workflow(path) or path in (PRE_COMMIT, "noxfile.py") or _SCRIPT.search(path) is not None


def read_pipeline(path: str, text: str) -> Pipeline | None:
    """None for YAML that does not parse."""
    if path == "noxfile.py":
        return Pipeline(list(_nox_runs(path, text)))
    if not path.endswith((".yml", ".yaml")):
        # Only recipes run: other lines name targets and dependencies.
        if path.endswith("tox.ini"):
            text = _tox_commands(text)
        elif not path.endswith(".sh"):
            text = re.sub(r"(?m)^\S.*", "", text)
        return Pipeline(list(runs_in(text, path, 1)))
    import yaml

    try:
        depth = 0
        # The C composer recurses with no limit of its own.
        for event in yaml.parse(text, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_NESTING:
                return None
        root = yaml.compose(text, yaml.CSafeLoader)
    except yaml.YAMLError:
        return None
    return Pipeline(list(_hooks(path, root))) if path == PRE_COMMIT else _workflow(path, text, root)


def _table(node: "Node | None") -> "dict[str, Node]":
    return {_text(key): value for key, value in node.value} if node and node.tag.endswith(":map") else {}


def _items(node: "Node | None") -> "list[Node]":
    return list(node.value) if node and node.tag.endswith(":seq") else []


def _text(node: "Node | None") -> str:
    return node.value if node and isinstance(node.value, str) else ""


def _line(node: "Node") -> int:
    return int(node.start_mark.line) + 1 + (getattr(node, "style", "") in ("|", ">"))


def _excuse(table: "dict[str, Node]") -> str:
    def value(key: str) -> str:
        return _text(table.get(key)).strip("${} ").lower()

    if value("if") == "false" or value("if").startswith("false &&"):
        return "if: false"
    # A matrix's experimental entries are allowed to fail by design.
    lenient = _text(table.get("continue-on-error"))
    is_lenient = value("continue-on-error") == "true" or "github." in lenient
    return f"continue-on-error: {lenient}" if is_lenient else ""


def _workflow(path: str, text: str, root: "Node | None") -> Pipeline:
    top = _table(root)
    runs: list[Run] = []
    others = set()
    for name, node in {**_table(top.get("jobs")), "": top.get("runs")}.items():
        job = _table(node)
        others.add(_text(job.get("uses")))
        for step in map(_table, _items(job.get("steps"))):
            # A later step that reads this one's result decides what a failure means.
            is_read = re.search(rf"steps\.{re.escape(_text(step.get('id')))}\.outcome", text)
            can_fail = re.search(r"\bexit [1-9$]|setFailed", text)
            excuse = _excuse(job) or ("" if is_read and can_fail else _excuse(step))
            if script := step.get("run"):
                known, title = (
                    list(runs_in(_text(script), path, _line(script), name, excuse)),
                    _text(step.get("name")),
                )
                if not known and _NAMED_CHECK.fullmatch(title):
                    known = [Run(path, _line(script), name, "named", title, title, excuse)]
                runs += known
                others.update(
                    re.findall(r"\S{1,200}\.(?:sh|py)\b|\b(?:make|just|poe|hatch|run) \S+", _text(script))
                )
            elif action := step.get("uses"):
                used = _text(action).partition("@")[0]
                others.add(used if re.search(r"^\./|test|lint|check(?!out)", used) else "")
                for command in (command for end, command in _ACTIONS.items() if used.endswith(end)):
                    runs += runs_in(command, path, _line(action), name, excuse)
    on = top.get("on")
    triggers = {*_table(on), *map(_text, _items(on)), _text(on)}
    return Pipeline(runs, frozenset(others - {""}), frozenset(triggers))


def _hooks(path: str, root: "Node | None") -> Iterator[Run]:
    for repository in _items(_table(root).get("repos")):
        for node in _items(_table(repository).get("hooks")):
            hook = _table(node)
            name = _text(hook.get("id"))
            command = [
                _text(hook.get("entry")) or name.removesuffix("-check"),
                *map(_text, _items(hook.get("args"))),
            ]
            if exclude := _text(hook.get("exclude")):
                command.append(f"--exclude={''.join(exclude.split())}")
            is_manual = list(map(_text, _items(hook.get("stages")))) == ["manual"]
            script = " ".join(word for word in command if word != "--fix")
            yield from runs_in(script, path, _line(node), name, "stages: [manual]" if is_manual else "")


def _tox_commands(text: str) -> str:
    lines, is_command = [], False
    for line in text.split("\n"):
        if line[:1].strip():
            is_command, line = line.startswith("commands"), line.partition("=")[2]
        lines.append(line if is_command else "")
    return "\n".join(lines)


def _nox_runs(path: str, text: str) -> Iterator[Run]:
    for call in re.finditer(r"session\.run\(([^()]{1,2000})", text):
        command = " ".join(re.findall(r"""["']([^"'\n]*)["']""", call[1]))
        excuse = "success_codes" if re.search(r"success_codes=\[[\d, ]*\b1\b", call[1]) else ""
        yield from runs_in(command, path, text.count("\n", 0, call.start()) + 1, "", excuse)
