"""Which tests a commit's runner collects, as far as its files tell."""

from collections.abc import Hashable, Iterator
from posixpath import dirname
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from reviewer.model.test_records import Test
    from reviewer.reading.version import Version


class Exclusion(NamedTuple):
    """Why a runner passes over a file or a test."""

    # A clause, ready for a message.
    why: str
    # The file that states the rule, and a text on the rule's line. A runner's default has neither.
    source: str | None = None
    text: str = ""


class Collection(Protocol):
    """One language's rules at one commit. Whatever they leave in doubt counts as collected."""

    def file_exclusion(self, path: str) -> Exclusion | None: ...

    def test_exclusion(self, version: "Version", test: "Test") -> Exclusion | None:
        """Say why a test is passed over, in a file that is collected."""

    def naming(self, path: str) -> Hashable:
        """Return the rules that `test_exclusion` applies to a file, to compare with another commit's."""

    def brings_in(self, user: "Version", path: str, test: "Test") -> bool:
        """Whether collecting `user` runs this test of the file at `path`, as it would a mixin's."""


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders around a file, the nearest first. The last is the top, ""."""
    while path:
        path = dirname(path)
        yield path


def relative(path: str, folder: str) -> str:
    return path.removeprefix(f"{folder}/") if folder else path
