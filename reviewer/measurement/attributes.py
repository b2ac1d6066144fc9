"""The `linguist-*` attributes that a commit's `.gitattributes` files give to paths."""

import re
from functools import cache
from typing import NamedTuple

from reviewer.git.snapshot import Snapshot
from reviewer.globs import git_matcher

_LINE = re.compile(r'\s*(?:"([^"]+)"|([^\s#!]\S*))\s(.*linguist-.*)')


class _Rule(NamedTuple):
    pattern: str
    attribute: str
    is_set: bool


class Attributes:
    def __init__(self, tree: Snapshot) -> None:
        self._tree = tree
        self._rules_by_folder: dict[str, list[_Rule]] = {}

    def of(self, path: str) -> dict[str, bool]:
        """Return the attributes that are set, or turned off, for a path. The deepest rule wins."""
        marks = {}
        steps = path.split("/")
        for depth in range(len(steps)):
            folder = "/".join(steps[:depth])
            for rule in self._rules_in(folder):
                if git_matcher((rule.pattern,))("/".join(steps[depth:])):
                    marks[rule.attribute] = rule.is_set
        return marks

    def _rules_in(self, folder: str) -> list[_Rule]:
        if folder not in self._rules_by_folder:
            content = self._tree.read(f"{folder}/.gitattributes".lstrip("/"))
            self._rules_by_folder[folder] = _parse(content or b"")
        return self._rules_by_folder[folder]


@cache
def _parse(gitattributes: bytes) -> list[_Rule]:
    rules = []
    for line in gitattributes.decode("utf-8-sig", "replace").splitlines():
        found = _LINE.match(line)
        if not found:
            continue
        for word in found[3].split():
            name, _, value = word.lstrip("-!").partition("=")
            is_set = word[0] not in "-!" and value != "false"
            rules.append(_Rule(found[1] or found[2], name, is_set))
    return rules
