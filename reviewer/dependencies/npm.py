"""Reading `package.json`, and the overrides in `pnpm-workspace.yaml`."""

import json
import re

from reviewer.dependencies.declared import Declared, Package, Unreadable

# Later tables win, so that a package in several counts as needed at run time.
_TABLES = ("devDependencies", "peerDependencies", "optionalDependencies", "dependencies")
_LOCAL = ("workspace:", "file:", "link:", "portal:", ".", "/")
_ON_A_FORGE = re.compile(r"(?:(github|gitlab|bitbucket):)?([\w.-]+/[\w.-]+)(#.*)?")
_FORGE_HOSTS = {
    None: "github.com",
    "github": "github.com",
    "gitlab": "gitlab.com",
    "bitbucket": "bitbucket.org",
}
_ALIAS = re.compile(r"npm:(@?[^@]+)@?(.*)")
_LOWEST_MAJOR = re.compile(r"\s*(?:[\^~=v]|>=?)*\s*(\d+)")


def read_package_json(text: str) -> Declared:
    try:
        document = json.loads(text)
    except ValueError as error:
        raise Unreadable from error
    declared = Declared()
    for table in _TABLES:
        for name, version in _table(document, table).items():
            if isinstance(version, str):
                _add_package(declared, name, version, table == "devDependencies")
    if isinstance(document, dict) and "name" in document:
        declared.local.add(f"npm:{document['name']}")
    _add_overrides(declared, _table(document, "overrides"))
    _add_overrides(declared, _table(document, "resolutions"))
    _add_overrides(declared, _table(_table(document, "pnpm"), "overrides"))
    return declared


def read_pnpm_workspace(text: str) -> Declared:
    import yaml

    try:
        document = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise Unreadable from error
    declared = Declared()
    _add_overrides(declared, _table(document, "overrides"))
    return declared


def _table(document: object, key: str) -> dict[str, object]:
    value = document.get(key) if isinstance(document, dict) else None
    return value if isinstance(value, dict) else {}


def _add_package(declared: Declared, name: str, version: str, is_for_development: bool) -> None:
    # People keep comments under this key.
    if name.startswith("//"):
        return
    if version.startswith(_LOCAL):
        declared.local.add(f"npm:{name}")
        return
    alias = _ALIAS.fullmatch(version)
    if alias:
        name, version = alias.groups()
    _add_source(declared, version)
    lowest = _LOWEST_MAJOR.match(version)
    major = int(lowest[1]) if lowest else None
    declared.packages[f"npm:{name}"] = Package(name, major, is_for_development or name.startswith("@types/"))


def _add_source(declared: Declared, version: str) -> bool:
    """Add the source that a version names, and say whether it names one."""
    on_a_forge = _ON_A_FORGE.fullmatch(version)
    if on_a_forge:
        declared.add_source(f"{_FORGE_HOSTS[on_a_forge[1]]}/{on_a_forge[2]}")
        return True
    if "://" in version or version.startswith("git@"):
        declared.add_source(version)
        return True
    return False


def _add_overrides(declared: Declared, table: dict[str, object], parent: str = "") -> None:
    for name, version in table.items():
        if isinstance(version, str) and not name.startswith("//"):
            is_address = _add_source(declared, version)
            declared.overrides[parent if name == "." else name] = "" if is_address else version
        else:
            _add_overrides(declared, _table(table, name), name)
