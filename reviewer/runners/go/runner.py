"""`go test` as a runner, and the modules whose tests a change calls for."""

import os
import re
import shutil
from functools import cached_property
from pathlib import Path
from posixpath import basename, dirname, join, normpath, relpath

from reviewer.languages.go.conventions import is_passed_over
from reviewer.languages.go.modules import module_at
from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.collection import folders_above
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths
from reviewer.reading.source import SourceFile
from reviewer.runners import unknown
from reviewer.runners.discovery import has_tests_in
from reviewer.runners.go.events import DOES_NOT_BUILD
from reviewer.runners.go.packages import in_module
from reviewer.runners.prepare import prepared
from reviewer.runners.record import Record
from reviewer.runners.runner import Ability, Overlay, Runner, RunnerOptions, Selection, Suite

_FAMILY = "go"
# Source that a package compiles or embeds.
_BUILT_IN = (".go", ".s", ".c", ".h", ".sql")
_NO_DOWNLOAD = re.compile(
    r"module lookup disabled by GOPROXY|GOPROXY list is|toolchain not available"
    r"|(@v\d\S*|download go\d\S*|verifying \S+): "
    r".*(Get \"|reading (https?|file):|dial tcp|git (ls-remote|fetch))"
)
_TOO_OLD = re.compile(r"requires go ?>= ?(\S+) \(running go ([\w.]+)")
_NO_C_COMPILER = re.compile(r"C compiler \S+ not found")


class GoTest(Runner):
    name = "go test"
    activity = "Running go test"
    family = _FAMILY
    abilities = frozenset(Ability)

    def __init__(self, reading: Reading, folder: str) -> None:
        self._reading = reading
        self._folder = folder
        self.source = f"go test in {code(folder)}" if folder else "go test"

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        # It loads the parser, which most changes do not need.
        from reviewer.runners.go.run import run_module

        if not self.is_installed():
            return Record(gap="`go` is not on PATH; install Go, or pass `--test-command`")
        with prepared(self._reading, commit, overlay, interpreter=None, seconds=seconds) as place:
            manifest = join(self._folder, "go.mod")
            if not (place.checkout / manifest).is_file():
                return Record(gap=f"this commit has no {code(manifest)}")
            record = run_module(self._reading, in_module(place, self._folder), seconds, selection)
        record.notes += place.notes
        return record

    def is_installed(self) -> bool:
        return shutil.which("go") is not None

    def describe_environment(self) -> str | None:
        program = shutil.which("go")
        if program is None:
            return None
        status = Path(program).stat()
        variables = sorted(item for item in os.environ.items() if item[0].startswith(("GO", "CGO_")))
        return repr([self._folder, program, status.st_size, status.st_mtime_ns, variables])

    def remedy(self, cause: str) -> str | None:
        # A test's own failure may quote any of these.
        if not cause.startswith((DOES_NOT_BUILD, "go: ")):
            return None
        too_old = _TOO_OLD.search(cause)
        if too_old:
            return (
                f"the module needs Go {code(too_old[1])}, and this is {code(too_old[2])}; install a newer one"
            )
        if _NO_DOWNLOAD.search(cause):
            return "a module could not be downloaded; run `go mod download` on the reviewed branch"
        if _NO_C_COMPILER.search(cause):
            return "cgo finds no C compiler; install one"
        return None

    def is_missing_name(self, cause: str) -> bool:
        return cause.startswith(DOES_NOT_BUILD)


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    """Return a suite for each module that the change touches, and for those that are built on one."""
    modules = _Modules(reading)
    covers: dict[str, list[str]] = {}
    left_over = []
    for file in reading.files:
        folders = modules.called_for_by(file)
        if not folders and file.family == _FAMILY:
            left_over.append(file.path)
        for folder in folders:
            paths = covers.setdefault(folder, [])
            if _is_for_go(file, reading):
                paths.append(file.path)
    suites = [Suite(GoTest(reading, folder), tuple(paths)) for folder, paths in sorted(covers.items())]
    return [*suites, *unknown.go_not_run(reading, left_over)]


def _is_for_go(file: SourceFile, reading: Reading) -> bool:
    roles = reading.roles
    return file.path.endswith(_BUILT_IN) or not roles.is_source(file.path) or roles.is_sample(file.path)


class _Modules:
    """The modules of a change's head, each by its folder."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._head = reading.change.head

    def called_for_by(self, file: SourceFile) -> list[str]:
        if basename(file.path) == "go.work":
            return [folder for folder in self._members(dirname(file.path)) if folder in self._tested]
        owners = dict.fromkeys(self._owner(path) for path in (file.path, file.old_path))
        folders = []
        for owner in owners:
            if owner is not None and self._bears_on(file, owner):
                folders += [owner, *self._tested_users_of(owner)]
        return list(dict.fromkeys(folders))

    def _bears_on(self, file: SourceFile, module: str) -> bool:
        if file.role == "docs" or file.path.startswith(".github/"):
            is_example = file.family == _FAMILY
            return module in self._tested and (is_example or self._has_only_go_tests)
        if file.family == _FAMILY or basename(file.path) in ("go.mod", "go.sum"):
            return True
        if file.family and not self._reading.roles.is_sample(file.path):
            return module in self._tested and self._has_only_go_tests
        return module in self._tested

    def _owner(self, path: str) -> str | None:
        """A module among the test data, or the vendored ones, is only part of the one around it."""
        for folder in folders_above(path):
            is_data = not {"testdata", "vendor"}.isdisjoint(folder.split("/"))
            if not is_data and self._head.blob(join(folder, "go.mod")):
                return folder
        return None

    def _members(self, workspace: str) -> list[str]:
        return [_inside(workspace, member) for member in module_at(self._head, workspace, "go.work").members]

    def _tested_users_of(self, module: str) -> list[str]:
        users = [module]
        for used in users:
            users += [user for user, needs in self._needs.items() if used in needs and user not in users]
        return [user for user in users[1:] if user in self._tested and not self._is_aside(user)]

    def _is_aside(self, module: str) -> bool:
        """Examples and benchmarks are modules of their own to keep their dependencies from the project."""
        manifest = join(module, "go.mod")
        return is_passed_over(manifest) or self._reading.roles.by_name(manifest) == "docs"

    @cached_property
    def _needs(self) -> dict[str, set[str]]:
        """The modules of this repository that each one is built with, by `replace` or in a workspace."""
        needs = {}
        for path in self._reading.once(head_paths):
            if basename(path) != "go.mod":
                continue
            folder = dirname(path)
            replacements = module_at(self._head, folder).replacements.values()
            needs[folder] = {_inside(folder, target) for target in replacements if target.startswith(".")}
            for above in folders_above(path):
                members = self._members(above)
                # In a workspace, a module need not require another to import it.
                needs[folder].update(members if folder in members else ())
        return needs

    @cached_property
    def _tested(self) -> set[str]:
        tested = set()
        for path in self._reading.once(head_paths):
            owner = self._owner(path) if path.endswith("_test.go") else None
            if owner is not None and not is_passed_over(relpath(path, owner or ".")):
                tested.add(owner)
        return tested

    @cached_property
    def _has_only_go_tests(self) -> bool:
        return not has_tests_in(self._reading, "python") and not has_tests_in(self._reading, "typescript")


def _inside(folder: str, path: str) -> str:
    joined = normpath(join(folder, path))
    return "" if joined == "." else joined
