"""Which of ty's missing modules, and missing members of modules, are really missing."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path
from posixpath import basename, dirname, join, normpath

from reviewer.languages.python.checks.names.standard_library import STANDARD_LIBRARY
from reviewer.languages.python.requirements import declared_in, may_provide
from reviewer.prose import code
from reviewer.reading.ignored import is_ignored
from reviewer.reading.reading import Reading
from reviewer.typecheck.fault import Fault, Origin
from reviewer.typecheck.python.attributes import is_supplied
from reviewer.typecheck.python.site import Site

_NO_MODULE = re.compile(r"Cannot resolve imported module `(\.*)([\w.]+)`")
_NO_MEMBER = re.compile(r"Module `([\w.]+)` has no member `(\w+)`")
_ADDS_MODULES = re.compile(r"sys\.modules|sys\.meta_path|__path__")
_ADDS_NAMES = re.compile(r"(?<! in )\b(globals|locals|vars)\(\)|import \*|\bexec\(|__getattr__")
_MADE_BY_A_BUILD = re.compile(r"_?version|__about__|\w+_pb2\w*")
_BUILD_FILES = (
    "*pyproject.toml",
    "*setup.py",
    "*setup.cfg",
    "*Cargo.toml",
    "*CMakeLists.txt",
    "*meson.build",
)


def missing_module(site: Site, packages: Sequence[Path]) -> Fault | None:
    """`packages` are the folders in which the project's dependencies are installed."""
    match = _NO_MODULE.fullmatch(site.diagnostic.message)
    if match is None:
        return None
    dots, module = match.groups()
    top, _, rest = module.partition(".")
    origin: Origin = "project"
    if dots:
        start = normpath(join(dirname(site.path), *[".."] * (len(dots) - 1)))
        is_missing = not start.startswith("..") and _project_lacks(start, module, site)
    elif not rest or top in STANDARD_LIBRARY:
        # Whether a package is there at all is for `undeclared-import`.
        return None
    elif places := site.project.places_of(top, site.path):
        is_missing = _is_own(top, site) and all(_project_lacks(place, rest, site) for place in places)
    else:
        origin = "dependency"
        is_missing = any(_dependency_lacks(folder, module) for folder in packages)
    if not is_missing:
        return None
    evidence = f"There is no module {code(dots + module)}"
    if origin == "dependency":
        evidence += f" in the installed version of {code(top)}"
    return site.fault("bad-reference", "No such module", evidence, dots + module, origin)


def missing_member(site: Site, packages: Sequence[Path]) -> Fault | None:
    match = _NO_MEMBER.fullmatch(site.diagnostic.message)
    if match is None:
        return None
    module, name = match.groups()
    if name.startswith("__") or is_supplied(name, site):
        return None
    origin = _origin_if_missing(module, name, site, packages)
    if origin is None:
        return None
    evidence = f"The module {code(module)} has no {code(name)}"
    if origin == "dependency":
        evidence += " in the installed version"
    return site.fault("bad-reference", "No such name", evidence, name, origin)


def _origin_if_missing(module: str, name: str, site: Site, packages: Sequence[Path]) -> Origin | None:
    top = module.partition(".")[0]
    places = site.project.places_of(module, site.path)
    if top in STANDARD_LIBRARY:
        # Its stubs leave out private names, and the modules that a module imports.
        is_hidden = name.startswith("_") or name in STANDARD_LIBRARY or top in ("builtins", "__main__")
        return None if is_hidden or places else "standard"
    if places:
        if any(_may_add(name, place, site) for place in places):
            return None
        is_own = _is_relative_import(site) or _is_own(top, site)
        return "project" if is_own and all(_project_lacks(place, name, site) for place in places) else None
    if any(_dependency_lacks(folder, f"{module}.{name}", is_member=True) for folder in packages):
        return "dependency"
    return None


def _may_add(name: str, place: str, site: Site) -> bool:
    """Whether one of the project's modules could gain a name as it runs."""
    file = site.project.file_of(place)
    text = site.project.texts[file] if file else ""
    return bool(_ADDS_NAMES.search(text) or re.search(rf"\bglobal .*\b{name}\b", text))


def _is_relative_import(site: Site) -> bool:
    statement = site.statements[-1]
    return isinstance(statement, ast.ImportFrom) and statement.level > 0


def _is_own(top: str, site: Site) -> bool:
    """A plain folder, such as `docker/`, gives way to a dependency of the same name."""
    project = site.project
    if any(project.file_of(place) for place in project.places_of(top, site.path)):
        return True
    return not may_provide(top, project.reading.once(_distributions))


def _distributions(reading: Reading) -> frozenset[str]:
    return declared_in(reading.change.head).distributions


def _project_lacks(place: str, dotted_name: str, site: Site) -> bool:
    """Whether nothing could supply a name under one of the project's modules or folders."""
    project = site.project
    head = project.reading.change.head
    for name in dotted_name.split("."):
        file = project.file_of(place)
        if file and (file.endswith(".pyi") or _ADDS_MODULES.search(project.texts[file])):
            return False
        inner = normpath(join(place, name))
        if inner in project.folders or project.file_of(inner):
            place = inner
            continue
        if file and not file.endswith("__init__.py"):
            return True
        # Such as a Cython file, a template, a link or a submodule.
        neighbours = [basename(path) for path, _ in head.entries("" if place == "." else place)]
        if any(neighbour.partition(".")[0] == name for neighbour in neighbours):
            return False
        # A folder of folders may be a namespace that other distributions share.
        if not any(neighbour.endswith(".py") for neighbour in neighbours):
            return False
        return not _is_built(inner, project.reading)
    return False


def _is_built(place: str, reading: Reading) -> bool:
    head = reading.change.head
    if _MADE_BY_A_BUILD.fullmatch(basename(place)):
        return True
    if is_ignored(head, f"{place}.py") or is_ignored(head, f"{place}/__init__.py"):
        return True
    if f"{place}.py" in reading.change.base:
        return False
    package, name = basename(dirname(place)), basename(place)
    spellings = [f"{package}.{name}", f"{package}/{name}", f'"{name}"', f"({name}"]
    return bool(reading.head_files_holding(spellings, *_BUILD_FILES, whole_words=False))


def _dependency_lacks(packages: Path, dotted_name: str, *, is_member: bool = False) -> bool:
    """Whether an installed package's own source, which its stubs may not match, is without a name."""
    top, *names = dotted_name.split(".")
    place = packages / top
    for name in names:
        source = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        if not source.is_file():
            return False
        text = source.read_text("utf-8", "replace")
        if _ADDS_MODULES.search(text):
            return False
        if not (place / name).is_dir() and not any(place.glob(f"{name}.*")):
            return not is_member or not (_ADDS_NAMES.search(text) or re.search(rf"\b{name}\b", text))
        place /= name
    return False
