"""Telling a project whose tests are unittest's or Django's from one whose tests are pytest's."""

import re
from pathlib import PurePosixPath

from reviewer.reading.reading import Reading
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.runner import Runner
from reviewer.runners.unittest.commands import find_commands
from reviewer.runners.unittest.files import ProjectFiles
from reviewer.runners.unittest.runner import Unittest

_PYTEST_FILE = re.compile(r"(^|/)(conftest\.py|\.?pytest\.(ini|toml))$")
_TOOLING_FILE = re.compile(
    r"(pyproject|tox|hatch)\.toml|setup\.(py|cfg)|tox\.ini|noxfile\.py|Makefile|[Jj]ustfile|Pipfile"
    r"|environment\.ya?ml|\.(gitlab-ci|travis)\.yml|.*requirements.*\.(txt|in)|(scripts/)?[\w-]*test[\w.-]*sh"
)
_COMMENT = re.compile(r"(^|\s)#.*")
_NAMES_PYTEST = re.compile(r"(?<![\w.-])py\.?test(?!_cache)|hatch test")
_SETS_UP_PYTEST = re.compile(r"pytest[-_]django|^\[(tool[.:])?pytest[].]", re.MULTILINE)
_IMPORTS_PYTEST = re.compile(r"^[ \t]*(import|from) pytest", re.MULTILINE)
_BARE_TEST = re.compile(r"^(async )?def test(?!_suite\b)", re.MULTILINE)
_PLAIN_TEST_CLASS = re.compile(r"^class (Test\w*)(?:\((?:object)?\))?:", re.MULTILINE)
_BASES = re.compile(r"^[ \t]*class \w+\(([^)]*)\)", re.MULTILINE)


def runner_for(reading: Reading, folder: str, interpreter: Interpreter | None) -> Runner | None:
    """Return the runner of the project in `folder`, or None if pytest is right for it."""
    files = ProjectFiles(reading.change.head, folder)
    if any(_PYTEST_FILE.search(path) for path in files.paths):
        return None
    tooling = _tooling(files)
    if _SETS_UP_PYTEST.search(tooling) or _imports_pytest(files):
        return None
    commands = find_commands(files)
    if not commands:
        return None
    # Without pytest-django or a conftest, pytest cannot run Django's tests, whatever else names it.
    is_django = any(command.is_django for command in commands)
    if not is_django and (_NAMES_PYTEST.search(tooling) or not _has_only_test_cases(files)):
        return None
    return Unittest(reading, folder, interpreter, commands)


def _tooling(files: ProjectFiles) -> str:
    """Return the text of the files that declare and run tools: the project's, and those above it."""
    texts = list(files.workflows)
    project = PurePosixPath(files.folder)
    for folder in (project, *project.parents):
        prefix = f"{folder}/" if folder.name else ""
        for path in files.repository_paths:
            if path.startswith(prefix) and _TOOLING_FILE.fullmatch(path.removeprefix(prefix)):
                # A UTF-16 file has a zero byte beside each letter.
                texts.append(files.repository_text(path).replace("\0", ""))
    return _COMMENT.sub("", "\n".join(texts))


def _imports_pytest(files: ProjectFiles) -> bool:
    paths = [path for path in files.paths if path.endswith(".py") and "test" in path]
    return any(_IMPORTS_PYTEST.search(files.text(path)) for path in paths)


def _has_only_test_cases(files: ProjectFiles) -> bool:
    """Whether there are tests for unittest, and none that only pytest would find."""
    source = "\n".join(files.test_files.values())
    if not re.search(r"\bunittest\b(?!\.mock| import mock)|TestCase\b", source):
        return False
    for path, text in files.test_files.items():
        if PurePosixPath(path).name not in ("testing.py", "testutils.py") and _BARE_TEST.search(text):
            return False
    # A plain class is a mixin if another inherits from it.
    bases = set(re.findall(r"\w+", " ".join(_BASES.findall(source))))
    return bases.issuperset(_PLAIN_TEST_CLASS.findall(source))
