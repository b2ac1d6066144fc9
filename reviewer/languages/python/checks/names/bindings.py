"""The names that a module or a class binds, and those that a change took away."""

import ast
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from reviewer.languages.python.edits import Function, PythonFile, Side, children_of, python_files, side_of
from reviewer.reading.reading import Reading


class LostName(NamedTuple):
    file: PythonFile
    # `name`, or `Class.method`.
    name: str
    node: ast.stmt

    @property
    def path(self) -> str:
        return self.file.source.old_path


def head_side(reading: Reading, path: str) -> Side:
    return reading.version(reading.change.head, path).once(side_of)


def module_stem(path: str) -> str:
    """Return `a/b` for both `a/b.py` and `a/b/__init__.py`."""
    return path.removesuffix(".py").removesuffix("/__init__")


def name_parts(node: ast.AST | None) -> list[str]:
    """Split `a.b.c` into its names. Any other expression has none."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute):
        owner = name_parts(node.value)
        return [*owner, node.attr] if owner else []
    return []


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def bindings(scope: ast.Module | ast.ClassDef) -> dict[str, ast.stmt]:
    """Map each name to the last statement that binds it. A star import binds `*`."""
    found: dict[str, ast.stmt] = {}

    def visit(node: ast.AST, statement: ast.stmt) -> None:
        if isinstance(node, ast.stmt):
            statement = node
        if isinstance(node, (Function, ast.ClassDef)):
            found[node.name] = statement
        elif isinstance(node, ast.alias):
            found[bound_name(node)] = statement
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found[node.id] = statement
        elif not isinstance(node, (ast.Call, ast.Dict, ast.comprehension)):
            for child in children_of(node):
                visit(child, statement)

    for statement in scope.body:
        visit(statement, statement)
    return found


def statements_and_targets(root: ast.AST) -> Iterator[ast.AST]:
    """Walk the statements and what they assign to, which is a fraction of a large class."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        for child in ast.iter_child_nodes(node):
            is_target = isinstance(getattr(child, "ctx", None), ast.Store)
            if is_target or not isinstance(child, ast.expr):
                pending.append(child)


def lost_names(reading: Reading) -> list[LostName]:
    """List what the changed modules no longer bind. Ask with `reading.once(lost_names)`."""
    lost = []
    for file in python_files(reading):
        if file.old.text and file.source.old_path.endswith(".py") and not _is_test_module(file):
            lost += [LostName(file, name, node) for name, node in _lost_by(file, reading).items()]
    return lost


def _is_test_module(file: PythonFile) -> bool:
    """Tell a file of tests from a helper. It is seldom imported, and the test run shows it if it is."""
    name = basename(file.source.old_path)
    return file.role == "test" and (name.startswith("test_") or name.endswith("_test.py"))


def _lost_by(file: PythonFile, reading: Reading) -> dict[str, ast.stmt]:
    path = _successor(file.source.old_path, reading)
    if path is None:
        return bindings(file.old.tree)
    new = head_side(reading, path)
    if bindings(new.pruned).keys() & {"*", "__getattr__"}:
        return {}
    old_tree = file.old.pruned if path == file.path else file.old.tree
    lost = _lost_between(old_tree, new.pruned)
    # A method may have become an attribute, which a pruned method assigns.
    methods = [name.partition(".")[2] for name in lost if "." in name]
    if any(f".{method}" in new.text for method in methods):
        return _lost_between(old_tree, new.tree)
    return lost


def _successor(path: str, reading: Reading) -> str | None:
    """Find a module in the head. It may have become a package of the same name, or the reverse."""
    stem = module_stem(path)
    for candidate in (path, f"{stem}/__init__.py", f"{stem}.py"):
        if candidate in reading.change.head:
            return candidate
    return None


def _lost_between(old: ast.Module, new: ast.Module) -> dict[str, ast.stmt]:
    new_bindings = bindings(new)
    lost = {}
    for name, old_node in bindings(old).items():
        new_node = new_bindings.get(name)
        if new_node is None:
            lost[name] = old_node
        elif isinstance(old_node, ast.ClassDef) and isinstance(new_node, ast.ClassDef):
            for method in _lost_methods(old_node, new_node):
                lost[f"{name}.{method.name}"] = method
    return lost


def _lost_methods(old: ast.ClassDef, new: ast.ClassDef) -> list[Function]:
    members = bindings(new)
    if "__getattr__" in members:
        return []
    gone = []
    for name, node in bindings(old).items():
        if isinstance(node, Function) and not name.startswith("__") and name not in members:
            gone.append(node)
    if not gone:
        return []
    attributes = {node.attr for node in statements_and_targets(new) if isinstance(node, ast.Attribute)}
    return [method for method in gone if method.name not in attributes]
