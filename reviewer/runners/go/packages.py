"""A checkout's packages and their tests, as `go list` and the files tell."""

from dataclasses import replace
from functools import cached_property
from os.path import relpath
from pathlib import Path
from posixpath import join, normpath

import msgspec

from reviewer.git.snapshot import LooseBlob
from reviewer.languages.table import language_of
from reviewer.reading.version import Version
from reviewer.runners.record import Case
from reviewer.runners.workspace import Workspace


class _Listed(msgspec.Struct, rename="pascal"):
    import_path: str
    dir: str = ""
    go_files: list[str] = []
    cgo_files: list[str] = []
    test_go_files: list[str] = []
    x_test_go_files: list[str] = []


LIST_COMMAND = ("go", "list", "-e", "-json=" + ",".join(_Listed.__struct_encode_fields__), "./...")


class Package:
    def __init__(self, listed: _Listed, checkout: Path) -> None:
        self._checkout = checkout
        self.name = listed.import_path
        # Paths start from the checkout's top, which is ".".
        self.folder = Path(relpath(listed.dir, checkout)).as_posix()
        self.code_files = [self.path_of(name) for name in (*listed.go_files, *listed.cgo_files)]
        self.test_files = [self.path_of(name) for name in (*listed.test_go_files, *listed.x_test_go_files)]

    def path_of(self, name: str) -> str:
        return normpath(join(self.folder, name))

    @cached_property
    def cases(self) -> dict[str, Case]:
        """The tests that its files spell out, by name."""
        cases = {}
        for path in self.test_files:
            version = Version(path, LooseBlob((self._checkout / path).read_bytes()), language_of(path))
            cases.update({test.name: Case(path, test.name) for test in version.tests.tests})
        return cases

    @cached_property
    def functions(self) -> dict[str, Case]:
        """The tests that `go test` starts by itself: neither subtests nor a suite's methods."""
        return {name: case for name, case in self.cases.items() if "/" not in name and "." not in name}

    def case_of(self, name: str) -> Case:
        """Return the nearest definition of a test that ran. A table's row has only its parent's."""
        steps = name.split("/")
        starts = [steps]
        if len(steps) > 1:
            # A suite's methods run as subtests of the function that starts it.
            starts[:0] = [[method, *steps[2:]] for method in self._methods_called(steps[1], steps[0])]
        for candidate in starts:
            for length in range(len(candidate), 0, -1):
                case = self.cases.get("/".join(candidate[:length]))
                if case:
                    return case
        return Case(self.test_files[0], steps[0])

    def _methods_called(self, title: str, starter: str) -> list[str]:
        if not title.startswith("Test"):
            return []
        methods = [name for name in self.cases if name.endswith(f".{title}")]
        home = self.functions[starter].path if starter in self.functions else None
        return sorted(
            methods, key=lambda name: (name.partition(".")[0] not in starter, self.cases[name].path != home)
        )


def read_packages(place: Workspace) -> list[Package]:
    """Read what `LIST_COMMAND` printed. Each package is indented, among lines about downloads."""
    packages = []
    lines: list[bytes] = []
    for line in place.log.read_bytes().splitlines():
        if line.startswith((b"{", b"\t", b"}")):
            lines.append(line)
        if line == b"}":
            listed = msgspec.json.decode(b"".join(lines[lines.index(b"{") :]), type=_Listed)
            lines = []
            if listed.dir:
                packages.append(Package(listed, place.checkout))
    return packages


def in_module(place: Workspace, folder: str) -> Workspace:
    module = place.checkout / folder
    return replace(place, folder=module, environ={**place.environ, "PWD": str(module)})
