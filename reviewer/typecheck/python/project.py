"""The head's Python files, as ty gets them, and where their imports lead."""

import ast
import re
from collections.abc import Iterator
from functools import cache, cached_property
from posixpath import basename, dirname, join, normpath

from reviewer.git.snapshot import Blob
from reviewer.languages.python.edits import Side, side_of, statements_in
from reviewer.languages.python.reader import decode
from reviewer.languages.python.tables import thin_out
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.reading.reading import Reading
from reviewer.runners.python.monorepo import PACKAGING_FILES, folders_above, is_sample
from reviewer.typecheck.sources import head_blobs

# Stands in for a file that cannot be read, so that no name seems to be missing from it.
_ANY_MODULE = "def __getattr__(name): ...\n"
# Such a block can hold settings for ty.
_SCRIPT_BLOCK = re.compile(r"^# /// script", re.MULTILINE)


def is_python(path: str) -> bool:
    return path.endswith((".py", ".pyi"))


def source_of(blob: Blob) -> str:
    if blob.size > MAX_FILE_BYTES:
        return _ANY_MODULE
    try:
        text = thin_out(decode(blob.data)).text
    except Unmeasurable:
        return _ANY_MODULE
    return _SCRIPT_BLOCK.sub("# script", text) if "# /// script" in text else text


class Project:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        blobs = head_blobs(reading.change, self.is_wanted)
        self.texts = {path: source_of(blob) for path, blob in blobs.items()}
        for file in reading.files:
            if file.unmeasurable and file.path in self.texts:
                self.texts[file.path] = _ANY_MODULE
        self.side = cache(self._side)
        self.statements = cache(self._statements)
        self.lines = cache(self._lines)
        self.files_with = cache(self._files_with)

    def tree(self, path: str) -> ast.Module:
        return self.side(path).tree

    def is_wanted(self, path: str) -> bool:
        """A stub beside its module may be out of date, and it is the module that runs."""
        if path.endswith(".pyi"):
            return path.removesuffix("i") not in self.reading.change.head
        return is_python(path)

    @cached_property
    def folders(self) -> set[str]:
        folders: set[str] = set()
        for folder in {dirname(path) for path in self.texts}:
            folders.update(folders_above(join(folder, "_")))
        return folders

    @cached_property
    def roots(self) -> list[str]:
        """The folders that imports start from."""
        roots = []
        for folder in sorted(self.folders | {"."}):
            if folder != "." and (is_sample(f"{folder}/") or not self._is_packaged(folder)):
                continue
            source = normpath(join(folder, "src"))
            if source in self.folders and f"{source}/__init__.py" not in self.texts:
                roots.append(source)
            roots.append(folder)
        return roots

    def places_of(self, module: str, importer: str) -> list[str]:
        """List the files and folders that an absolute import in a file could mean, without a suffix."""
        nearby = [folder for folder in folders_above(importer) if f"{folder}/__init__.py" not in self.texts]
        places = []
        for root in dict.fromkeys([*self.roots, *nearby]):
            place = normpath(join(root, module.replace(".", "/")))
            if place in self.folders or self.file_of(place):
                places.append(place)
        return places

    def file_of(self, place: str) -> str | None:
        for ending in ("/__init__.py", "/__init__.pyi", ".py", ".pyi"):
            if normpath(place + ending) in self.texts:
                return normpath(place + ending)
        return None

    def has_ambiguous_import(self, path: str) -> bool:
        """Whether ty may have taken the wrong one of two modules with one name."""
        for module in _absolute_imports(self.statements(path)):
            places = self.places_of(module.partition(".")[0], path)
            if len([place for place in places if self.file_of(place)]) > 1:
                return True
        return False

    def search(self, name: str, pattern: str) -> list[str]:
        """List the files in which a pattern matches. It holds `name`, which is quicker to look for."""
        compiled = re.compile(pattern, re.MULTILINE)
        return [path for path in self.files_with(name) if compiled.search(self.texts[path])]

    def _is_packaged(self, folder: str) -> bool:
        if basename(folder) == "src" or f"{folder}/__init__.py" in self.texts:
            return False
        return any(f"{folder}/{name}" in self.reading.change.head for name in PACKAGING_FILES)

    def _side(self, path: str) -> Side:
        """Share the checks' trees, unless ty got another text."""
        side = self.reading.version(self.reading.change.head, path).once(side_of)
        return side if side.text == self.texts[path] else Side(self.texts[path])

    def _statements(self, path: str) -> list[ast.stmt]:
        return statements_in(self.tree(path))

    def _lines(self, path: str) -> list[str]:
        return self.texts[path].split("\n")

    def _files_with(self, text: str) -> list[str]:
        return [path for path, source in self.texts.items() if text in source]


def _absolute_imports(statements: list[ast.stmt]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
