"""Reading Python's manifests for what `read_manifest` leaves out: purposes, overrides and sources."""

import ast
import re
import tomllib
from collections.abc import Iterator
from posixpath import basename

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reviewer.dependencies.declared import Declared, Package, Unreadable
from reviewer.languages.python.manifests import Manifest, UnreadableManifest, read_manifest
from reviewer.languages.python.parse import parse
from reviewer.model.unmeasurable import Unmeasurable

_FOR_DEVELOPMENT = re.compile(
    r"(^|[\W_])(dev|develop|development|tests?|testing|docs?|lint|linting|ci|typing|types|mypy|build|bench\w*"
    r"|style|format|coverage|release|examples?|evals?)($|[\W_])"
)
_ADDRESS = re.compile(r"[a-z+]+://\S+")
_COMMENT = re.compile(r"(^|\s)#.*")
_SOURCE_TABLES = (
    *("tool.uv.sources.*", "tool.uv.index", "tool.poetry.source", "tool.pdm.source", "source"),
    *("tool.poetry.dependencies.*", "tool.poetry.dev-dependencies.*", "tool.poetry.group.*.dependencies.*"),
    *("packages.*", "dev-packages.*"),
)
_INDEXES = ("tool.uv.index-url", "tool.uv.extra-index-url", "tool.uv.find-links")
_RUN_TIME_TABLES = (
    *("tool.poetry.dependencies", "packages", "dependencies", "pypi-dependencies"),
    *("tool.pixi.dependencies", "tool.pixi.pypi-dependencies"),
)
_SETUP_CFG_LIST = re.compile(r"^install_requires\s*[=:](.*(?:\n[ \t]+.*)*)", re.MULTILINE)


def key_of(name: str) -> str:
    return f"python:{canonicalize_name(name)}"


def read_python_manifest(path: str, text: str) -> Declared:
    name = basename(path)
    if name == "setup.py":
        return _read_setup_script(text)
    manifest = _manifest(path, text)
    if name == "Pipfile" or name.endswith(".toml"):
        return _read_toml(manifest, tomllib.loads(text))
    if name == "setup.cfg":
        required = "\n".join(_SETUP_CFG_LIST.findall(text))
        return _declared(manifest, _manifest("requirements.txt", required).distributions)
    declared = _declared(manifest, set() if _FOR_DEVELOPMENT.search(path) else manifest.distributions)
    add_sources_in_requirements(declared, text)
    return declared


def add_sources_in_requirements(declared: Declared, text: str) -> None:
    for address in _ADDRESS.findall(_COMMENT.sub("", text)):
        declared.add_source(address)


def _manifest(path: str, text: str) -> Manifest:
    try:
        return read_manifest(path, text.encode())
    except UnreadableManifest as error:
        raise Unreadable from error


def _names_in(lines: list[object]) -> set[str]:
    return _manifest("requirements.txt", "\n".join(map(str, lines))).distributions


def _declared(manifest: Manifest, at_run_time: set[str]) -> Declared:
    declared = Declared()
    needed = set(map(key_of, at_run_time))
    majors: dict[str, list[int]] = {}
    for requirement in manifest.requirements:
        majors.setdefault(key_of(requirement.name), []).extend(_lowest_majors(requirement))
        if requirement.url:
            declared.add_source(requirement.url)
    for name in sorted(manifest.distributions - {"python", "pip"}):
        key = key_of(name)
        is_for_development = key not in needed or name.lower().startswith("types-")
        declared.packages[key] = Package(name, min(majors.get(key, []), default=None), is_for_development)
    declared.local.update(key_of(basename(folder)) for folder in manifest.folders)
    return declared


def _lowest_majors(requirement: Requirement) -> Iterator[int]:
    for clause in requirement.specifier:
        number = re.match(r"\d+", clause.version)
        if number and clause.operator in (">=", ">", "==", "===", "~="):
            yield int(number[0])


def _read_toml(manifest: Manifest, document: dict[str, object]) -> Declared:
    at_run_time = _names_in(_values(document, "project.dependencies"))
    for extras in _tables(document, "project.optional-dependencies"):
        for extra, lines in extras.items():
            if isinstance(lines, list) and not _FOR_DEVELOPMENT.search(extra):
                at_run_time |= _names_in(lines)
    for table in _tables(document, *_RUN_TIME_TABLES):
        at_run_time.update(table)
    declared = _declared(manifest, at_run_time)

    declared.local.update(key_of(str(name)) for name in _values(document, "project.name"))
    for sources in _tables(document, "tool.uv.sources"):
        for name, source in sources.items():
            if isinstance(source, dict) and ("workspace" in source or "path" in source):
                declared.local.add(key_of(name))
    addresses = _values(document, *_INDEXES)
    for table in _tables(document, *_SOURCE_TABLES):
        addresses += [table[key] for key in ("git", "url", "file") if key in table]
    for address in addresses:
        declared.add_source(str(address))

    overrides = "\n".join(map(str, _values(document, "tool.uv.override-dependencies")))
    for requirement in _manifest("requirements.txt", overrides).requirements:
        declared.overrides[requirement.name] = str(requirement.specifier)
        if requirement.url:
            declared.add_source(requirement.url)
    for table in _tables(document, "tool.pdm.resolution.overrides"):
        for name, version in table.items():
            declared.overrides[name] = "" if "://" in str(version) else str(version)
    return declared


def _values(document: object, *places: str) -> list[object]:
    """Follow dotted keys into a document, through every list. `*` stands for every key of a table."""
    found = []
    for place in places:
        values = [document]
        for key in place.split("."):
            values = [child for value in values for child in _children(value, key)]
        found += values
    return found


def _children(value: object, key: str) -> Iterator[object]:
    if not isinstance(value, dict):
        return
    for name, child in value.items():
        if key in (name, "*"):
            yield from child if isinstance(child, list) else [child]


def _tables(document: object, *places: str) -> list[dict[str, object]]:
    return [value for value in _values(document, *places) if isinstance(value, dict)]


def _read_setup_script(text: str) -> Declared:
    """Read the lists that are written out. `read_manifest` takes any word in the script for a package."""
    try:
        tree = parse(text)
    except Unmeasurable as error:
        raise Unreadable from error
    required: list[object] = []
    others: list[object] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword):
            name = node.arg or ""
        elif isinstance(node, ast.Assign):
            name = ast.unparse(node.targets[0]).lower()
        else:
            continue
        if re.search(r"extras|(test|dev|doc|setup)\w*_req", name):
            others += _listed_strings(node.value)
        elif re.fullmatch(r"(install_)?require(s|d|ments)|dependencies", name):
            required += _listed_strings(node.value)
    manifest = _manifest("setup.py", repr([*required, *others]))
    return _declared(manifest, _manifest("setup.py", repr(required)).distributions)


def _listed_strings(value: ast.expr) -> Iterator[str]:
    for node in ast.walk(value):
        if isinstance(node, (ast.List, ast.Tuple)):
            for item in node.elts:
                if isinstance(item, ast.Constant) and isinstance(item.value, str):
                    yield item.value
