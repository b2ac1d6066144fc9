"""The names whose users a change can break."""

import ast
from collections.abc import Iterator
from pathlib import PurePosixPath

from reviewer.languages.python.edits import Function, children_of, python_files
from reviewer.languages.python.nodes import blocks_of
from reviewer.reading.reading import Reading

# A name, the class that has it, and all about it that a user relies on.
_Promise = tuple[str, str, str]


def changed_names(reading: Reading) -> set[str]:
    """Collect the modules, classes, functions and attributes that are gone, or are now used differently."""
    names = set()
    for file in python_files(reading):
        if not file.old.text:
            continue
        before = set(_promises(file.old.pruned.body, ""))
        if file.source.status in ("deleted", "renamed"):
            path = PurePosixPath(file.source.old_path)
            names.add(path.parent.name if path.stem == "__init__" else path.stem)
        after = set(_promises(file.new.pruned.body, ""))
        for name, owner, _ in before - after:
            names.add(owner if name in ("__init__", "__new__") else name)
    return {name for name in names if name and not name.startswith("test_")}


def _promises(block: list[ast.stmt], owner: str) -> Iterator[_Promise]:
    for node in block:
        if isinstance(node, Function):
            yield node.name, owner, _signature(node)
            for attribute in attributes_set_in(node):
                yield attribute, owner, ""
        elif isinstance(node, ast.ClassDef):
            yield node.name, owner, _shape(node)
            yield from _promises(node.body, node.name)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                yield alias.asname or alias.name, owner, ""
        elif blocks_of(node):
            for inner in blocks_of(node):
                yield from _promises(inner, owner)
        else:
            for part in ast.walk(node):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    yield part.id, owner, ""


def attributes_set_in(node: ast.AST) -> Iterator[str]:
    pending = [node]
    while pending:
        for child in children_of(pending.pop()):
            is_target = isinstance(getattr(child, "ctx", None), ast.Store)
            if is_target and isinstance(child, ast.Attribute):
                yield child.attr
            # Most nodes lie in values, which set nothing.
            elif is_target or not isinstance(child, ast.expr):
                pending.append(child)


def _signature(function: Function) -> str:
    """Describe what calls rely on. Annotations and the values of defaults are no part of that."""
    parameters = function.args
    names = [node.arg for node in ast.walk(parameters) if isinstance(node, ast.arg)]
    counts = len(parameters.args), len(parameters.defaults), parameters.kw_defaults.count(None)
    decorators = [ast.unparse(decorator).partition("(")[0] for decorator in function.decorator_list]
    return repr([type(function).__name__, names, counts, decorators])


def _shape(node: ast.ClassDef) -> str:
    """Describe what a class inherits, and what its constructor may be made from."""
    fields = []
    for statement in node.body:
        if isinstance(statement, ast.AnnAssign):
            fields.append((ast.unparse(statement.target), statement.value is None))
        elif isinstance(statement, Function) and statement.name == "__init__":
            fields.append((statement.name, False))
    return repr([[ast.unparse(base) for base in node.bases], fields])
