"""Python, as the rest of reviewer sees it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from reviewer.languages.python.conventions import CONVENTIONS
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


class Python:
    name = "python"
    family = "python"
    title = "Python"
    suffixes: tuple[str, ...] = (".py", ".pyi", ".pyw")
    conventions = CONVENTIONS
    keys_hits_by_message = False

    def concerns(self, path: str) -> bool:
        return path.endswith(self.suffixes)

    def outline(self, source: bytes, path: str, *, whole: bool = False) -> Outline:
        from reviewer.languages.python.reader import read, read_whole

        return read_whole(source, path) if whole else read(source, path)

    def tests(self, version: Version) -> "TestFile":
        from reviewer.languages.python.tests.read import read_tests

        return read_tests(version)

    def collection(self, reading: "Reading", commit: "Snapshot") -> "Collection":
        from reviewer.languages.python.tests.collection import PythonCollection

        return PythonCollection(reading, commit)

    def code(self, version: Version) -> "CodeFile":
        from reviewer.languages.python.code.read import read_code

        return read_code(version)

    def logic(self, versions: Sequence[Version]) -> Counter[str]:
        from reviewer.languages.python.logic import count_logic

        return count_logic(versions)

    def without_types(self, version: Version) -> Iterable[str]:
        from reviewer.languages.python.erasure import without_types

        return without_types(version)

    def mutants(self, reading: "Reading", files: Sequence["SourceFile"]) -> list["Mutant"]:
        from reviewer.languages.python.mutants.plant import plant_mutants

        return plant_mutants(reading, files)

    def checks(self) -> Sequence[Check]:
        from reviewer.languages.python.checks.table import CHECKS

        return CHECKS
