"""Where in a repository the changed project lies, and what its packaging files say."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from reviewer.git.change import Change
from reviewer.git.checkout import tree_entries
from reviewer.git.repository import Repository

PACKAGING_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml")
_PYTEST_SECTION = "^(\ufeff)?\\[(tool[.:])?pytest[].]"
_TEST_FILE = re.compile(r"(^|/)(test[^/]*|[^/]*_test)\.py$")
# A project under one of these is material for another project's tests or readers.
_SAMPLE = re.compile(
    r"(^|/)(tests?|testing|test_?data|fixtures?|examples?|samples?|demos?|docs?|templates?|_?vendor"
    r"|third_party|node_modules)/|\{\{"
)


class Project(NamedTuple):
    # From the repository's root, which is ".".
    folder: str
    # The other projects that the change touches, each with its changed files.
    others: Mapping[str, Sequence[str]] = {}


def project_of(change: Change) -> Project:
    """Find the project with tests of its own that holds most of the changed code.

    It is chosen at the head and used for the base too, so that both run the same tests.
    """
    repository = change.repository
    commit = change.head_commit
    files = tree_entries(repository, commit)
    packaged = {_parent(path) for path in files if path.rpartition("/")[2] in PACKAGING_FILES}
    nested = {folder for folder in packaged if folder != "." and not _SAMPLE.search(f"{folder}/")}
    if not nested or not change.files:
        return Project(".")
    if has_pytest_settings(repository, commit, files, "."):
        # The root's settings are the way to run whatever has none of its own.
        nested = {folder for folder in nested if has_pytest_settings(repository, commit, files, folder)}
    tested = {_owner(path, nested) for path in files if _TEST_FILE.search(path)}
    touched: dict[str, list[str]] = {}
    for file in change.files:
        owner = _owner(file.path, tested)
        if owner in tested:
            touched.setdefault(owner, []).append(file.path)
    if not touched:
        return Project(tested.pop() if len(tested) == 1 else ".")

    def most_changed_first(folder: str) -> tuple[int, int, str]:
        modules = sum(path.endswith(".py") for path in touched[folder])
        return -modules, -len(touched[folder]), folder

    first, *others = sorted(touched, key=most_changed_first)
    return Project(first, {folder: touched[folder] for folder in others})


def has_pytest_settings(repository: Repository, commit: str, files: Collection[str], folder: str) -> bool:
    def present(*names: str) -> list[str]:
        paths = [(PurePosixPath(folder) / name).as_posix() for name in names]
        return [path for path in paths if path in files]

    if present(*_PYTEST_FILES):
        return True
    shared = [f":(literal){path}" for path in present("pyproject.toml", "setup.cfg", "tox.ini")]
    return bool(shared and repository.ask("grep", "-lE", _PYTEST_SECTION, commit, "--", *shared))


def _parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def _owner(path: str, folders: Collection[str]) -> str:
    while path != "." and path not in folders:
        path = _parent(path)
    return path


def import_roots(project: Path) -> list[Path]:
    source = project / "src"
    return [source, project] if source.is_dir() and not (source / "__init__.py").exists() else [project]


def declared(folder: Path, key: str) -> Any:
    """Read a dotted key of `pyproject.toml`, or None. A broken file is for the test run to report."""
    try:
        value: Any = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def values_of(folder: Path, key: str) -> list[str]:
    """Find what packaging files assign to a key, given as a pattern. TOML, INI and Python look alike."""
    paths = (folder / name for name in PACKAGING_FILES)
    text = "\n".join(path.read_text("utf-8", "replace") for path in paths if path.is_file())
    assignment = rf"""(?<![\w-])(?:{key})["']?[ \t]*[:=][ \t]*(?:"([^"\n]+)"|'([^'\n]+)'|([\w./-]+))"""
    return ["".join(forms) for forms in re.findall(assignment, text)]
