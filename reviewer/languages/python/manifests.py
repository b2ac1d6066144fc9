"""Reading one manifest, such as `pyproject.toml`, for the distributions that it names."""

import ast
import configparser
import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from posixpath import basename

from packaging.requirements import InvalidRequirement, Requirement

from reviewer.languages.python.parse import parse
from reviewer.model.unmeasurable import Unmeasurable

# Where TOML lists requirements. `*` stands for every key of a table.
_REQUIREMENT_LISTS = (
    "project.name",
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "build-system.requires",
    "tool.pdm.dev-dependencies.*",
    "tool.uv.dev-dependencies",
    "tool.rye.dev-dependencies",
    "tool.hatch.envs.*.dependencies",
    "tool.hatch.envs.*.extra-dependencies",
    "tool.hatch.build.hooks.*.dependencies",
    "tool.flit.metadata.requires",
    "tool.flit.metadata.requires-extra.*",
    # Lock files.
    "package.name",
    "packages.name",
)
# Tables whose keys are distributions: those of Poetry, Pipenv and Pixi.
_REQUIREMENT_TABLES = (
    "tool.poetry.dependencies",
    "tool.poetry.dev-dependencies",
    "tool.poetry.group.*.dependencies",
    "packages",
    "dev-packages",
    "dependencies",
    "pypi-dependencies",
    "feature.*.dependencies",
    "feature.*.pypi-dependencies",
    "tool.pixi.dependencies",
    "tool.pixi.pypi-dependencies",
    "tool.pixi.feature.*.dependencies",
    "tool.pixi.feature.*.pypi-dependencies",
)
_TOX_LISTS = ("tool.tox.env_run_base.deps", "tool.tox.env.*.deps")
_INCLUDED_FILES = (
    "tool.setuptools.dynamic.dependencies.file",
    "tool.setuptools.dynamic.optional-dependencies.*.file",
    "tool.hatch.metadata.hooks.requirements_txt.files",
)
_INI_LISTS = ("install_requires", "setup_requires", "tests_require", "deps")
_INCLUDE = re.compile(r"(?:-r|--requirement[ =]|file:)\s*(\S+)")
_EDITABLE = re.compile(r"^(-e|--editable)[ =]*")
_LOCAL_FOLDER = re.compile(r"(?:file:)?(\.[^\[#;]*|[\w-]+/[^\[#;]*)")
_FORGE_ARCHIVE = re.compile(r"(://[^/]+/[^/]+/.+?)(?:/-)?/(?:archive|tarball|zipball|tar\.gz|zip|get)/.*")
_POETRY_VERSION = re.compile(r"(\^|~=?|>=|==)? *(\d+(?:\.\d+)*)")
_COMMENT_OR_OPTION = re.compile(r"(^|\s)(#|--).*")
_TOX_CONDITION = re.compile(r"^[\w{},!. -]+:\s+")


class UnreadableManifest(Exception):
    """The file is not UTF-8, or does not parse."""


@dataclass
class Manifest:
    distributions: set[str] = field(default_factory=set)
    # Requirements files, relative to this manifest's folder.
    includes: list[str] = field(default_factory=list)
    # The distributions whose versions or markers are known.
    requirements: list[Requirement] = field(default_factory=list)
    # Local projects, as in `-e ../lib`.
    folders: list[str] = field(default_factory=list)


def read_manifest(path: str, content: bytes) -> Manifest:
    """Read a manifest or a lock file. A name that we do not know is taken for a requirements file."""
    name = basename(path)
    try:
        text = content.decode("utf-8-sig")
        if name == "Pipfile.lock":
            return Manifest(set(_keys_at(json.loads(text), "default", "develop")))
        if name == "pixi.lock" or name.endswith((".yml", ".yaml")):
            return _read_conda(text)
        if name == "Pipfile" or name.endswith((".toml", ".lock")):
            return _read_toml(text)
        if name.endswith((".cfg", ".ini")):
            return _read_ini(text)
        if name.endswith(".py"):
            return _read_script(text)
        return _read_requirements_file(text)
    except (ValueError, RecursionError, configparser.Error, Unmeasurable) as error:
        raise UnreadableManifest(path) from error


def _read_requirements_file(text: str) -> Manifest:
    manifest = Manifest()
    for line in re.sub(r"\\\r?\n", " ", text).splitlines():
        _add_line(manifest, line)
    return manifest


def _add_line(manifest: Manifest, line: str) -> None:
    """Add a line in pip's format, or raise InvalidRequirement."""
    line = _EDITABLE.sub("", line.strip())
    include = _INCLUDE.match(line)
    if include:
        manifest.includes.append(include[1])
        return
    requirement = _COMMENT_OR_OPTION.sub("", line).strip()
    if not requirement or requirement.startswith("-"):
        return
    folder = _LOCAL_FOLDER.match(requirement)
    if folder:
        manifest.folders.append(folder[1].strip())
    if requirement.startswith("."):
        return
    if re.match(r"[\w+.:-]*/", requirement):
        manifest.distributions.add(_name_in_location(requirement))
    else:
        parsed = Requirement(requirement)
        manifest.distributions.add(parsed.name)
        manifest.requirements.append(parsed)


def _add_if_requirement(manifest: Manifest, line: str) -> None:
    """Add a line from a place where other things than requirements may stand."""
    with suppress(InvalidRequirement):
        _add_line(manifest, line)


def _name_in_location(location: str) -> str:
    """Guess the distribution at a URL or a path."""
    egg = re.search(r"egg=([\w.-]+)", location)
    if egg:
        return egg[1]
    # A forge names an archive after its revision, and the repository stands before it.
    location = _FORGE_ARCHIVE.sub(r"\1", location)
    # What follows may be a revision, as in `.git@main`, or a version, as in `-1.0.tar.gz`.
    without_revision = re.sub(r"(?<=[^/]/)([\w.-]+)@[\w./-]+$", r"\1", location)
    return re.split(r"-\d|[.#]", basename(without_revision.rstrip("/")))[0]


def _read_toml(text: str) -> Manifest:
    document = tomllib.loads(text)
    manifest = Manifest(set(_keys_at(document, *_REQUIREMENT_TABLES)) - {"python"})
    for line in _strings_at(document, *_REQUIREMENT_LISTS):
        _add_line(manifest, line)
    for line in _strings_at(document, *_TOX_LISTS):
        _add_if_requirement(manifest, line)
    manifest.includes += _strings_at(document, *_INCLUDED_FILES)
    manifest.folders += _strings_at(document, *(f"{table}.*.path" for table in _REQUIREMENT_TABLES))
    for place in _REQUIREMENT_TABLES:
        for table in _values_at(document, place.split(".")):
            if isinstance(table, dict):
                manifest.requirements += _oldest_versions(table)
    return manifest


def _oldest_versions(table: dict[str, object]) -> Iterator[Requirement]:
    """Read the lower bound of constraints such as Poetry's `^1.2`, which are not in pip's format."""
    for name, constraint in table.items():
        if isinstance(constraint, dict):
            constraint = constraint.get("version")
        version = _POETRY_VERSION.match(constraint) if isinstance(constraint, str) else None
        if version and name != "python":
            with suppress(InvalidRequirement):
                yield Requirement(f"{name}>={version[2]}")


def _values_at(value: object, keys: list[str]) -> Iterator[object]:
    """Follow keys into a document, through every item of each list on the way."""
    if isinstance(value, list):
        for item in value:
            yield from _values_at(item, keys)
    elif not keys:
        yield value
    elif isinstance(value, dict):
        for key, child in value.items():
            if keys[0] in (key, "*"):
                yield from _values_at(child, keys[1:])


def _strings_at(document: object, *places: str) -> Iterator[str]:
    for place in places:
        for value in _values_at(document, place.split(".")):
            if isinstance(value, str):
                yield value


def _keys_at(document: dict[str, object], *places: str) -> Iterator[str]:
    for place in places:
        # In `pylock.toml`, `packages` is a list of records, not Pipenv's table.
        if isinstance(document.get(place), list):
            continue
        for value in _values_at(document, place.split(".")):
            if isinstance(value, dict):
                yield from value


def _read_ini(text: str) -> Manifest:
    """Read `setup.cfg` or `tox.ini`."""
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_file(text.splitlines())
    manifest = Manifest()
    for section in parser.sections():
        for key, value in parser[section].items():
            if key not in _INI_LISTS and section != "options.extras_require":
                continue
            for line in re.split(r"[\n;]", value.replace("{toxinidir}/", "")):
                if key == "deps":
                    line = _TOX_CONDITION.sub("", line)
                _add_if_requirement(manifest, line)
    return manifest


def _read_script(text: str) -> Manifest:
    """Read `setup.py` or `noxfile.py`. A script builds its lists freely, so any string may be in one."""
    manifest = Manifest()
    for node in ast.walk(parse(text)):
        if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
            continue
        for line in node.value.splitlines():
            if re.fullmatch(r"[\w./-]*(req|dep|common|base)[\w./-]*\.(txt|in|pip)", line):
                manifest.includes.append(line)
            else:
                _add_if_requirement(manifest, line)
    return manifest


def _read_conda(text: str) -> Manifest:
    """Read `environment.yml` or `pixi.lock`."""
    import yaml

    try:
        document = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(error) from error
    manifest = Manifest()
    for package in _strings_at(document, "dependencies", "packages.name"):
        # As in `conda-forge::numpy=1.26`, which is not pip's format.
        without_channel = package.rpartition("::")[2]
        manifest.distributions.add(re.split(r"[^\w.-]", without_channel)[0])
    for line in _strings_at(document, "dependencies.pip"):
        _add_line(manifest, line)
    return manifest
