"""What decides the behaviour of Python files, counted so that two versions can be compared."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence

from reviewer.languages.python.parse import parse
from reviewer.languages.python.reader import decode
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.reading.version import Version

_LOGIC = (ast.operator, ast.cmpop, ast.boolop, ast.unaryop, ast.If, ast.IfExp, ast.For, ast.While, ast.Raise)


def count_logic(versions: Sequence[Version]) -> Counter[str]:
    """Count values, operators, branches, and the names that these files do not define."""
    counts: Counter[str] = Counter()
    own_names = set()
    for version in versions:
        if version.blob is None:
            continue
        try:
            tree = parse(decode(version.blob.data))
        except Unmeasurable:
            # Any edit to it may change behaviour.
            counts[str(version.blob.oid)] += 1
            continue
        for node in _nodes_that_run(tree):
            match node:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                    own_names.add(name)
                case ast.Name(name, ast.Store()):
                    own_names.add(name)
                case ast.Name(name) | ast.Attribute(_, name):
                    counts[name] += 1
                case ast.Constant():
                    counts[ast.dump(node)] += 1
                case _ if isinstance(node, _LOGIC):
                    counts[f"<{type(node).__name__}>"] += 1
    for name in own_names:
        del counts[name]
    return counts


def _nodes_that_run(tree: ast.AST) -> Iterator[ast.AST]:
    """Yield every node but those of docstrings, annotations and type aliases."""
    pending = [tree]
    while pending:
        node = pending.pop()
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        # By name, since `ast` has no `TypeAlias` before 3.12.
        if is_docstring or type(node).__name__ == "TypeAlias":
            continue
        yield node
        annotations = (getattr(node, "annotation", None), getattr(node, "returns", None))
        pending += [child for child in ast.iter_child_nodes(node) if child not in annotations]
