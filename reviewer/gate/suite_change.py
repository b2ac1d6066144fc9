"""What a change does to the tests, their fixtures and pytest's settings, and which tests that can reach."""

import configparser
import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from reviewer.gate.record import Case
from reviewer.gate.suite_source import Definition, SuiteFile, read_suite_file
from reviewer.git.change import Change, ChangedFile
from reviewer.git.snapshot import Blob, Snapshot
from reviewer.measurement.roles import assign_roles, path_role
from reviewer.settings import Settings

Reach = dict[str, Sequence[str] | None]
_SETTINGS_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml")
_SNAPSHOTS = (".ambr", ".snap", ".golden")


class SuiteChange:
    def __init__(self, change: Change, settings: Settings) -> None:
        self.change = change
        roles = assign_roles(change, settings.roles)
        self.code = [file for file in change.files if roles[file.path] == "implementation"]
        self.settings = [file for file in change.files if changes_pytest_settings(file)]
        self.files = [
            file
            for file in change.files
            if roles[file.path] == "test" or path_role(file.path) == "test" or file.path.endswith(_SNAPSHOTS)
        ]
        self._renamed = {file.old_path: file.path for file in change.files if file.old_path}
        self._read: dict[tuple[Snapshot, str], SuiteFile | None] = {}

    @property
    def has_base(self) -> bool:
        return len(self.change.base.tree) > 0

    def path_in_head(self, path: str) -> str:
        return self._renamed.get(path, path)

    def path_in_base(self, path: str) -> str:
        return next((old for old, new in self._renamed.items() if new == path), path)

    def read(self, side: Snapshot, path: str) -> SuiteFile | None:
        if (side, path) not in self._read:
            self._read[side, path] = read_suite_file(side.read(path)) if path.endswith(".py") else None
        return self._read[side, path]

    def definition(self, side: Snapshot, case: Case) -> Definition | None:
        file = self.read(side, case.path)
        return file.tests.get(case.name) if file else None

    def sides(self, file: ChangedFile) -> tuple[SuiteFile | None, SuiteFile | None]:
        return self.read(self.change.base, file.old_path or file.path), self.read(self.change.head, file.path)

    @cached_property
    def steering(self) -> list[ChangedFile]:
        """The changed files that can decide which tests run, and what is reported of them."""
        conftests = [file for file in self.files if PurePosixPath(file.path).name == "conftest.py"]
        return [*(file for file in conftests if self._changes_support(file)), *self.settings]

    @cached_property
    def fresh_tests(self) -> dict[Case, Definition]:
        """The head's tests that are new or edited. One that was only moved or renamed is neither."""
        pairs = [(file.path, *self.sides(file)) for file in self.files]
        known = {test.code for _, old, _ in pairs if old for test in old.tests.values()}
        return {
            Case(path, name): test
            for path, _, new in pairs
            if new
            for name, test in new.tests.items()
            if test.code not in known
        }

    def is_new(self, case: Case) -> bool:
        return self.definition(self.change.base, Case(self.path_in_base(case.path), case.name)) is None

    def gains_a_marker(self, old_case: Case, case: Case) -> bool:
        def marks(side: Snapshot, case: Case) -> set[str]:
            file, test = self.read(side, case.path), self.definition(side, case)
            return (file.marks if file else set()) | (test.marks if test else set())

        return bool(marks(self.change.head, case) - marks(self.change.base, old_case))

    @cached_property
    def old_reach(self) -> Reach:
        """The base's tests that the change edits, removes or gives other surroundings."""
        reach: Reach = {}
        if len({file.path for file in (*self.files, *self.settings)}) == len(self.change.files):
            # With the base's tests put back, this would be the base.
            return reach
        for file in self.files:
            path, (old, new) = file.old_path or file.path, self.sides(file)
            if file.old is None or file in self.steering:
                continue
            if old and old.tests:
                now = new.tests if new else {}
                names = [n for n, test in old.tests.items() if n not in now or now[n].code != test.code]
                if self._changes_support(file):
                    reach[path] = None
                elif names:
                    reach.setdefault(path, [name.rpartition(".")[2] for name in names])
            elif not (file.new and file.new.oid == file.old.oid) and self._changes_support(file):
                reach.update(dict.fromkeys(self._users_of(path)))
        reach.update(dict.fromkeys(str(PurePosixPath(file.path).parent) for file in self.steering))
        return reach

    def _changes_support(self, file: ChangedFile) -> bool:
        old, new = self.sides(file)
        if old is None or new is None:
            return True
        added = new.support.keys() - old.support.keys()
        return bool(old.support.keys() - new.support.keys()) or any(new.support[part] for part in added)

    def _users_of(self, path: str) -> Iterator[str]:
        """The test files that name a helper or data file, or else all in the folder of tests around it."""
        stem = PurePosixPath(path).stem
        users = [name for name, text in self._base_modules.items() if stem in name or stem.encode() in text]
        users = [name for name in users if name != path]
        if users and all((file := self.read(self.change.base, name)) and file.tests for name in users):
            yield from users
        else:
            folders = (str(folder) for folder in reversed(PurePosixPath(path).parents))
            around = next((folder for folder in folders if path_role(f"{folder}/x") == "test"), ".")
            yield around if any(name.startswith(f"{around}/") for name in self._base_modules) else "."

    @cached_property
    def _base_modules(self) -> dict[str, bytes]:
        blobs = self.change.base.blobs()
        return {path: blob.data for path, blob in blobs if path.endswith(".py") and path_role(path) == "test"}

    def suite_of(self, side: Snapshot) -> dict[str, bytes | None]:
        """The files to write over the other commit to give it this one's tests. None removes."""
        paths = [
            path for file in (*self.files, *self.settings) for path in (file.old_path, file.path) if path
        ]
        return {path: side.read(path) for path in paths}


def changes_pytest_settings(file: ChangedFile) -> bool:
    name = PurePosixPath(file.path).name.lstrip(".")
    return name in _SETTINGS_FILES and _pytest_settings(name, file.old) != _pytest_settings(name, file.new)


def _pytest_settings(name: str, blob: Blob | None) -> object:
    text = blob.data.decode("utf-8-sig", errors="replace") if blob else ""
    try:
        if name.endswith(".toml"):
            table = tomllib.loads(text)
            return table.get("pytest") or table.get("tool", {}).get("pytest")
        parser = configparser.ConfigParser(interpolation=None)
        parser.read_string(text)
        return [dict(parser[section]) for section in ("pytest", "tool:pytest") if section in parser]
    except (tomllib.TOMLDecodeError, configparser.Error, AttributeError, RecursionError):
        return text
