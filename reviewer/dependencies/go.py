"""What `go.mod` and `go.work` declare."""

import re
from posixpath import dirname, join, normpath

from reviewer.dependencies.declared import Declared, Package, Unreadable
from reviewer.languages.go.modules import read_module

# From 2 on, the major version is part of a module's name.
_MAJOR_SUFFIX = re.compile(r"[/.]v\d+$")


def read_go_manifest(path: str, text: str) -> Declared:
    module = read_module(text)
    if not module.is_readable:
        raise Unreadable
    declared = Declared(local={_key_of(module.name)})
    for name, version, is_indirect in module.requirements:
        key = _key_of(name)
        is_tool = any(f"{tool}/".startswith(f"{name}/") for tool in module.tools)
        major = int(re.findall(r"\d+", version)[0])
        if is_indirect and not is_tool:
            declared.indirect[key] = Package(name, major, is_for_development=False)
            continue
        # A project may use two major versions side by side.
        other = declared.packages.get(key)
        if other is None or major > (other.major or 0):
            declared.packages[key] = Package(name, major, is_for_development=is_indirect)
    for name, replacement in module.replacements.items():
        if _is_in_repository(replacement, path):
            declared.local.add(_key_of(name))
        else:
            declared.overrides[name] = replacement
    return declared


def _key_of(name: str) -> str:
    return "go:" + _MAJOR_SUFFIX.sub("", name)


def _is_in_repository(replacement: str, manifest: str) -> bool:
    return replacement.startswith(".") and not normpath(join(dirname(manifest), replacement)).startswith("..")
