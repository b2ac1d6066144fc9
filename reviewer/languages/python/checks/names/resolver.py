"""Following a dotted name through the head tree's imports and base classes."""

import ast
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from posixpath import dirname, join
from typing import NamedTuple

from reviewer.languages.python.checks.names.bindings import bindings, bound_name, head_side, name_parts
from reviewer.languages.python.checks.names.standard_library import STANDARD_LIBRARY
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths


class Place(NamedTuple):
    path: str
    # `name`, or `Class.member`.
    name: str


# A base class that we cannot see into, which may have any member.
UNKNOWN = Place("", "")
# Bases from outside, each with how the names of the members that it passes on begin.
_KNOWN_BASES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("object", "ABC", "Generic", "Protocol"), ()),
    "BaseModel": ("model_", "dict", "json", "copy", "schema", "parse_", "validate", "construct", "from_orm"),
    "NamedTuple": ("count", "index", "_asdict", "_replace", "_make"),
    "Exception": ("args", "add_note", "with_traceback"),
}
# A longer chain of imports and bases is taken for a cycle.
_MAX_HOPS = 12


class Resolver:
    """Ask for it with `reading.once(Resolver)`. A stem is a module's path, less `.py` or `/__init__.py`."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._old_paths = {file.old_path for file in reading.files}
        self._in_head = cache(reading.change.head.__contains__)
        self._members = cache(bindings)

    def bindings(self, path: str) -> dict[str, ast.stmt]:
        return self._members(head_side(self._reading, path).pruned)

    def follow(
        self, path: str, parts: Sequence[str], local_import: ast.stmt | None = None, hops: int = 0
    ) -> Iterator[Place]:
        """Yield every place that a dotted name in this file leads through."""
        if not parts or hops > _MAX_HOPS:
            return
        first, *rest = parts
        if local_import is None:
            yield Place(path, first)
        node = local_import or self.bindings(path).get(first)
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from self._follow_import(path, node, first, rest, hops + 1)
        elif isinstance(node, ast.ClassDef) and rest:
            yield from self._follow_member(path, node, rest[0], hops + 1)

    def lacks(self, lost: Place) -> bool:
        """Whether a name that its file lost is not there as a submodule, nor may be inherited."""
        owner, _, member = lost.name.partition(".")
        if not member:
            return not self._is_submodule(lost)
        for place in self.follow(lost.path, [owner, member]):
            if place == UNKNOWN or self._is_defined_member(place):
                return False
        return True

    def _is_submodule(self, place: Place) -> bool:
        if not place.path.endswith("__init__.py"):
            return False
        file = self._file(join(dirname(place.path), place.name))
        return file is not None and self._in_head(file)

    def _is_defined_member(self, place: Place) -> bool:
        owner, _, member = place.name.partition(".")
        node = self.bindings(place.path).get(owner)
        return isinstance(node, ast.ClassDef) and member in self._members(node)

    def _follow_member(self, path: str, owner: ast.ClassDef, member: str, hops: int) -> Iterator[Place]:
        yield Place(path, f"{owner.name}.{member}")
        if member in self._members(owner):
            return
        for base in owner.bases:
            parts = name_parts(base.value if isinstance(base, ast.Subscript) else base)
            if parts and parts[-1] in _KNOWN_BASES and not member.startswith(_KNOWN_BASES[parts[-1]]):
                continue
            places = self.follow(path, [*parts, member], hops=hops)
            inherited = [place for place in places if "." in place.name or place == UNKNOWN]
            yield from inherited or [UNKNOWN]

    def _follow_import(
        self, path: str, node: ast.Import | ast.ImportFrom, name: str, rest: list[str], hops: int
    ) -> Iterator[Place]:
        alias = next(alias for alias in node.names if bound_name(alias) == name)
        if isinstance(node, ast.Import):
            stem = self._stem(path, alias.name if alias.asname else name, level=0)
        else:
            stem = self._stem(path, node.module or "", node.level)
            rest = [alias.name, *rest]
        if stem is None:
            return
        for index, part in enumerate(rest):
            file = self._file(stem)
            if file and not self._leads_to_submodule(path, file, stem, part):
                yield from self.follow(file, rest[index:], hops=hops)
                return
            stem = join(stem, part)

    def _leads_to_submodule(self, importer: str, package: str, stem: str, name: str) -> bool:
        """Whether `package.name` is a module, and not something that the package binds to that name."""
        bound = self.bindings(package).get(name) if package != importer else None
        imports_submodule = isinstance(bound, ast.ImportFrom) and not bound.module
        if bound is not None and not imports_submodule:
            return False
        return self._file(join(stem, name)) is not None

    def _stem(self, importer: str, module: str, level: int) -> str | None:
        folders = importer.split("/")[:-1]
        steps = module.split(".") if module else []
        if level:
            depth = max(len(folders) - level + 1, 0)
            return "/".join(folders[:depth] + steps)
        relative = "/".join(steps)
        # A project's own top-level package may share a name such as `profiling` with the standard library.
        if steps[0] in STANDARD_LIBRARY:
            is_own = any(self._in_head(join(root, steps[0], "__init__.py")) for root in ("", "src"))
            return self._stem_under(["", "src"], relative) if is_own else None
        nearest_first = ["/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]
        return self._stem_under(nearest_first, relative) or self._stem_under(self._project_roots, relative)

    def _stem_under(self, roots: Sequence[str], relative: str) -> str | None:
        for root in roots:
            init = f"{root}/__init__.py"
            is_package = self._in_head(init) or init in self._old_paths
            if not is_package and self._file(join(root, relative)):
                return join(root, relative)
        return None

    def _file(self, stem: str) -> str | None:
        """Find a module's file in the head, or else among those that the change took away."""
        candidates = [join(stem, "__init__.py"), f"{stem}.py"]
        for path in candidates:
            if self._in_head(path):
                return path
        for path in candidates:
            if path in self._old_paths:
                return path
        return None

    @cached_property
    def _project_roots(self) -> list[str]:
        paths = self._old_paths.union(self._reading.once(head_paths))
        projects = {dirname(path) for path in paths if path.endswith(("pyproject.toml", "setup.py"))}
        roots = []
        for folder in sorted(projects | {""}):
            roots += [join(folder, "src"), folder]
        return roots
