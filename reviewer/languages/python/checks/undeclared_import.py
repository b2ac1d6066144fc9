"""A new import of something that is not in the standard library, the project or its dependencies."""

import ast
import re
from collections.abc import Iterable, Iterator
from posixpath import dirname
from typing import NamedTuple

from reviewer.languages.python.checks.names.standard_library import STANDARD_LIBRARY
from reviewer.languages.python.edits import PythonFile, python_files
from reviewer.languages.python.requirements import declared_in, is_lock_file, is_manifest, may_provide
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.search import files_naming, head_paths

_IMPORT = re.compile(r"[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))")
_LISTS_DEPENDENCIES = re.compile(rb"dependenc|install_requires|\[packages\]")
_INSTALL_LINE = re.compile(r"(?:pip3? install|uv add|importorskip\(|find_spec\(|--with )(.*)")
_CATCHES_IMPORT_ERROR = re.compile(r"ImportError|ModuleNotFoundError|\b(Base)?Exception")
_MODULE_SUFFIXES = (".py", ".pyi", ".pyx", ".so", ".pyd", ".c", ".cpp", ".rs")


class _Import(NamedTuple):
    module: str
    file: PythonFile
    line: int


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    importers = _importers_of_new_modules(reading)
    if not importers or _are_all_known_nearby(importers, reading):
        return
    paths = reading.once(head_paths)
    manifests = [path for path in paths if is_manifest(path) and not reading.roles.is_sample(path)]
    declared = declared_in(reading.change.head, manifests)
    if not declared.unreadable and not any(_lists_dependencies(path, reading) for path in manifests):
        return
    own_modules = _own_modules(paths)
    imports: list[_Import] = []
    for module, files in importers.items():
        is_own = module in own_modules or module.endswith(("_pb2", "_pb2_grpc"))
        if not is_own and not may_provide(module, declared.distributions):
            imports += _unguarded_imports(module, files)
    imports = _without_established_modules(imports, reading)
    if not imports:
        return
    if declared.unreadable:
        why = "a manifest is not UTF-8, or does not parse"
        yield Incomplete(what="the check `undeclared-import`", why=why, paths=declared.unreadable)
        return
    yield from _hits(imports, _modules_in_doubt(list(importers), reading), reading)


def _hits(imports: list[_Import], in_doubt: set[str], reading: Reading) -> Iterator[Hit]:
    """Make two groups: the modules that shipped code certainly lacks, and the rest."""
    shipped = [found for found in imports if _is_shipped(found.file, reading)]
    modules = list(dict.fromkeys(found.module for found in imports))
    certain = {found.module for found in shipped} - in_doubt
    uncertain = set(modules) - certain
    for found in sorted(imports, key=lambda found: (modules.index(found.module), found not in shipped)):
        is_certain = found.module in certain
        yield Hit(
            check="undeclared-import",
            severity="medium" if is_certain and found in shipped else "low",
            path=found.file.path,
            line=found.line,
            title="Undeclared import",
            message=f"{code(found.module)} is newly imported, but not in the standard library, "
            "the project or its declared dependencies.",
            subject=code(found.module),
            group="certain" if is_certain else "uncertain",
            key=tuple(sorted(certain if is_certain else uncertain)),
        )


def _importers_of_new_modules(reading: Reading) -> dict[str, list[PythonFile]]:
    """Find new imports by text, which is quick. Those that matter are confirmed in the syntax tree."""
    old_lines: set[str] = set()
    for source in reading.files:
        if source.language:
            old_lines.update(source.old.lines)
    known = STANDARD_LIBRARY | _modules_imported(old_lines)
    importers: dict[str, list[PythonFile]] = {}
    for file in python_files(reading):
        if file.role == "config" or reading.roles.is_sample(file.path):
            continue
        new_lines = set(file.source.new.lines) - old_lines
        for module in sorted(_modules_imported(new_lines) - known):
            importers.setdefault(module, []).append(file)
    return importers


def _modules_imported(lines: Iterable[str]) -> set[str]:
    modules = set()
    for line in lines:
        match = _IMPORT.match(line) if "import" in line else None
        if match is None:
            continue
        for name in (match[1] or match[2]).split(","):
            modules.add(re.split(r"[.\s]", name.strip())[0])
    return modules - {""}


def _are_all_known_nearby(importers: dict[str, list[PythonFile]], reading: Reading) -> bool:
    """Look in the folders around the importers. That usually settles it, without listing the whole tree."""
    folders = {"", "src"}
    for module, files in importers.items():
        folders |= {module, f"src/{module}"}
        for file in files:
            steps = file.path.split("/")
            folders.update("/".join(steps[:depth]) for depth in range(len(steps)))
    nearby: list[str] = []
    for folder in folders:
        nearby += [path for path, _ in reading.change.head.entries(folder)]
    unknown = importers.keys() - _own_modules(nearby)
    if not unknown:
        return True
    declared = declared_in(reading.change.head, filter(is_manifest, nearby))
    return all(may_provide(module, declared.distributions) for module in unknown)


def _lists_dependencies(manifest: str, reading: Reading) -> bool:
    content = reading.change.head.read(manifest) or b""
    return "requirements" in manifest or _LISTS_DEPENDENCIES.search(content) is not None


def _own_modules(paths: Iterable[str]) -> set[str]:
    modules: set[str] = set()
    for path in paths:
        if path.endswith(_MODULE_SUFFIXES):
            modules.update(step.partition(".")[0] for step in path.split("/"))
    return modules


def _unguarded_imports(module: str, files: list[PythonFile]) -> Iterator[_Import]:
    for file in files:
        if may_provide(module, _needs_stated_in(file.new.text)):
            continue
        lines = list(_lines_importing(module, file.new.pruned))
        if lines:
            yield _Import(module, file, min(lines))


def _needs_stated_in(script: str) -> list[str]:
    """List the words of a script's `pip install` lines and inline metadata."""
    metadata = script.partition("# /// script")[2].partition("# ///")[0]
    statements = [metadata, *_INSTALL_LINE.findall(script)]
    return re.findall(r"[\w-]+", " ".join(statements))


def _lines_importing(module: str, tree: ast.Module) -> Iterator[int]:
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            if any(alias.name.partition(".")[0] == module for alias in node.names):
                yield node.lineno
        elif isinstance(node, ast.ImportFrom):
            if node.level == 0 and (node.module or "").partition(".")[0] == module:
                yield node.lineno
        elif not _is_guard(node):
            pending += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]


def _is_guard(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        caught = [handler.type for handler in node.handlers]
        return any(error is None or _CATCHES_IMPORT_ERROR.search(ast.unparse(error)) for error in caught)
    if isinstance(node, ast.With):
        return any(re.search(r"(?i)import|ModuleNotFound", ast.unparse(item)) for item in node.items)
    return isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test)


def _without_established_modules(imports: list[_Import], reading: Reading) -> list[_Import]:
    """Leave out the modules that an unchanged file imports too."""
    changed = {file.path for file in reading.files}
    established = set()
    for module, paths in files_naming(reading, {found.module for found in imports}, "*.py").items():
        for path in set(paths) - changed:
            if module in _modules_imported(reading.version(reading.change.head, path).lines):
                established.add(module)
                break
    return [found for found in imports if found.module not in established]


def _modules_in_doubt(new_modules: list[str], reading: Reading) -> set[str]:
    """Find the modules that may come with another dependency, or be declared under another name."""
    manifests = [file for file in reading.files if is_manifest(file.path)]
    before = declared_in(reading.change.base, [file.old_path for file in manifests])
    after = declared_in(reading.change.head, [file.path for file in manifests])
    for distribution in after.distributions - before.distributions:
        if not any(may_provide(module, [distribution]) for module in new_modules):
            return set(new_modules)
    locked = declared_in(reading.change.head, filter(is_lock_file, reading.once(head_paths)))
    if locked.unreadable:
        return set(new_modules)
    return {module for module in new_modules if may_provide(module, locked.distributions)}


def _is_shipped(file: PythonFile, reading: Reading) -> bool:
    """Tell packages and tests from loose scripts and examples, which often need more than the project."""
    if file.role != "implementation":
        return file.role == "test"
    folder = dirname(file.path)
    return not folder or "src" in folder.split("/") or f"{folder}/__init__.py" in reading.change.head
