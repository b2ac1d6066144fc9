"""Which changed statements a run executes, by Go's own coverage."""

import re
from collections.abc import Mapping, Sequence
from posixpath import basename

from reviewer.languages.go.code.read import working_statements
from reviewer.languages.go.syntax import root_of
from reviewer.reading.reading import Reading
from reviewer.runners.go.packages import Package
from reviewer.runners.record import Record, Statement, Traced
from reviewer.runners.workspace import Workspace

_BLOCK = re.compile(r"^(.+):(\d+)\.(\d+),(\d+)\.(\d+) \d+ (\d+)$", re.MULTILINE)
# Coverage does not follow a test into a program that it builds or starts again.
_LEAVES_COVERAGE = (
    '"go", "build"',
    '"go", "run"',
    '"go", "install"',
    "os.Args[0]",
    "os.Executable(",
    "testscript.",
)
_NOT_FOLLOWED = "reviewer cannot trace lines with tests that start the project's programs"
_NOT_BUILT = "`go test ./...` does not build that file on this machine"
_NO_PROFILE = "`go test` wrote no coverage profile"

# Its first and last positions, each a line and a column, and whether it ran.
_Block = tuple[tuple[int, int], tuple[int, int], bool]


class Coverage:
    """Give the run its `flags`, then call `add_to` with the record."""

    def __init__(
        self,
        reading: Reading,
        place: Workspace,
        packages: Sequence[Package],
        lines: Mapping[str, Sequence[int]],
    ) -> None:
        self._reading = reading
        self._lines = lines
        self._profile = place.new_folder() / "profile"
        self._package_of = {}
        for package in packages:
            self._package_of.update({path: package.name for path in package.code_files if path in lines})

    @property
    def flags(self) -> list[str]:
        names = sorted(set(self._package_of.values()))
        return [f"-coverprofile={self._profile}", f"-coverpkg={','.join(names)}"] if names else []

    def add_to(self, record: Record, *, is_usable: bool) -> None:
        blocks = self._read_profile()
        for path, changed in self._lines.items():
            if path not in self._package_of:
                record.untraced[path] = _NOT_BUILT
            elif not is_usable or not self._profile.is_file():
                record.untraced[path] = _NO_PROFILE
            else:
                name = f"{self._package_of[path]}/{basename(path)}"
                record.traced += self._statements(path, set(changed), blocks.get(name, []))
        has_unrun = not all(traced.has_run for traced in record.traced)
        if has_unrun and self._reading.head_files_holding(_LEAVES_COVERAGE, "*_test.go", whole_words=False):
            record.untraced = dict.fromkeys(self._lines, _NOT_FOLLOWED)

    def _read_profile(self) -> dict[str, list[_Block]]:
        text = self._profile.read_text(errors="replace") if self._profile.is_file() else ""
        blocks: dict[str, list[_Block]] = {}
        for name, *numbers in set(_BLOCK.findall(text)):
            line, column, last_line, last_column, times = map(int, numbers)
            blocks.setdefault(name, []).append(((line, column), (last_line, last_column), times > 0))
        return blocks

    def _statements(self, path: str, changed: set[int], blocks: Sequence[_Block]) -> list[Traced]:
        version = self._reading.version(self._reading.change.head, path)
        traced = []
        for node in working_statements(version.once(root_of)):
            row, column = node.start_point
            if row + 1 not in changed:
                continue
            # Each package's tests report every block.
            runs = [has_run for first, last, has_run in blocks if first <= (row + 1, column + 1) < last]
            if runs:
                statement = Statement(row + 1, row + 1, column)
                traced.append(Traced(path, statement, has_run=any(runs), at_import=False, is_shared=False))
        return traced
