"""What a language supplies, and what a check is."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from reviewer.model.hit import Hit
from reviewer.model.outline import Outline
from reviewer.model.results import Incomplete

if TYPE_CHECKING:
    from reviewer.git.snapshot import Snapshot
    from reviewer.model.code_records import CodeFile
    from reviewer.model.mutant import Mutant
    from reviewer.model.test_records import TestFile
    from reviewer.reading.collection import Collection
    from reviewer.reading.conventions import Conventions
    from reviewer.reading.reading import Reading
    from reviewer.reading.source import SourceFile
    from reviewer.reading.version import Version


class Check(NamedTuple):
    """One rule. It reports what it sees, and whatever it had to leave out."""

    name: str
    run: Callable[["Reading"], Iterable[Hit | Incomplete]]
    # For each changed file, beside other checks. It decides how checks are shared between processes.
    cost: int = 1
    # It runs even where the settings turn it off, since the change may have written them.
    always_runs: bool = False


class Language(Protocol):
    """Bytes in, units and records out. Each method imports its parser, since most changes need few."""

    name: str
    # Totals and baselines are kept for each family.
    family: str
    title: str
    suffixes: tuple[str, ...]
    conventions: "Conventions"
    # Whether this language's hits were released with their message as their key.
    keys_hits_by_message: bool

    def concerns(self, path: str) -> bool:
        """Whether a change to this file, source or settings, calls for the language's own checks."""

    def outline(self, source: bytes, path: str, *, whole: bool = False) -> Outline:
        """Read a file's units, or raise Unmeasurable. With `whole`, reuse nothing from earlier files."""

    def tests(self, version: "Version") -> "TestFile":
        """Read the tests that a file defines."""

    def collection(self, reading: "Reading", commit: "Snapshot") -> "Collection":
        """Read which files and tests the runners collect at a commit."""

    def code(self, version: "Version") -> "CodeFile":
        """Read a file's functions and error handlers."""

    def logic(self, versions: Sequence["Version"]) -> Counter[str]:
        """Count what decides these files' behaviour. Renaming, moving and extracting keep the counts."""

    def without_types(self, version: "Version") -> Iterable[str]:
        """Yield tokens that are equal for versions that differ only in types and comments."""

    def mutants(self, reading: "Reading", files: Sequence["SourceFile"]) -> list["Mutant"]:
        """Plant at most one fault in each statement that the change writes in these files."""

    def checks(self) -> Sequence[Check]:
        """List the checks that make sense in this language alone."""
