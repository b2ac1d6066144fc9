"""The commands that run a project's tests through unittest or Django."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewer.runners.unittest.files import ProjectFiles
from reviewer.runners.unittest.scripts import Script, ways_to_test

_SETTINGS = "DJANGO_SETTINGS_MODULE"
_RUNTESTS = re.compile(r"(^|/)run_?tests\.py$")
# Other names of a project's own runner. They count only where one of its commands starts the file.
_OWN_RUNNER = re.compile(
    r"(^|/)(tests?/(\w*_)?(run|runner|main|suite|all)(_\w*)?|(run_)?all_?tests|test_?(all|runner|suite))\.py$"
)
_LINTER = re.compile(r"flake8|ruff|black|isort|mypy|pylint")
_TEST_SETTINGS = re.compile(r"(^|/)(tests?/(\w+/)?(test_)?settings|test_settings)(/__init__)?\.py$")
_SAMPLE = re.compile(r"(^|/)(examples?|samples?|demos?|docs?|fixtures?|templates?)(_\w+)?/")
_ASSIGNMENT = re.compile(r"(\w+)=(.*)")
_REDIRECTION = re.compile(r"\s\d?[|>].*")
_SHELL_DEFAULT = re.compile(r"\$\{\w+:?-([^{}]*)\}")
_DEFINES_TESTS = re.compile(r"^[ \t]+(async )?def test|\bload_tests\b", re.MULTILINE)


class Command(NamedTuple):
    # What follows `python`.
    arguments: tuple[str, ...]
    is_django: bool
    variables: dict[str, str]
    # Where it starts, from the project's folder.
    folder: str = "."
    # Files that only have a test module's name, such as `testing.py`. They need not be importable.
    helpers: tuple[str, ...] = ()


def find_commands(files: ProjectFiles) -> list[Command]:
    """Return the commands that the project names, or else those that its layout calls for."""
    return named_commands(files) or _by_entry_point(files) or _by_test_settings(files) or _by_discovery(files)


def named_commands(files: ProjectFiles) -> list[Command]:
    for scripts in ways_to_test(files):
        commands: list[Command] = []
        for script in scripts:
            commands += [command for command in _commands_in(script, files) if command not in commands]
        if commands:
            return commands
    return []


def _commands_in(script: Script, files: ProjectFiles) -> Iterator[Command]:
    folder = script.folder
    exported = dict(script.variables)
    for words in _statements(script.lines):
        if words[0] == "cd":
            folder = posixpath.join(folder, words[-1])
        elif words[0] == "export":
            exported.update(_assignments(words[1:]))
        else:
            variables = {**exported, **_assignments(words)}
            command = _command(words, variables, posixpath.normpath(folder), files)
            # One that depends on a matrix, or belongs to another project, is not ours to run.
            if command and not re.search(r"[${]|^(\.\.|/)", " ".join([command.folder, *command.arguments])):
                yield command


def _statements(lines: str) -> Iterator[list[str]]:
    lines = _SHELL_DEFAULT.sub(r"\1", lines.replace("\\\n", " "))
    for statement in re.split(r"\n|&&|;", lines):
        try:
            words = shlex.split(_REDIRECTION.sub("", statement), comments=True)
        except ValueError:
            continue
        if words and words[0] != "echo":
            yield words


def _assignments(words: list[str]) -> dict[str, str]:
    """Return the variables that are set before a command, apart from those that need a shell."""
    variables = {}
    for word in words:
        assignment = _ASSIGNMENT.fullmatch(word)
        if assignment is None:
            break
        if "$" not in word:
            variables[assignment[1]] = assignment[2]
    return variables


def _command(words: list[str], variables: dict[str, str], folder: str, files: ProjectFiles) -> Command | None:
    """Find the runner in a statement, behind whatever starts it: `uv run`, `coverage run`, `python -W`."""
    for index, word in enumerate(words):
        rest = words[index + 1 :]
        name = PurePosixPath(word).name
        is_module = words[index - 1] == "-m"
        if is_module and word == "unittest":
            return Command(("-m", "unittest", *rest), False, variables, folder)
        if rest[:1] == ["test"] and (name == "django-admin" or (is_module and word == "django")):
            return Command(("-m", "django", *rest), True, variables, folder)
        path = posixpath.normpath(posixpath.join(folder, word))
        if rest[:1] == ["test"] and name == "manage.py" and path in files.paths:
            return Command((word, *rest), True, variables, folder)
        program = _file_of_module(word, folder, files) if is_module else path
        has_runners_name = _RUNTESTS.search(program) or _OWN_RUNNER.search(program)
        if has_runners_name and _starts_unittest(program, files) and not _LINTER.search(str(words)):
            start = ("-m", word) if is_module else (word,)
            return Command((*start, *rest), "django" in files.text(program), variables, folder)
    return None


def _file_of_module(module: str, folder: str, files: ProjectFiles) -> str:
    """Return the project's file that `python -m` runs, or "" if it has none."""
    for root in (folder, "src"):
        stem = posixpath.normpath(posixpath.join(root, *module.split(".")))
        for path in (f"{stem}/__main__.py", f"{stem}.py"):
            if path in files.paths:
                return path
    return ""


def _starts_unittest(path: str, files: ProjectFiles) -> bool:
    text = files.text(path)
    if not text or "pytest" in text:
        return False
    # A runner may only call a function of the tests' package.
    package = files.text(posixpath.join(posixpath.dirname(path), "__init__.py"))
    return "django" in text or "unittest" in text or "TextTestRunner" in package


def _by_entry_point(files: ProjectFiles) -> list[Command]:
    paths = [path for path in files.paths if not _SAMPLE.search(path)]
    for path in sorted(paths, key=len):
        if path.count("/") <= 1 and _RUNTESTS.search(path) and _starts_unittest(path, files):
            return [Command((path,), "django" in files.text(path), {})]
    managers = [path for path in paths if PurePosixPath(path).name == "manage.py"]
    managers = [path for path in managers if "django" in files.text(path)]
    if "manage.py" in managers:
        return [Command(("manage.py", "test"), True, {})]
    if len(managers) == 1:
        return [Command(("manage.py", "test"), True, {}, posixpath.dirname(managers[0]))]
    return []


def _by_test_settings(files: ProjectFiles) -> list[Command]:
    candidates = [path for path in files.paths if _TEST_SETTINGS.search(path) and not _SAMPLE.search(path)]
    found = [path for path in candidates if re.search(r"^INSTALLED_APPS\b", files.text(path), re.MULTILINE)]
    if len(found) != 1:
        return []
    module = found[0].removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    labels = {"."}
    modules = _test_modules(files)
    # Without labels, Django would also run an example's tests, which need other settings.
    if any(_SAMPLE.search(path) for path in modules) or found[0].startswith("src/"):
        labels = {path.partition("/")[0].removesuffix(".py") for path in modules if not _SAMPLE.search(path)}
    return [Command(("-m", "django", "test", *sorted(labels)), True, {_SETTINGS: module})]


def _by_discovery(files: ProjectFiles) -> list[Command]:
    """Start discovery wherever it is needed, since it enters no folder that lacks an `__init__.py`."""
    modules = _test_modules(files)
    helpers = tuple(path for path in files.test_files if path not in modules and "test_" not in path)
    paths = set(files.paths)
    searches = set()
    for path in modules:
        start = PurePosixPath(path).parent
        while start.name and f"{start}/__init__.py" in paths:
            start = start.parent
        pattern = "test*.py" if PurePosixPath(path).name.startswith("test") else "*_test.py"
        searches.add((str(start), pattern))
    commands = []
    for folder, pattern in sorted(searches):
        arguments = ("-m", "unittest", "discover", "-s", folder, "-p", pattern)
        commands.append(Command(arguments, False, {}, helpers=helpers))
    return commands


def _test_modules(files: ProjectFiles) -> list[str]:
    return [path for path, text in files.test_files.items() if _DEFINES_TESTS.search(text)]
