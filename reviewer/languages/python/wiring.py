"""Which Python files a program runs: imports, entry points and Django's apps."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from posixpath import dirname, join, normpath

from reviewer.git.snapshot import Snapshot
from reviewer.reading.conventions import Use, UseKind, Wiring

_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_ENTRY_POINT = re.compile(r"""=\s*["']?([A-Za-z_][\w.]*):[A-Za-z_]""")
_MAIN_BLOCK = re.compile(r"\nif __name__ ==.*(\n([ \t#].*|\r?$))*", re.MULTILINE)
_TYPING_BLOCK = re.compile(r"\nif (\w+\.)?TYPE_CHECKING:.*(\n([ \t#].*|\r?$))*", re.MULTILINE)
_IMPORT = re.compile(
    r"\n(?P<indent>[ \t]*+)(?:from (?P<module>[\w.]+) )?import (?P<names>\([^)]*|(?:.*\\\r?\n)*.*)"
)
_COMMENT_OR_ALIAS = re.compile(r"#.*|\sas\s+\w+")
_DOTTED_NAME = re.compile(r"\w[\w.]*")
_LOADED_BY_NAME = re.compile(r"""i(?:nclude|mport_module)\(\s*\(?["'](\w[\w.]*)["']""")
_APP_LIST = re.compile(r"_APPS\b[^=\n]*=[^\[(\n]*[\[(]([^\])]*)")
_APP_NAME = re.compile(r"""["'](\w[\w.]*?)(?:\.apps\.\w+)?["']""")
_TESTS = re.compile(
    rb"^([ \t]*(async )?def (test|pytest_)|class Test|assert |(import|from) (pytest|unittest)\b)",
    re.MULTILINE,
)
_DJANGO_FILE = re.compile(r"^(?P<project>(.*/)?)[^/]+/(apps|models|views|urls|admin)\.py$")


def _uses(path: str, source: bytes) -> Iterator[Use]:
    text = "\n" + source.decode("utf-8-sig", "replace")
    if PurePosixPath(path).name in _MANIFESTS:
        for module in _ENTRY_POINT.findall(text):
            yield Use(_name_of(module, path), "mention")
    if not path.endswith(".py"):
        return
    outside_docstrings = "".join(text.split('"""')[::2])
    code, main_blocks = _MAIN_BLOCK.subn("", outside_docstrings)
    code = _TYPING_BLOCK.sub("", code)
    yield from _imports(code, path, is_script=main_blocks > 0 or text.startswith("\n#!"))
    for module in _LOADED_BY_NAME.findall(code):
        yield Use(_name_of(module, path), "mention")
    for apps in _APP_LIST.findall(code):
        for app in _APP_NAME.findall(_COMMENT_OR_ALIAS.sub("", apps)):
            yield Use(_name_of(app, path), "mention", whole_folder=True)


def _imports(code: str, path: str, is_script: bool) -> Iterator[Use]:
    for indent, module, names in _IMPORT.findall(code):
        kind: UseKind = "mention" if indent or is_script else "import"
        package = _name_of(module, path)
        if module:
            yield Use(package, kind)
        for name in _DOTTED_NAME.findall(_COMMENT_OR_ALIAS.sub("", names)):
            yield Use(join(package, name.replace(".", "/")), kind)


def _name_of(module: str, importer: str) -> str:
    """Turn `a.b` into `a/b`, and `.b` into `/folder/b`."""
    name = module.lstrip(".")
    dots = len(module) - len(name)
    name = name.replace(".", "/")
    if not dots:
        return name
    return normpath(join("/" + importer, "../" * dots, name))


def _resolve(use: Use, importer: str, tree: Snapshot) -> Iterator[str]:
    for root in _import_roots(use, importer, tree):
        stem = join(root, use.name.lstrip("/"))
        if stem not in tree and f"{stem}.py" not in tree:
            continue
        yield stem if use.whole_folder else f"{stem}.py"
        # Importing a module runs the packages around it.
        while stem != root:
            yield f"{stem}/__init__.py"
            stem = dirname(stem)
        return


def _import_roots(use: Use, importer: str, tree: Snapshot) -> Iterator[str]:
    """List the folders that may be on the import path, nearest first."""
    folder = "" if use.name.startswith("/") else dirname(importer)
    while folder:
        if f"{folder}/__init__.py" not in tree:
            yield folder
            yield f"{folder}/src"
        folder = dirname(folder)
    yield ""
    yield "src"


def _holds_tests(source: bytes) -> bool:
    return _TESTS.search(source) is not None


def _django_app(file: re.Match[str], tree: Snapshot) -> Use | None:
    source = tree.read(file.string) or b""
    if b"from django" not in source and b"from rest_framework" not in source:
        return None
    return Use("/" + dirname(file.string), "app", whole_folder=True)


WIRING = Wiring(_MANIFESTS, _uses, _resolve, _holds_tests, _DJANGO_FILE, _django_app)
