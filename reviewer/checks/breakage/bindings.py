"""The names that a module or a class binds, and those that a change took away."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.checks.head_tree import head_tree
from reviewer.checks.python_edits import Function, PythonFile
from reviewer.checks.scene import Scene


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
            for child in ast.iter_child_nodes(node):
                visit(child, statement)

    for statement in scope.body:
        visit(statement, statement)
    return found


def lost_names(scene: Scene) -> Iterator[Lost]:
    for file in scene.python_files:
        path = file.source.old_path
        if not file.old.text or not path.endswith(".py"):
            continue
        stays = file.source.status == "modified"
        if stays and not _difference(file.old.pruned, file.new.pruned):
            continue
        # A module may have become a package of the same name, or the reverse.
        stem = path.removesuffix(".py").removesuffix("/__init__")
        heir = next((p for p in (path, f"{stem}/__init__.py", f"{stem}.py") if p in scene.change.head), None)
        tree = head_tree(scene).tree(heir) if heir else ast.Module([], [])
        if not {"*", "__getattr__"} & bindings(tree).keys():
            yield from (Lost(file, name, node) for name, node in _difference(file.old.tree, tree).items())


def _difference(old: ast.Module, new: ast.Module) -> dict[str, ast.stmt]:
    now, lost = bindings(new), {}
    for name, node in bindings(old).items():
        if (heir := now.get(name)) is None:
            lost[name] = node
        elif isinstance(node, ast.ClassDef) and isinstance(heir, ast.ClassDef):
            members = bindings(heir)
            for member, method in bindings(node).items():
                is_gone = isinstance(method, Function) and not {member, "__getattr__"} & members.keys()
                if is_gone and not member.startswith("__") and not _assigns(heir, member):
                    lost[f"{name}.{member}"] = method
    return lost


def _assigns(owner: ast.ClassDef, name: str) -> bool:
    attributes = (node for node in ast.walk(owner) if isinstance(node, ast.Attribute))
    return any(node.attr == name and isinstance(node.ctx, ast.Store) for node in attributes)
