"""One copy that a change adds."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewer.model.results import Severity

_BUILD_FOLDER = re.compile(r"(^|/)(\w+[_-])?(dist|build|out)([_-]\w+)?/")
_HIDDEN_FOLDER = re.compile(r"(^|/)\.[^/]+/")


class Copy(NamedTuple):
    severity: Severity
    path: str
    lines: range
    message: str
    key: str


def severity_of(is_long: bool, path: str, other_path: str) -> Severity:
    """A tool's folder, such as `.claude/skills/`, holds templates and scripts that must stand alone."""
    is_for_a_tool = path != other_path and any(map(_HIDDEN_FOLDER.search, (path, other_path)))
    return "medium" if is_long and not is_for_a_tool else "low"


def is_built_from(path: str, other_path: str) -> bool:
    """Whether one file is committed build output of the other, as `deno_dist/a.ts` is of `src/a.ts`."""
    if path == other_path or PurePosixPath(path).stem != PurePosixPath(other_path).stem:
        return False
    return bool(_BUILD_FOLDER.search(path) or _BUILD_FOLDER.search(other_path))
