"""What makes two functions the same code."""

import ast
from functools import lru_cache

from reviewer.languages.python.edits import Function

_LEAST_STATEMENTS, _LEAST_EXPRESSIONS = 3, 12


def body_of(node: Function) -> list[ast.stmt]:
    return node.body[ast.get_docstring(node) is not None :]


def statement_count(node: Function) -> int:
    return sum(isinstance(part, ast.stmt) for statement in body_of(node) for part in ast.walk(statement))


def is_substantial(node: Function) -> bool:
    if node.name.startswith("__") or statement_count(node) < _LEAST_STATEMENTS:
        return False
    return (
        sum(isinstance(part, ast.expr) for s in body_of(node) for part in ast.walk(s)) >= _LEAST_EXPRESSIONS
    )


@lru_cache(maxsize=512)
def shape_of(node: Function) -> list[object]:
    """The body, with local names numbered so that renaming them hides nothing."""
    local = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)} | {node.name}
    local |= {
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and type(part.ctx) is ast.Store
    }
    numbers: dict[str, int] = {}
    shape: list[object] = []
    for part in (part for statement in body_of(node) for part in ast.walk(statement)):
        if isinstance(part, ast.Name) and part.id in local:
            shape.append(numbers.setdefault(part.id, len(numbers)))
        else:
            fields = (value for _, value in ast.iter_fields(part) if not isinstance(value, ast.AST))
            shape.append((type(part), [len(value) if isinstance(value, list) else value for value in fields]))
    return shape
