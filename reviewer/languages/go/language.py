"""Go, as the rest of reviewer sees it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from reviewer.languages.go.conventions import CONVENTIONS
from reviewer.model.outline import Outline
from reviewer.reading.language import Check
from reviewer.reading.version import Version

if TYPE_CHECKING:
    from reviewer.git.snapshot import Snapshot
    from reviewer.model.code_records import CodeFile
    from reviewer.model.mutant import Mutant
    from reviewer.model.test_records import TestFile
    from reviewer.reading.collection import Collection
    from reviewer.reading.reading import Reading
    from reviewer.reading.source import SourceFile


class Go:
    name = "go"
    family = "go"
    title = "Go"
    suffixes: tuple[str, ...] = (".go",)
    conventions = CONVENTIONS
    keys_hits_by_message = False

    def concerns(self, path: str) -> bool:
        return path.endswith(self.suffixes)

    def outline(self, source: bytes, path: str, *, whole: bool = False) -> Outline:
        from reviewer.languages.go.units import read_outline

        return read_outline(source, whole=whole)

    def tests(self, version: Version) -> "TestFile":
        from reviewer.languages.go.tests.read import GoTestFile

        return GoTestFile(version)

    def collection(self, reading: "Reading", commit: "Snapshot") -> "Collection":
        from reviewer.languages.go.tests.collection import GoCollection

        return GoCollection(reading, commit)

    def code(self, version: Version) -> "CodeFile":
        from reviewer.languages.go.code.read import GoCode

        return GoCode(version)

    def logic(self, versions: Sequence[Version]) -> Counter[str]:
        from reviewer.languages.go.units import count_logic

        return count_logic(versions)

    def without_types(self, version: Version) -> Iterable[str]:
        # Go's types decide what its code does, so only comments and layout go.
        outline = self.outline(version.text.encode(), version.path)
        return [part.tree.hex() for part, _ in outline]

    def mutants(self, reading: "Reading", files: Sequence["SourceFile"]) -> list["Mutant"]:
        # Go's coverage does not say which test ran a line.
        return []

    def checks(self) -> Sequence[Check]:
        from reviewer.languages.go import unchecked_errors

        return (Check("error-swallowed", unchecked_errors.check),)
