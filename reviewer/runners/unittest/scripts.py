"""The shell lines with which a project says that its tests run: tox's, make's, a script's, CI's."""

import ast
import configparser
import posixpath
import re
import shlex
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from reviewer.languages.python.parse import parse_native
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.runners.unittest.files import ProjectFiles

_FILES = ("tox.ini", "tox.toml", "Makefile", "pyproject.toml", "noxfile.py", "justfile", "Justfile")
_TEST_SCRIPT = re.compile(r"((scripts?|bin|tools)/)?(run[-_]?)?tests?(\.sh)?")
_STARTED_FILE = re.compile(r"(?:^|&&|;|\b(?:sh|bash|run|python[\d.]*)\s)\s*(?=([\w./-]+))", re.MULTILINE)
_SHELL_START = re.compile(r"#!.*sh\b")
_ALL_ARGUMENTS = re.compile(r"""\s"?\$\{?[@*]\}?"?""")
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
    name = posixpath.basename(path)
    if name in _FILES or name.endswith(".sh") or _TEST_SCRIPT.fullmatch(name):
        return True
    return path.startswith(".github/workflows/")


def ways_to_test(files: ProjectFiles) -> Iterator[list[Script]]:
    """Yield each way that the project gives, as its steps. The likeliest comes first."""
    yield from ways_to_test_locally(files)
    yield from ways_to_test_in_ci(files)


def ways_to_test_in_ci(files: ProjectFiles) -> Iterator[list[Script]]:
    for workflow in files.workflows:
        yield from _jobs(workflow, files.folder)


def ways_to_test_locally(files: ProjectFiles) -> Iterator[list[Script]]:
    for scripts in _local_ways(files):
        yield [*scripts, *_started_files(scripts, files)]


def _local_ways(files: ProjectFiles) -> Iterator[list[Script]]:
    pyproject = _toml(files.text("pyproject.toml"))
    yield _tox_ini(files.text("tox.ini") or _at(pyproject, "tool.tox.legacy_tox_ini") or "")
    yield _tox_toml(_toml(files.text("tox.toml")) or _at(pyproject, "tool.tox"))
    for task in _TEST_TASKS:
        yield _make_target(files.text("Makefile"), task)
        for table in _TASK_TABLES:
            yield _task(_at(pyproject, f"tool.{table}.{task}"))
        yield _just_recipe(files.text("justfile") or files.text("Justfile"), task)
        yield _nox_session(files.text("noxfile.py"), task)
    for path in filter(_TEST_SCRIPT.fullmatch, files.paths):
        yield [Script(f"./{path}", {})]


def _started_files(scripts: list[Script], files: ProjectFiles) -> Iterator[Script]:
    """Yield the lines of the project's shell scripts that these start, and its calls of `pytest.main`."""
    for script in scripts:
        for name in _STARTED_FILE.findall(script.lines):
            path = posixpath.normpath(posixpath.join(script.folder, name))
            text = files.text(path) if path in files.paths else ""
            if path.endswith(".py"):
                yield script._replace(lines=_commands_in_python(_parsed(text)))
            elif path.endswith(".sh") or _SHELL_START.match(text):
                yield script._replace(lines=_ALL_ARGUMENTS.sub("", text))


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
    recipes = "\n".join(_recipes(makefile, target, set()))
    definitions = dict(_MAKE_DEFINITION.findall(makefile))
    recipe = re.sub(r"(?<!\$)\$[({](\w+)[)}]", lambda name: definitions.get(name[1], ""), recipes)
    exported = _kept_variables("\n".join(re.findall(r"^export .*", makefile, re.MULTILINE)))
    # Each line has a shell of its own.
    return [Script(line.lstrip("\t@-"), exported) for line in recipe.replace("$$", "$").splitlines()]


def _just_recipe(justfile: str, name: str) -> list[Script]:
    recipes = "\n".join(_recipes(justfile.replace("\\\n", " "), name, set()))
    # Parameters such as `*args` are mostly empty.
    recipes = re.sub(r"\s\{\{\s*(args|flags)\s*\}\}", "", recipes, flags=re.IGNORECASE)
    return [Script(line.lstrip("\t @-"), {}) for line in recipes.splitlines()]


def _recipes(text: str, target: str, seen: set[str]) -> Iterator[str]:
    """Yield the recipes that make or just runs for a target: those of its prerequisites, then its own."""
    pattern = rf"^@?{re.escape(target)}(?: [^:\n]*)?:(?!=)([^#\n]*).*\n?((?:[ \t].*\n?|#.*\n|\n)*)"
    rule = re.search(pattern, text, re.MULTILINE)
    if rule is None or target in seen:
        return
    seen.add(target)
    for prerequisite in rule[1].split():
        yield from _recipes(text, prerequisite, seen)
    yield rule[2]


def _nox_session(noxfile: str, name: str) -> list[Script]:
    sessions = [node for node in _parsed(noxfile).body if isinstance(node, ast.FunctionDef)]
    return [Script(_commands_in_python(session), {}) for session in sessions if session.name == name]


def _commands_in_python(tree: ast.AST) -> str:
    """Return the calls of `session.run` and `pytest.main` as shell lines."""
    lines = []
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call):
            continue
        function = ast.unparse(call.func)
        if function == "session.run":
            lines.append(_shell_words(call.args))
        elif function == "pytest.main":
            lines.append(f"pytest {_shell_words(call.args)}")
    return "\n".join(lines)


def _shell_words(arguments: list[ast.expr]) -> str:
    words = []
    for argument in arguments:
        if isinstance(argument, ast.Constant):
            words.append(shlex.quote(str(argument.value)))
        elif isinstance(argument, ast.List | ast.Tuple):
            words.append(_shell_words(argument.elts))
        elif ast.unparse(argument) != "*session.posargs":
            # As with a shell's variable, only running the file would tell the value.
            words.append("$UNKNOWN")
    return " ".join(words)


def _parsed(source: str) -> ast.Module:
    try:
        return parse_native(source)
    except Unmeasurable:
        return ast.Module([], [])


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
