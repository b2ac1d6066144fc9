"""A new import of something that is not in the standard library, the project or its dependencies."""

import ast
import re
from collections.abc import Iterable, Iterator

from reviewer.languages.python.checks.breakage.dependencies import (
    STANDARD_LIBRARY,
    is_lock,
    is_manifest,
    provides,
    requirements_in,
)
from reviewer.languages.python.checks.head_tree import HeadTree, head_tree
from reviewer.languages.python.edits import PythonFile, python_files
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading

_IMPORT = re.compile(r"[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))")
_LISTS_DEPENDENCIES = re.compile(r"dependenc|install_requires|\[packages\]")
_INSTALL_LINE = re.compile(r"(?:pip3? install|uv add|importorskip\(|find_spec\(|--with )(.*)")
_Found = tuple[PythonFile, int]


def check(reading: Reading) -> Iterator[Finding]:
    imports = _new_imports(reading)
    head = head_tree(reading)
    if not imports or _are_all_known_nearby(imports, head):
        return
    manifests = {path: head.text(path) for path in head.paths if is_manifest(path) and not is_sample(path)}
    if not any("requirements" in path or _LISTS_DEPENDENCIES.search(t) for path, t in manifests.items()):
        return
    declared = requirements_in("\n".join(manifests.values()))
    own = _own_modules(head.paths)
    unknown = {
        module: places
        for module, files in imports.items()
        if module not in own and not module.endswith(("_pb2", "_pb2_grpc")) and not provides(declared, module)
        if (places := [(file, line) for file in files if (line := _unguarded_line(file, module))])
    }
    if not unknown:
        return
    changed = {file.path for file in reading.files}
    holders = head.python_holding(unknown)
    locked = requirements_in("\n".join(head.text(path) for path in head.paths if is_lock(path)))
    groups: dict[Severity, dict[str, _Found]] = {}
    for module, places in unknown.items():
        if any(
            module in _modules_in(head.text(path).split("\n"))
            for path in holders[module]
            if path not in changed
        ):
            continue
        file, line = min(places, key=lambda place: not _ships(place[0], reading))
        # It may come with another dependency, or be the module of one that this change declares.
        in_doubt = provides(locked, module) or _unexplained(reading, imports)
        severity: Severity = "medium" if _ships(file, reading) and not in_doubt else "low"
        groups.setdefault(severity, {})[module] = file, line
    yield from (_finding(severity, modules) for severity, modules in groups.items())


def _are_all_known_nearby(imports: dict[str, list[PythonFile]], head: HeadTree) -> bool:
    """The folders around the importing files usually settle it, with no listing of the whole tree."""
    importers = {file.path for files in imports.values() for file in files}
    nearby = head.paths_above(importers | {f"{root}{module}/" for module in imports for root in ("", "src/")})
    declared = requirements_in("\n".join(head.text(path) for path in nearby if is_manifest(path)))
    own = _own_modules(nearby)
    return all(module in own or provides(declared, module) for module in imports)


def _own_modules(paths: set[str]) -> set[str]:
    return {part.partition(".")[0] for path in paths if _is_code(path) for part in path.split("/")}


def _is_code(path: str) -> bool:
    return path.endswith((".py", ".pyi", ".pyx", ".so", ".pyd", ".c", ".cpp", ".rs"))


def _modules_in(lines: Iterable[str]) -> set[str]:
    matches = (_IMPORT.match(line) for line in lines if "import" in line)
    names = (name for match in matches if match for name in (match[1] or match[2]).split(","))
    return {re.split(r"[.\s]", name.strip())[0] for name in names}


def _new_imports(reading: Reading) -> dict[str, list[PythonFile]]:
    """By text alone, which is quick. Those that matter are confirmed in the syntax tree."""
    earlier = {line for file in reading.files if file.language for line in file.old.text.split("\n")}
    known = STANDARD_LIBRARY | {""} | _modules_in(earlier)
    imports: dict[str, list[PythonFile]] = {}
    for file in python_files(reading):
        if not is_sample(file.path) and file.role != "config":
            for module in sorted(_modules_in(set(file.new.text.split("\n")) - earlier) - known):
                imports.setdefault(module, []).append(file)
    return imports


def _unguarded_line(file: PythonFile, module: str) -> int | None:
    text = file.new.text
    # A script may say for itself what it needs.
    own_needs = " ".join(
        [*_INSTALL_LINE.findall(text), text.partition("# /// script")[2].partition("# ///")[0]]
    )
    if provides(re.findall(r"\w+", own_needs.lower().replace("-", "_")), module):
        return None
    lines = []
    pending: list[ast.AST] = [file.new.pruned]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import) and any(a.name.partition(".")[0] == module for a in node.names):
            lines.append(node.lineno)
        elif isinstance(node, ast.ImportFrom):
            lines += (
                [node.lineno] if not node.level and (node.module or "").partition(".")[0] == module else []
            )
        elif not _is_guard(node):
            pending += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return min(lines, default=None)


def _is_guard(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        caught = (ast.unparse(handler.type) if handler.type else "Exception" for handler in node.handlers)
        return any(re.search(r"ImportError|ModuleNotFoundError|\b(Base)?Exception", name) for name in caught)
    if isinstance(node, ast.With):
        return any(re.search(r"(?i)import|ModuleNotFound", ast.unparse(item)) for item in node.items)
    return isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test)


def _ships(file: PythonFile, reading: Reading) -> bool:
    """Loose scripts and examples often need more than the project does."""
    folder = file.path.rpartition("/")[0]
    in_package = f"{folder}/__init__.py" in reading.change.head or "src" in folder.split("/")
    return file.role == "test" or (file.role == "implementation" and (in_package or not folder))


def _unexplained(reading: Reading, imports: dict[str, list[PythonFile]]) -> bool:
    """Whether the change declares something that matches none of its new imports."""
    return any(
        not any(provides([requirement], module) for module in imports)
        for file in reading.files
        if is_manifest(file.path)
        for requirement in requirements_in(file.new.text) - requirements_in(file.old.text)
    )


def _finding(severity: Severity, modules: dict[str, _Found]) -> Finding:
    file, line = next(iter(modules.values()))
    verb = "is" if len(modules) == 1 else "are"
    return Finding(
        check="undeclared-import",
        severity=severity,
        path=file.path,
        line=line,
        title="Undeclared import",
        message=f"{listing([code(module) for module in modules])} {verb} newly imported, but not in the "
        "standard library, the project or its declared dependencies.",
        question="Will a fresh install have it?",
        fingerprint=fingerprint(*sorted(modules)),
    )
