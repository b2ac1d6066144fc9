"""The names that a module or a class binds, and those that a change took away."""

import ast
from functools import lru_cache
from typing import NamedTuple

from reviewer.languages.python.checks.head_tree import head_tree
from reviewer.languages.python.edits import Function, PythonFile, children_of, python_files
from reviewer.reading.reading import Reading


class Lost(NamedTuple):
    file: PythonFile
    # `name`, or `Class.method`.
    name: str
    node: ast.stmt


def bindings(scope: ast.Module | ast.ClassDef) -> dict[str, ast.stmt]:
    """Each name with the last statement that binds it. A star import binds `*`."""
    found: dict[str, ast.stmt] = {}

    def visit(node: ast.AST, statement: ast.stmt) -> None:
        statement = node if isinstance(node, ast.stmt) else statement
        if isinstance(node, (Function, ast.ClassDef)):
            found[node.name] = statement
        elif isinstance(node, ast.alias):
            found[node.asname or node.name.partition(".")[0]] = statement
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found[node.id] = statement
        elif not isinstance(node, (ast.Call, ast.Dict, ast.comprehension)):
            for child in children_of(node):
                visit(child, statement)

    for statement in scope.body:
        visit(statement, statement)
    return found


@lru_cache(maxsize=1)
def lost_names(reading: Reading) -> list[Lost]:
    return [
        Lost(file, name, node)
        for file in python_files(reading)
        if file.old.text and file.source.old_path.endswith(".py")
        if not _is_test_module(file)
        for name, node in _lost_by(file, reading).items()
    ]


def _is_test_module(file: PythonFile) -> bool:
    """Unlike a `conftest.py` or a helper, it is seldom imported, and the test run shows it if it is."""
    name = file.source.old_path.rpartition("/")[2]
    return file.role == "test" and (name.startswith("test_") or name.endswith("_test.py"))


def _lost_by(file: PythonFile, reading: Reading) -> dict[str, ast.stmt]:
    path = file.source.old_path
    # A module may have become a package of the same name, or the reverse.
    stem = path.removesuffix(".py").removesuffix("/__init__")
    heir = next((p for p in (path, f"{stem}/__init__.py", f"{stem}.py") if p in reading.change.head), None)
    if heir is None:
        return bindings(file.old.tree)
    head, old = head_tree(reading), file.old.pruned if heir == file.path else file.old.tree
    if {"*", "__getattr__"} & bindings(head.outline(heir)).keys():
        return {}
    lost = _difference(old, head.outline(heir))
    # A method may have become an attribute, which any other method may assign.
    if any(f".{name.partition('.')[2]}" in head.text(heir) for name in lost if "." in name):
        return _difference(old, head.tree(heir))
    return lost


def _difference(old: ast.Module, new: ast.Module) -> dict[str, ast.stmt]:
    now, lost = bindings(new), {}
    for name, node in bindings(old).items():
        if (heir := now.get(name)) is None:
            lost[name] = node
        elif isinstance(node, ast.ClassDef) and isinstance(heir, ast.ClassDef):
            members = bindings(heir)
            gone = {
                member: method
                for member, method in bindings(node).items()
                if isinstance(method, Function) and not member.startswith("__")
                if not {member, "__getattr__"} & members.keys()
            }
            assigned = _assigned_attributes(heir) if gone else set()
            lost |= {f"{name}.{member}": method for member, method in gone.items() if member not in assigned}
    return lost


def _assigned_attributes(node: ast.AST) -> set[str]:
    found: set[str] = set()
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr) or isinstance(getattr(child, "ctx", None), ast.Store):
            found |= {child.attr} if isinstance(child, ast.Attribute) else _assigned_attributes(child)
    return found
