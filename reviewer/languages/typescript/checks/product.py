"""What a change took out of the code under test."""

import re
from collections import Counter
from posixpath import basename, dirname

from tree_sitter import Node

from reviewer.languages.typescript.checks.scripts import once_per_reading
from reviewer.languages.typescript.checks.suite import Test
from reviewer.languages.typescript.walker import walk
from reviewer.model.outline import Outline, units_of
from reviewer.reading.reading import Reading

_NAMING = re.compile(r"Name \w{3}|Constant ['\"].{4}")


class Product:
    def __init__(self, reading: Reading) -> None:
        old: Counter[str] = Counter()
        new: Counter[str] = Counter()
        still_tested: set[str] = set()
        self.changed = False
        self._deleted = {_stem(f.path) for f in reading.files if f.status == "deleted" and f.role != "test"}
        self._edited: set[str] = set()
        self._cut: set[str] = set()
        for file in reading.files:
            if not (comparison := file.comparison):
                continue
            if file.role == "test":
                still_tested.update(_names(comparison.new))
            elif not comparison.same_tree:
                self.changed |= file.role == "implementation"
                self._edited.add(_stem(file.path))
                before, after = _names(comparison.old), _names(comparison.new)
                old.update(before)
                new.update(after)
                self._cut |= set(before) - set(after)
        self._fewer = set(old - new)
        self._lost = old.keys() - new.keys() - still_tested

    def lost(self, node: Node) -> bool:
        """Whether it names a function, key or message that the change removes."""
        return bool(self._lost) and not self._lost.isdisjoint(walk([node]).units)

    def lost_subject(self, test: Test) -> bool:
        titles = _titles(test)
        return _stem(test.script.path) in self._deleted or bool(titles & self._lost) or self.lost(test.node)

    def trimmed(self, test: Test) -> bool:
        """Whether the change cuts something that the test names, or edits the file that it is named for."""
        return (
            _stem(test.script.path) in self._edited
            or bool(_titles(test) & self._cut)
            or not self._fewer.isdisjoint(walk([test.node]).units)
        )


product_of = once_per_reading(Product)


def _titles(test: Test) -> set[str]:
    """A group is often titled with the name of what it tests."""
    return {f"Name {outer.title.removesuffix('()')}" for outer in test.lineage}


def _names(outline: Outline) -> list[str]:
    return list(filter(_NAMING.match, units_of(outline)))


def _stem(path: str) -> str:
    stem = basename(path).partition(".")[0]
    return basename(dirname(path)) if stem in ("index", "route", "page") else stem
