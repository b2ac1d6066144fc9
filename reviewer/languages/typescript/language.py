"""TypeScript and JavaScript, as the rest of reviewer sees them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from reviewer.languages.typescript.conventions import CONVENTIONS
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


class TypeScript:
    name = "typescript"
    family = "typescript"
    title = "TypeScript or JavaScript"
    suffixes: tuple[str, ...] = (".ts", ".tsx", ".mts", ".cts")
    conventions = CONVENTIONS
    keys_hits_by_message = True

    def concerns(self, path: str) -> bool:
        return path.endswith(self.suffixes) or "tsconfig" in path

    def outline(self, source: bytes, path: str, *, whole: bool = False) -> Outline:
        from reviewer.languages.typescript.reader import read, read_whole

        return read_whole(source, path) if whole else read(source, path)

    def tests(self, version: Version) -> "TestFile":
        from reviewer.languages.typescript.tests.read import read_tests

        return read_tests(version)

    def collection(self, reading: "Reading", commit: "Snapshot") -> "Collection":
        from reviewer.languages.typescript.tests.collection import TypeScriptCollection

        return TypeScriptCollection(reading, commit)

    def code(self, version: Version) -> "CodeFile":
        from reviewer.languages.typescript.code.read import read_code

        return read_code(version)

    def logic(self, versions: Sequence[Version]) -> Counter[str]:
        from reviewer.languages.typescript.logic import count_logic

        return count_logic(versions)

    def without_types(self, version: Version) -> Iterable[str]:
        from reviewer.languages.typescript.erasure import without_types

        return without_types(version)

    def mutants(self, reading: "Reading", files: Sequence["SourceFile"]) -> list["Mutant"]:
        # No runner of ours traces these files.
        return []

    def checks(self) -> Sequence[Check]:
        from reviewer.languages.typescript.checks.table import CHECKS

        return CHECKS


class JavaScript(TypeScript):
    name = "javascript"
    suffixes: tuple[str, ...] = (".js", ".jsx", ".mjs", ".cjs")
