"""What the project's classes have, and could have at run time. Classes are known by their bare names."""

import ast
import builtins
import re
from collections.abc import Callable, Iterable

from reviewer.languages.python.edits import Function
from reviewer.languages.python.nodes import last_name, underlying_name
from reviewer.typecheck.python.interface import attributes_set_in
from reviewer.typecheck.python.project import Project

# Any other base from outside may add members as it pleases, as Django's `Model` does.
_PLAIN_BASES = {
    *dir(builtins),
    *("ABC", "Generic", "NamedTuple", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "Thread"),
    *("TestCase", "IsolatedAsyncioTestCase", "BaseModel", "BaseSettings", "Protocol"),
}
_PLAIN_DECORATORS = {
    *("dataclass", "define", "frozen", "final", "total_ordering", "unique", "runtime_checkable"),
    *("staticmethod", "classmethod", "abstractmethod", "override", "overload"),
    *("cache", "lru_cache", "contextmanager", "asynccontextmanager"),
}
_ADDS_MEMBERS = re.compile(
    r"setattr(__)?\((self|cls|type\()|__dict__(\.update|\[| = )|vars\(self\)|__getattr(ibute)?__"
    r"|metaclass=(?!(abc\.)?ABCMeta)|extra ?= ?('allow'|Extra.allow)|'extra': 'allow'"
)


def classes_named(name: str, project: Project) -> list[ast.ClassDef]:
    paths = project.search(f"class {name}", rf"class {re.escape(name)}\b")
    return [node for node in _classes_in(paths, project) if node.name == name]


def functions_named(name: str, project: Project) -> list[Function]:
    functions = []
    for path in project.search(f"def {name}", rf"def {re.escape(name)}\b"):
        for node in project.statements(path):
            if isinstance(node, Function) and node.name == name:
                functions.append(node)
    return functions


def with_ancestors(classes: Iterable[ast.ClassDef], project: Project) -> list[ast.ClassDef]:
    def parents(node: ast.ClassDef) -> list[ast.ClassDef]:
        return [parent for base in base_names(node) for parent in classes_named(base, project)]

    return _reachable(classes, parents)


def descendants(name: str, project: Project) -> list[ast.ClassDef]:
    def children_of(parent: str) -> list[ast.ClassDef]:
        paths = project.search(parent, rf"class \w+(\[.*\])?\([^:]*\b{re.escape(parent)}\b")
        return [node for node in _classes_in(paths, project) if parent in base_names(node)]

    return _reachable(children_of(name), lambda node: children_of(node.name))


def base_names(node: ast.ClassDef) -> list[str]:
    return [underlying_name(base) for base in node.bases]


def has_member(node: ast.ClassDef, name: str) -> bool:
    for statement in node.body:
        if isinstance(statement, (Function, ast.ClassDef)):
            if statement.name == name:
                return True
            continue
        for part in ast.walk(statement):
            if name in (getattr(part, "id", None), getattr(part, "name", None), getattr(part, "value", None)):
                return True
    return name in attributes_set_in(node)


def is_dynamic(node: ast.ClassDef, project: Project) -> bool:
    """Whether a class may get members, or a constructor, that its source does not show."""
    if has_unknown_decorator(node) or _ADDS_MEMBERS.search(ast.unparse(node)):
        return True
    return any(base not in _PLAIN_BASES and not classes_named(base, project) for base in base_names(node))


def has_unknown_decorator(node: ast.ClassDef | Function) -> bool:
    return any(last_name(decorator) not in _PLAIN_DECORATORS for decorator in node.decorator_list)


def is_patched_in(name: str, project: Project) -> bool:
    """Whether code outside the tests sets this attribute on another object than `self`."""
    word = re.escape(name)
    paths = project.search(f".{name}", rf"\.{word}(?<!self\.{word})\s*(:[^=\n]+)?=(?!=)")
    paths += project.search(name, rf"""setattr(__)?\([^\n]*["']{word}["']""")
    return any(project.reading.roles.of(path) != "test" for path in paths)


def _classes_in(paths: Iterable[str], project: Project) -> list[ast.ClassDef]:
    return [node for path in paths for node in project.statements(path) if isinstance(node, ast.ClassDef)]


def _reachable(
    start: Iterable[ast.ClassDef], neighbours: Callable[[ast.ClassDef], list[ast.ClassDef]]
) -> list[ast.ClassDef]:
    found = list(start)
    for node in found:
        found += [other for other in neighbours(node) if other not in found]
    return found
