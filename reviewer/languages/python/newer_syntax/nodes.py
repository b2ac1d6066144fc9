"""Stand-ins for the nodes and fields of Python 3.15 that the running `ast` may lack.

A stand-in appears only where newer syntax is used. So a plain function is the very same tree
whether `ast` or libcst read the file around it, and does not look changed when its neighbour does.
"""

import ast
from typing import Any

_FUNCTION = "name args body decorator_list returns type_comment type_params"
_NEWEST = {
    "FunctionDef": (ast.stmt, _FUNCTION),
    "AsyncFunctionDef": (ast.stmt, _FUNCTION),
    "ClassDef": (ast.stmt, "name bases keywords body decorator_list type_params"),
    "Import": (ast.stmt, "names is_lazy"),
    "ImportFrom": (ast.stmt, "module names level is_lazy"),
    "TypeAlias": (ast.stmt, "name type_params value"),
    "TypeVar": (ast.AST, "name bound default_value"),
    "ParamSpec": (ast.AST, "name default_value"),
    "TypeVarTuple": (ast.AST, "name default_value"),
    "TemplateStr": (ast.expr, "values"),
    "Interpolation": (ast.expr, "value str conversion format_spec"),
}


def _stand_in(kind: str, category: type[ast.AST], fields: str) -> type[ast.AST]:
    namespace = {
        "_fields": tuple(fields.split()),
        "_attributes": ast.stmt._attributes,
        "__module__": __name__,
    }
    return type(kind, (getattr(ast, kind, category),), namespace)


_STAND_INS = {kind: _stand_in(kind, *shape) for kind, shape in _NEWEST.items()}
globals().update(_STAND_INS)  # pickle finds classes by module and name


def newest(kind: str, **fields: object) -> Any:
    """Build a node from its 3.15 fields: a real one if that loses nothing, else a stand-in."""
    native = getattr(ast, kind, None)
    if native is None or any(value for name, value in fields.items() if name not in native._fields):
        return _STAND_INS[kind](**fields)
    return native(**{name: value for name, value in fields.items() if name in native._fields})
