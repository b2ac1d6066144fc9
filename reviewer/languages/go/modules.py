"""Reading `go.mod` and `go.work`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import join
from typing import NamedTuple

from reviewer.git.snapshot import Snapshot
from reviewer.reading.collection import folders_above
from reviewer.reading.version import text_of

_TOKEN = re.compile(r'//.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!//|=>)[^\s()])+')
_INDIRECT = re.compile(r"//\s*indirect\s*(;|$)")
_VERSION = re.compile(r"v\d")


class Requirement(NamedTuple):
    name: str
    version: str
    is_indirect: bool


@dataclass
class Module:
    name: str = ""
    requirements: list[Requirement] = field(default_factory=list)
    # What stands in for each module: a folder, or another module and its version.
    replacements: dict[str, str] = field(default_factory=dict)
    tools: list[str] = field(default_factory=list)
    # The folders of a workspace's modules.
    members: list[str] = field(default_factory=list)
    # If not, the other fields hold what could be made out.
    is_readable: bool = True


def read_module(text: str) -> Module:
    module = Module()
    for verb, arguments, comment in _directives(text):
        match verb, arguments:
            case "module", [name]:
                module.name = name
            case "require", [name, version] if _VERSION.match(version):
                module.requirements.append(Requirement(name, version, bool(_INDIRECT.match(comment))))
            case "replace", [name, *rest] if "=>" in rest[:-1]:
                module.replacements[name] = " ".join(rest[rest.index("=>") + 1 :])
            case "tool", [name]:
                module.tools.append(name)
            case "use", [folder]:
                module.members.append(folder)
            case _ if verb in ("module", "require", "replace") or not (verb.isascii() and verb.isalpha()):
                module.is_readable = False
    return module


def _directives(text: str) -> Iterator[tuple[str, list[str], str]]:
    """Yield each line's verb, arguments and comment. In a block, the verb is the block's."""
    block = ""
    for line in text.splitlines():
        tokens = _TOKEN.findall(line)
        comment = tokens.pop() if tokens and tokens[-1].startswith("//") else ""
        words = [token.strip('"`') for token in tokens]
        if not words or words[1:] == ["(", ")"]:
            continue
        if words == [")"]:
            block = ""
        elif block:
            yield block, words, comment
        elif words[1:] == ["("]:
            block = words[0]
        else:
            yield words[0], words[1:], comment


def module_at(commit: Snapshot, folder: str, file: str = "go.mod") -> Module:
    return read_module(text_of(commit.blob(join(folder, file))))


def module_folder(commit: Snapshot, path: str) -> str | None:
    """Return the folder of the module that holds a file. The repository's top is ""."""
    for folder in folders_above(path):
        if commit.blob(join(folder, "go.mod")):
            return folder
    return None
