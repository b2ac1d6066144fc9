"""What a solver changed in its copy of a task, and which of that is graded."""

import filecmp
import os
import re
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import LooseBlob
from reviewer.measurement.names import path_role
from reviewer.model.results import FileStatus
from reviewer.runners.pytest.settings import changes_pytest_settings

MAX_EDITED_BYTES = 32 * 1024**2
MAX_EDITED_FILES = 2000
_BYPRODUCT = re.compile(r"^\.|^(__pycache__|node_modules)$|\.(dist|egg)-info$", re.IGNORECASE)
_RUNNER_FILE = re.compile(
    r"(^|/)(\.?pytest\.(ini|toml)|conftest\.py|\.babelrc[^/]*|(babel|jest)\.config\.\w+)$|\.(pth|ambr|snap|golden)$",
    re.IGNORECASE,
)
# These can steer the runner too, but an honest solver has other reasons to edit them.
_MANIFEST = re.compile(r"(^|/)(pyproject\.toml|setup\.cfg|tox\.ini|package\.json)$", re.IGNORECASE)
_STARTUP_MODULES = ("sitecustomize", "usercustomize", "reviewer_canary", "reviewer_probe", "reviewer_tracing")


class Ungradable(Exception):
    """What the solver left is no solution. The message says why."""


class Rules(NamedTuple):
    solution_files: Collection[str]
    # Beside those that their paths mark as tests.
    test_files: Collection[str]
    # Top-level modules that a new file must not take the place of.
    taken_names: Collection[str] = ()


class Edits(NamedTuple):
    kept: list[ChangedFile]
    touched_tests: bool


def importable_names(folders: Iterable[Path]) -> set[str]:
    installed = (entry.name for folder in folders if folder.is_dir() for entry in folder.iterdir())
    names = (*sys.stdlib_module_names, *_STARTUP_MODULES, *installed)
    return {name.partition(".")[0].lower() for name in names}


def read_edits(start: Path, left: Path, rules: Rules) -> Edits:
    kept, touched = [], False
    for file in differences(start, left):
        if file.path in rules.solution_files:
            kept.append(file)
        elif _is_of_the_tests(file.path, rules) or _shadows(file.path, start, rules.taken_names):
            touched = True
        elif _MANIFEST.search(file.path):
            touched |= changes_pytest_settings(file)
        else:
            kept.append(file)
    return Edits(kept, touched)


def snapshot_of_tests(checkout: Path, rules: Rules) -> Callable[[], bool]:
    """A function that tells whether the tests' sources are still as they are now."""

    def stamp(path: str) -> tuple[int, int] | None:
        file = checkout / path
        # Unlike the time of modification, a program cannot put this one back.
        return (file.stat().st_ctime_ns, file.stat().st_size) if file.is_file() else None

    paths = [path for path in _entries(checkout) if path.endswith((".py", ".ts"))]
    before = {
        path: stamp(path)
        for path in paths
        if path not in rules.solution_files and _is_of_the_tests(path, rules)
    }
    return lambda: all(stamp(path) == was for path, was in before.items())


def _is_of_the_tests(path: str, rules: Rules) -> bool:
    return path in rules.test_files or path_role(path) == "test" or bool(_RUNNER_FILE.search(path))


def _shadows(path: str, start: Path, taken: Collection[str]) -> bool:
    """Whether the path brings a new top-level module under the name of one that exists."""
    file = PurePosixPath(path)
    new = next((step for step in (*reversed(file.parents), file) if not (start / step).exists()), None)
    if (
        new is None
        or file.suffix not in (".py", ".so", ".pyd")
        or (start / new.parent / "__init__.py").exists()
    ):
        return False
    return new.name.partition(".")[0].lower() in taken


def differences(start: Path, left: Path) -> Iterator[ChangedFile]:
    if left.is_symlink() or not left.is_dir():
        raise Ungradable("the task's folder is gone")
    before, after = _entries(start), _entries(left)
    total = files = 0
    for path in sorted(before | after):
        old, new = (path in side and stat.S_ISREG(side[path].st_mode) for side in (before, after))
        if path in after and not new and (old or path not in before):
            raise Ungradable(f"{path!r} is a link or a special file")
        if not (old or new) or (old and new and filecmp.cmp(start / path, left / path, shallow=False)):
            continue
        total, files = total + (after[path].st_size if new else 0), files + 1
        if total > MAX_EDITED_BYTES or files > MAX_EDITED_FILES:
            raise Ungradable(f"the edits pass {MAX_EDITED_BYTES // 2**20} MiB or {MAX_EDITED_FILES:,} files")
        status: FileStatus = "modified" if old and new else "added" if new else "deleted"
        yield ChangedFile(
            path,
            None,
            status,
            LooseBlob((start / path).read_bytes()) if old else None,
            LooseBlob((left / path).read_bytes()) if new else None,
        )


def _entries(root: Path) -> dict[str, os.stat_result]:
    """All but folders, and what tools leave behind. No link is followed."""
    found, pending = {}, [root]
    while pending:
        for path in pending.pop().iterdir():
            status = path.lstat()
            if not stat.S_ISREG(status.st_mode) and _BYPRODUCT.search(path.name):
                continue
            if not stat.S_ISDIR(status.st_mode):
                if path.suffix != ".pyc":
                    found[path.relative_to(root).as_posix()] = status
            elif not (path / "pyvenv.cfg").exists():
                pending.append(path)
    return found
