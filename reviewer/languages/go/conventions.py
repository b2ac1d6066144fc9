"""How Go projects name their files, and which files a program imports."""

import re
from collections.abc import Iterator
from posixpath import dirname, join

from reviewer.git.snapshot import Snapshot
from reviewer.languages.go.modules import module_at, module_folder
from reviewer.reading.conventions import Conventions, Use, Wiring

_IMPORTS = re.compile(rb"^import\s*(\([^)]*\)|.*)", re.MULTILINE)
_IMPORT_PATH = re.compile(rb'^[^"/\n]*"([^"\n]+)"', re.MULTILINE)
_TESTING = re.compile(rb'^\s*(import\s*\(?\s*)?"testing"|^func (Test|Example)', re.MULTILINE)
_IN_DOCS_FOLDER = re.compile(r"^(?P<project>(.*/)?)docs?/[^/]+\.go$")
_PROGRAM = re.compile(rb"^package main\b", re.MULTILINE)


def _uses(path: str, source: bytes) -> Iterator[Use]:
    for declaration in _IMPORTS.findall(source):
        for name in _IMPORT_PATH.findall(declaration):
            yield Use(name.decode(errors="replace"), "import")


def _resolve(use: Use, importer: str, tree: Snapshot) -> Iterator[str]:
    if use.name.startswith("/"):
        yield use.name.removeprefix("/")
        return
    folder = module_folder(tree, importer)
    if folder is None:
        return
    prefix = module_at(tree, folder).name + "/"
    if not use.name.startswith(prefix):
        return
    for path, is_folder in tree.entries(join(folder, use.name.removeprefix(prefix))):
        if not is_folder and path.endswith(".go") and not path.endswith("_test.go"):
            yield path


def _holds_tests(source: bytes) -> bool:
    return _TESTING.search(source) is not None


def _library(file: re.Match[str], tree: Snapshot) -> Use | None:
    """Other projects can import any package but a program, even one that is called `doc`."""
    if _PROGRAM.search(tree.read(file.string) or b""):
        return None
    return Use("/" + file.string, "route")


def is_passed_over(path: str) -> bool:
    """Whether `./...` leaves a file out, for its own name or a folder's."""
    folders = dirname(path).split("/")
    is_hidden = any(step.startswith(("_", ".")) for step in path.split("/"))
    return is_hidden or "testdata" in folders or "vendor" in folders


CONVENTIONS = Conventions(
    test_file=re.compile(r"_test\.go$"),
    generated_file=re.compile(r"(^|/)zz_generated[^/]*$|([._]gen|\.pb\.\w+|\.sql|_templ)\.go$"),
    builds_whole_folders=True,
    wiring=Wiring((), _uses, _resolve, _holds_tests, _IN_DOCS_FOLDER, _library),
)
