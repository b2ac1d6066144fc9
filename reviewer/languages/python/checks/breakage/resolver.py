"""Following a dotted name through the head tree's imports and base classes."""

import ast
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from posixpath import dirname, join

from reviewer.languages.python.checks.breakage.bindings import bindings
from reviewer.languages.python.checks.breakage.dependencies import STANDARD_LIBRARY
from reviewer.languages.python.checks.head_tree import head_tree
from reviewer.reading.reading import Reading

# A file, and a name in it: `name` or `Class.member`.
Place = tuple[str, str]
UNKNOWN: Place = ("", "")
# Bases from outside, each with how the names of the members that it passes on begin.
_KNOWN_BASES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("object", "ABC", "Generic", "Protocol"), ()),
    "BaseModel": ("model_", "dict", "json", "copy", "schema", "parse_", "validate", "construct", "from_orm"),
    "NamedTuple": ("count", "index", "_asdict", "_replace", "_make"),
    "Exception": ("args", "add_note", "with_traceback"),
}
_MAX_HOPS = 12


def dotted(node: ast.AST | None) -> list[str]:
    """`a.b.c` as its parts, and nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        return [*owner, node.attr] if (owner := dotted(node.value)) else []
    return [node.id] if isinstance(node, ast.Name) else []


class Resolver:
    def __init__(self, reading: Reading) -> None:
        self._head, self._old_paths = head_tree(reading), {file.old_path for file in reading.files}
        self._in_head = cache(reading.change.head.__contains__)
        self._members = cache(bindings)
        self.bindings = cache(lambda path: bindings(self._head.outline(path)))

    def follow(
        self, path: str, parts: Sequence[str], via: ast.stmt | None = None, hops: int = 0
    ) -> Iterator[Place]:
        """Every place that a name in this file leads through. `via` is a local import that binds it."""
        if not parts or hops > _MAX_HOPS:
            return
        first, *rest = parts
        if via is None:
            yield path, first
        node = via or self.bindings(path).get(first)
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from self._through_import(path, node, first, rest, hops + 1)
        elif isinstance(node, ast.ClassDef) and rest:
            yield from self._member(path, node, rest[0], hops + 1)

    def lacks(self, place: Place) -> bool:
        """Whether a name that its file lost is not there as a submodule, nor may be inherited."""
        path, name = place
        owner, _, member = name.partition(".")
        if not member:
            submodule = path.endswith("__init__.py") and self._file(join(dirname(path), name))
            return not (submodule and self._in_head(submodule))
        for found, label in self.follow(path, [owner, member]):
            node = self.bindings(found).get(label.partition(".")[0]) if found else None
            if not found or (
                "." in label and isinstance(node, ast.ClassDef) and member in self._members(node)
            ):
                return False
        return True

    def _member(self, path: str, owner: ast.ClassDef, name: str, hops: int) -> Iterator[Place]:
        yield path, f"{owner.name}.{name}"
        if name in self._members(owner):
            return
        for base in owner.bases:
            parts = dotted(base.value if isinstance(base, ast.Subscript) else base)
            if not parts or parts[-1] not in _KNOWN_BASES or name.startswith(_KNOWN_BASES[parts[-1]]):
                places = self.follow(path, [*parts, name], hops=hops)
                yield from [place for place in places if "." in place[1] or place == UNKNOWN] or [UNKNOWN]

    def _through_import(
        self, path: str, node: ast.Import | ast.ImportFrom, name: str, rest: list[str], hops: int
    ) -> Iterator[Place]:
        alias = next(a for a in node.names if (a.asname or a.name.partition(".")[0]) == name)
        if isinstance(node, ast.Import):
            module, level = alias.name if alias.asname else name, 0
        else:
            module, level, rest = node.module or "", node.level, [alias.name, *rest]
        stem = self._stem(path, module.replace(".", "/"), level)
        while stem is not None and rest:
            file = self._file(stem)
            bound = self.bindings(file).get(rest[0]) if file and file != path else None
            is_own_submodule = isinstance(bound, ast.ImportFrom) and not bound.module
            if (bound is None or is_own_submodule) and (not file or self._file(join(stem, rest[0]))):
                stem, rest = join(stem, rest[0]), rest[1:]
            else:
                yield from self.follow(file or "", rest, hops=hops)
                return

    def _stem(self, importer: str, module: str, level: int) -> str | None:
        folders = importer.split("/")[:-1]
        if level:
            return "/".join(filter(None, [*folders[: max(len(folders) - level + 1, 0)], module]))
        if module.partition("/")[0] in STANDARD_LIBRARY:
            return None
        near = ["/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]
        return self._stem_under(near, module) or self._stem_under(self._roots, module)

    def _stem_under(self, roots: Sequence[str], module: str) -> str | None:
        inits = {root: f"{root}/__init__.py" for root in roots}
        tops = (root for root, init in inits.items() if not (self._in_head(init) or init in self._old_paths))
        return next((join(root, module) for root in tops if self._file(join(root, module))), None)

    def _file(self, stem: str) -> str | None:
        forms = (join(stem, "__init__.py"), f"{stem}.py")
        return next(chain(filter(self._in_head, forms), (p for p in forms if p in self._old_paths)), None)

    @cached_property
    def _roots(self) -> list[str]:
        paths = self._head.paths | self._old_paths
        projects = [dirname(path) for path in paths if path.endswith(("pyproject.toml", "setup.py"))]
        return [root for folder in sorted({"", *projects}) for root in (join(folder, "src"), folder)]
