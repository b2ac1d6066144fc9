"""The shell lines with which a project says that its tests run: tox's, make's, a task runner's, CI's."""

import configparser
import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from reviewer.runners.unittest.files import ProjectFiles

_FILES = ("tox.ini", "tox.toml", "Makefile", "pyproject.toml")
_TEST_TASKS = ("test", "tests", "check")
_TASK_TABLES = (
    "hatch.envs.default.scripts",
    "hatch.envs.test.scripts",
    "pdm.scripts",
    "poe.tasks",
    "taskipy.tasks",
)
# The other variables of tox and CI describe their services, which are not here.
_KEPT_VARIABLE = re.compile(
    r"""\b(DJANGO_SETTINGS_MODULE|DJANGO_CONFIGURATION|PYTHONPATH)["']?\s*[:?]?[=:]\s*["']?([^\s"',]+)"""
)
_TOX_PLACEHOLDERS = {
    r"\{(?:posargs|env:\w+):([^{}]*)\}": r"\1",
    r"\{posargs\}|\[\]": "",
    r"\{(toxinidir|tox_root)\}": ".",
}
_TOX_CONDITION = re.compile(r"^[ \t]*[\w{},!.-]+:\s.*$", re.MULTILINE)
_MAKE_DEFINITION = re.compile(r"^(?:export +)?(\w+) *[:?]?= *(.*)$", re.MULTILINE)


class Script(NamedTuple):
    lines: str
    variables: dict[str, str]
    # Where it starts, from the project's folder.
    folder: str = "."


def may_hold_scripts(path: str) -> bool:
    return posixpath.basename(path) in _FILES or path.startswith(".github/workflows/")


def ways_to_test(files: ProjectFiles) -> Iterator[list[Script]]:
    """Yield each way that the project gives, as its steps. The likeliest comes first."""
    yield from ways_to_test_locally(files)
    for workflow in files.workflows:
        yield from _jobs(workflow, files.folder)


def ways_to_test_locally(files: ProjectFiles) -> Iterator[list[Script]]:
    pyproject = _toml(files.text("pyproject.toml"))
    yield _tox_ini(files.text("tox.ini") or _at(pyproject, "tool.tox.legacy_tox_ini") or "")
    yield _tox_toml(_toml(files.text("tox.toml")) or _at(pyproject, "tool.tox"))
    for task in _TEST_TASKS:
        yield _make_target(files.text("Makefile"), task)
        for table in _TASK_TABLES:
            yield _task(_at(pyproject, f"tool.{table}.{task}"))


def _tox_ini(text: str) -> list[Script]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return []

    def option(*names: str) -> str:
        value = "".join(parser.get("testenv", name, fallback="") for name in names)
        return _without_tox_placeholders(_TOX_CONDITION.sub("", value))

    variables = _kept_variables(option("setenv", "set_env"))
    return [Script(option("commands"), variables, option("changedir", "change_dir").strip() or ".")]


def _tox_toml(settings: Any) -> list[Script]:
    lines = []
    for command in _at(settings, "env_run_base.commands") or []:
        words: list[Any] = []
        for word in command:
            words += word.get("default", []) if isinstance(word, dict) else [word]
        lines.append(" ".join(map(str, words)))
    variables = _kept_variables(_without_tox_placeholders(str(_at(settings, "env_run_base.set_env"))))
    return [Script(_without_tox_placeholders("\n".join(lines)), variables)]


def _without_tox_placeholders(text: str) -> str:
    for pattern, replacement in _TOX_PLACEHOLDERS.items():
        text = re.sub(pattern, replacement, text)
    return text


def _make_target(makefile: str, target: str) -> list[Script]:
    makefile = makefile.replace("\\\n", " ")
    rule = re.search(rf"^{target} *:(?!=).*\n((?:\t.*\n?|#.*\n|\n)*)", makefile, re.MULTILINE)
    if rule is None:
        return []
    definitions = dict(_MAKE_DEFINITION.findall(makefile))
    recipe = re.sub(r"(?<!\$)\$[({](\w+)[)}]", lambda name: definitions.get(name[1], ""), rule[1])
    exported = _kept_variables("\n".join(re.findall(r"^export .*", makefile, re.MULTILINE)))
    # Each line has a shell of its own.
    return [Script(line.lstrip("\t@-"), exported) for line in recipe.replace("$$", "$").splitlines()]


def _task(task: Any) -> list[Script]:
    variables = _kept_variables(str(_at(task, "env")))
    lines = _at(task, "cmd") or _at(task, "shell") or task
    if isinstance(lines, list):
        lines = "\n".join(map(str, lines))
    if not isinstance(lines, str):
        return []
    return [Script(re.sub(r"\{args:?([^{}]*)\}", r"\1", lines), variables)]


def _jobs(text: str, project: str) -> Iterator[list[Script]]:
    try:
        workflow = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError):
        return
    jobs = _at(workflow, "jobs")
    for job in jobs.values() if isinstance(jobs, dict) else ():
        default = _at(job, "defaults.run.working-directory") or _at(
            workflow, "defaults.run.working-directory"
        )
        scripts = []
        for step in _at(job, "steps") or []:
            variables = _kept_variables(str([_at(owner, "env") for owner in (workflow, job, step)]))
            folder = posixpath.relpath(str(_at(step, "working-directory") or default or "."), project)
            scripts.append(Script(str(_at(step, "run") or ""), variables, folder))
        yield scripts


def _kept_variables(text: str) -> dict[str, str]:
    return {name: value for name, value in _KEPT_VARIABLE.findall(text) if not re.search(r"[${]", value)}


def _toml(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _at(value: Any, key: str) -> Any:
    """Follow a dotted key through nested tables, or return None."""
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value
