"""The whole head tree, with every search, read and parse shared between the checks."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from posixpath import dirname
from weakref import WeakKeyDictionary, proxy

from reviewer.languages.python.edits import Side, python_files
from reviewer.measurement.roles import path_role
from reviewer.reading.reading import Reading
from reviewer.reading.version import text_of

# Where a name or a file may be mentioned, besides Python. Searching media and data too would be slow.
_TEXT_SUFFIXES = "md mdx rst txt toml cfg ini yml yaml json sh html j2 jinja* js ts pyi pyx ipynb in mk"
OTHER_TEXT = (
    *(f"*.{suffix}" for suffix in _TEXT_SUFFIXES.split()),
    "*[Mm]akefile",
    "*[Jj]ustfile",
    "*Dockerfile*",
    "*Procfile",
)
# Copies are mostly made from close by, and reading every file of a very large tree takes seconds.
MAX_NEARBY_FILES = 500
# With more, one pass over every word is quicker than a search for each.
_FEW_NAMES = 50

_trees: "WeakKeyDictionary[Reading, HeadTree]" = WeakKeyDictionary()


def head_tree(reading: Reading) -> "HeadTree":
    if reading not in _trees:
        _trees[reading] = HeadTree(proxy(reading))
    return _trees[reading]


def times_named(word: str, text: str) -> int:
    # Led by the word itself, the pattern is many times quicker than one led by a boundary.
    return len(re.findall(rf"{re.escape(word)}(?<!\w.{{{len(word)}}})(?!\w)", text)) if word in text else 0


def names_among(names: Collection[str], texts: Iterable[str]) -> Counter[str]:
    """How often each stands in the texts, if at all."""
    if len(names) > _FEW_NAMES:
        return Counter(word for text in texts for word in re.findall(r"\w+", text) if word in names)
    joined = "\n".join(texts)
    return +Counter({name: times_named(name, joined) for name in names})


class HeadTree:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._sides = {file.path: file.new for file in python_files(reading)}

    @cached_property
    def paths(self) -> set[str]:
        return {path for path, _ in self._reading.change.head.blobs()}

    def text(self, path: str) -> str:
        return self._side(path).text

    def tree(self, path: str) -> ast.Module:
        return self._side(path).tree

    def outline(self, path: str) -> ast.Module:
        """Enough of a file to tell the names that it binds."""
        return self._side(path).pruned

    def python_holding(self, words: Collection[str]) -> dict[str, list[str]]:
        """For each word, the Python files that hold it."""
        holders: dict[str, list[str]] = {word: [] for word in words}
        for path in sorted(self._reading.head_files_holding(words, "*.py")):
            for word in names_among(holders, [self.text(path)]):
                holders[word].append(path)
        return holders

    def paths_above(self, paths: Collection[str]) -> set[str]:
        """What stands in the folders that lead to these files. Unlike `paths`, it is quick in any tree."""
        folders = {
            "/".join(path.split("/")[:depth]) for path in paths for depth in range(path.count("/") + 1)
        }
        return {path for folder in folders for path, _ in self._reading.change.head.entries(folder)}

    def implementation_holding(self, lines: set[str], near: Collection[str]) -> dict[str, list[str]]:
        """For each stripped line, the Python implementation that has it. `git grep` is slow with hundreds."""
        holders: dict[str, list[str]] = {line: [] for line in lines}
        paths = (
            p for p in self._outwards_from(near) if p.endswith(".py") and path_role(p) == "implementation"
        )
        for path in sorted({*near, *islice(paths, MAX_NEARBY_FILES)}):
            for line in lines.intersection(map(str.strip, self.text(path).split("\n"))):
                holders[line].append(path)
        return holders

    def _outwards_from(self, paths: Collection[str]) -> Iterator[str]:
        """Every file, those that are the fewest folders away from these first."""
        queue = sorted({dirname(path) for path in paths})
        seen = set(queue)
        for folder in queue:
            entries = self._reading.change.head.entries(folder)
            yield from (path for path, is_folder in entries if not is_folder)
            around = {dirname(folder), *(path for path, is_folder in entries if is_folder)} - seen
            queue += sorted(around)
            seen |= around

    def _side(self, path: str) -> Side:
        if path not in self._sides:
            self._sides[path] = Side(text_of(self._reading.change.head.blob(path)))
        return self._sides[path]
