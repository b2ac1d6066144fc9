"""The files whose tests `go test ./...` runs."""

import re
from collections.abc import Hashable
from posixpath import relpath

from reviewer.git.snapshot import Snapshot
from reviewer.languages.go.conventions import is_passed_over
from reviewer.languages.go.modules import module_folder
from reviewer.model.test_records import Test
from reviewer.prose import code
from reviewer.reading.collection import Exclusion
from reviewer.reading.reading import Reading
from reviewer.reading.version import Version

_CONSTRAINT = re.compile(r"^//go:build[ \t]+(.*\S)", re.MULTILINE)
_PACKAGE = re.compile(r"^package\b", re.MULTILINE)
_TAG = re.compile(r"[\w.]+")
# The tool chain sets these by itself, on one machine or another.
_AUTOMATIC_TAG = re.compile(
    r"aix|android|darwin|dragonfly|(free|net|open)bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|unix"
    r"|(386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(\..*)?"
    r"|cgo|gc|gccgo|race|msan|asan|go1\.\d+|goexperiment\.\w+"
)
# A value is T for true, F for false, or M where it depends on the machine. Each rule takes one step.
_REDUCTIONS = (
    (r"\(([TFM])\)", r"\1"),
    (r"!T", "F"),
    (r"!F", "T"),
    (r"!M", "M"),
    (r"F&&[TFM]|[TM]&&F", "F"),
    (r"T&&T", "T"),
    (r"[TM]&&[TM]", "M"),
    (r"(?<!&)(T\|\|[TFM]|[FM]\|\|T)(?!&)", "T"),
    (r"(?<!&)F\|\|F(?!&)", "F"),
    (r"(?<!&)[FM]\|\|[FM](?!&)", "M"),
)
_SCRIPTS = ("*[Mm]akefile", "*.mk", "*[Jj]ustfile", "*.sh", "*.yml", "*.yaml", "*magefile.go")


class GoCollection:
    def __init__(self, reading: Reading, commit: Snapshot) -> None:
        self._reading = reading
        self._commit = commit

    def file_exclusion(self, path: str) -> Exclusion | None:
        if not path.endswith("_test.go"):
            return Exclusion("`go test` reads only files named `*_test.go`")
        if is_passed_over(relpath(path, module_folder(self._commit, path) or ".")):
            return Exclusion(
                "`go test ./...` leaves out `testdata`, `vendor`, and names that start with `_` or `.`"
            )
        text = self._reading.version(self._commit, path).text
        constraint = _CONSTRAINT.search(_PACKAGE.split(text, maxsplit=1)[0])
        if constraint is None or _can_hold(constraint[1], ""):
            return None
        if _can_hold(constraint[1], self._reading.once(_lines_that_give_tags)):
            return None
        return Exclusion(f"{code(constraint[0])} needs a tag that no script or workflow gives")

    def test_exclusion(self, version: Version, test: Test) -> Exclusion | None:
        return None

    def naming(self, path: str) -> Hashable:
        """No setting changes how tests are named."""
        return None

    def brings_in(self, user: Version, path: str, test: Test) -> bool:
        name = (*test.groups, test)[0].title
        return re.search(rf"(?<!func )\b{re.escape(name)}\b", user.text) is not None


def _can_hold(constraint: str, commands: str) -> bool:
    """Whether a file is built on any machine, with the tags that these commands may give."""
    given = set(_TAG.findall(commands))

    def value_of(tag: re.Match[str]) -> str:
        return "M" if tag[0] in given or _AUTOMATIC_TAG.fullmatch(tag[0]) else "F"

    expression = "".join(_TAG.sub(value_of, constraint).split())
    while True:
        for pattern, value in _REDUCTIONS:
            expression, steps = re.subn(pattern, value, expression, count=1)
            if steps:
                break
        else:
            return expression != "F"


def _lines_that_give_tags(reading: Reading) -> str:
    lines = []
    for path in reading.head_files_holding(["-tags"], *_SCRIPTS, whole_words=False):
        if "golangci" in path:
            continue
        for line in reading.version(reading.change.head, path).lines:
            # The tags may stand in a variable.
            if "tag" in line.lower():
                lines.append(line)
    return "\n".join(lines)
