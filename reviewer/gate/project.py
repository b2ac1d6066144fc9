"""Where in a repository the changed project lies, and what its packaging files say."""

import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from reviewer.git.repository import Repository
from reviewer.prose import code, listing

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
    # Projects that the change touches too.
    others: tuple[str, ...] = ()

    def notes(self) -> Iterator[str]:
        others = listing(["the repository's root" if name == "." else code(name) for name in self.others])
        if self.folder != ".":
            rest = f" The change also touches {others}, where no tests were run." if others else ""
            yield f"Only the tests in {code(self.folder)} ran.{rest}"
        elif others:
            yield f"pytest started in the repository's root. No separate run was made for {others}."


ROOT = Project(".")


def find_project(
    repository: Repository, commit: str, files: Collection[str], changed: Sequence[str]
) -> Project:
    """The project with tests of its own that holds most of the changed code."""
    packaged = {_parent(path) for path in files if path.rpartition("/")[2] in PACKAGING_FILES}
    nested = {folder for folder in packaged if folder != "." and not _SAMPLE.search(f"{folder}/")}
    if not nested or not changed:
        return ROOT
    if has_pytest_settings(repository, commit, files, "."):
        # The root's settings are the way to run whatever has none of its own.
        nested = {folder for folder in nested if has_pytest_settings(repository, commit, files, folder)}
    tested = {_owner(path, nested) for path in files if _TEST_FILE.search(path)}
    touched: dict[str, list[str]] = {}
    for path in changed:
        if (owner := _owner(path, tested)) in tested:
            touched.setdefault(owner, []).append(path)
    if not touched:
        return Project(tested.pop() if len(tested) == 1 else ".")
    first, *others = sorted(
        touched, key=lambda name: (-sum(p.endswith(".py") for p in touched[name]), -len(touched[name]), name)
    )
    return Project(first, tuple(others))


def has_pytest_settings(repository: Repository, commit: str, files: Collection[str], folder: str) -> bool:
    def present(*names: str) -> list[str]:
        return [path for name in names if (path := (PurePosixPath(folder) / name).as_posix()) in files]

    shared = [f":(literal){path}" for path in present("pyproject.toml", "setup.cfg", "tox.ini")]
    return bool(
        present(*_PYTEST_FILES)
        or (shared and repository.ask("grep", "-lE", _PYTEST_SECTION, commit, "--", *shared))
    )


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
    """A dotted key of `pyproject.toml`, or None. A broken file is for the test run to report."""
    try:
        value: Any = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def values_of(folder: Path, key: str) -> list[str]:
    """What any packaging file assigns to a key, given as a pattern. TOML, INI and Python write that alike."""
    paths = (folder / name for name in PACKAGING_FILES)
    text = "\n".join(path.read_text("utf-8", "replace") for path in paths if path.is_file())
    assignment = rf"""(?<![\w-])(?:{key})["']?[ \t]*[:=][ \t]*(?:"([^"\n]+)"|'([^'\n]+)'|([\w./-]+))"""
    return ["".join(forms) for forms in re.findall(assignment, text)]
