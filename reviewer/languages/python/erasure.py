"""A Python file with its types taken out."""

import ast

from reviewer.languages.python.parse import parse
from reviewer.languages.python.reader import decode
from reviewer.reading.version import Version

_TYPING_MODULES = ("typing", "typing_extensions", "collections.abc", "__future__")
# Any other decorator may read the annotations, as those of FastAPI and Typer do.
_BLIND_DECORATORS = ("property", "setter", "staticmethod", "classmethod", "abstractmethod", "override")


def without_types(version: Version) -> str:
    assert version.blob
    return ast.dump(_Eraser().visit(parse(decode(version.blob.data))))


class _Eraser(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        if all(_last_name(decorator) in _BLIND_DECORATORS for decorator in node.decorator_list):
            node.returns = None
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
        return self.generic_visit(node)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        # In a dataclass or a model, an annotation makes a field and validates it.
        fields = [statement for statement in node.body if isinstance(statement, ast.AnnAssign)]
        self.generic_visit(node)
        if node.bases or node.decorator_list:
            node.body += fields
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        return ast.Assign([node.target], self.visit(node.value))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        is_cast = ast.unparse(node.func) in ("cast", "typing.cast") and len(node.args) == 2
        return node.args[1] if is_cast else node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_docstring = isinstance(node.value, ast.Constant)
        return None if is_docstring else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if _last_name(node.test) == "TYPE_CHECKING" else node

    def visit_Import(self, node: ast.Import) -> ast.AST | None:
        return None if all(alias.name in _TYPING_MODULES for alias in node.names) else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module in _TYPING_MODULES else node


def _last_name(node: ast.expr) -> str | None:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return None
