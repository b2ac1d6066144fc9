"""The files that one runner's settings select. They are read from their syntax, and never run."""

import json
import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.trees import nodes_in, parts, text_of
from reviewer.languages.typescript.parse import parse
from reviewer.languages.typescript.tests.globs import glob_as_regex
from reviewer.prose import code
from reviewer.reading.collection import Exclusion, relative
from reviewer.reading.version import Version

_DEFAULT_GLOBS = {
    "vitest": ("**/*.{test,spec}.*",),
    "jest": ("**/__tests__/**", "**/?(*.){test,spec}.*"),
    "node": ("**/test/**", "**/*[._-]test.*", "**/test?(-*).*"),
}
_ANY_GLOBS = ("**/{test,tests,spec,__tests__}/**", "**/?(*[._-]){test,spec,cy,e2e}?(-*).*")
_RUNNER = re.compile(r"\b(vitest|jest|mocha)\b|\s--test\b")
_SCRIPT_GLOB = re.compile(r"""[^\s'"=]*\*[^\s'"]*""")
_SETTINGS_FILE = re.compile(r"(vite|jest).*\.([cm]?[jt]s|json)$")
_JEST_KEYS = {"testMatch", "testRegex", "testPathIgnorePatterns", "modulePathIgnorePatterns"}

_Members = dict[str, Node]


class Pattern(NamedTuple):
    setting: str
    text: str
    # It is searched for in "/" and the path from the selection's folder.
    regex: str


class Selection(NamedTuple):
    runner: str
    folder: str
    includes: list[Pattern]
    excludes: list[Pattern]
    source: str | None = None

    def exclusion(self, path: str) -> Exclusion | None:
        inner = "/" + relative(path, self.folder)
        for pattern in self.excludes:
            if re.search(pattern.regex, inner) and pattern.setting == "scripts":
                return Exclusion(f"the script runs only {code(pattern.text)}", self.source, pattern.text)
            if re.search(pattern.regex, inner):
                return Exclusion(f"`{pattern.setting}` has {code(pattern.text)}", self.source, pattern.text)
        if any(re.search(pattern.regex, inner) for pattern in self.includes):
            return None
        setting = self.includes[0].setting if self.includes else ""
        if setting:
            return Exclusion(f"`{setting}` does not match it", self.source, setting)
        return Exclusion(f"{self.runner} does not take it for a test file")


def _globs(setting: str, globs: Sequence[str]) -> list[Pattern]:
    patterns = []
    for glob in globs:
        from_folder = glob.removeprefix("!").removeprefix("<rootDir>/").removeprefix("./").rstrip("/")
        patterns.append(Pattern(setting, glob, f"^/{glob_as_regex(from_folder)}(/|$)"))
    return patterns


def _regexes(setting: str, regexes: list[str]) -> list[Pattern]:
    return [Pattern(setting, regex, regex.replace("<rootDir>", "^")) for regex in regexes]


ANY_RUNNER = Selection("the runner", "", _globs("", _ANY_GLOBS), [])


def default_selections(manifest: Version) -> Iterator[Selection]:
    """Yield what each runner in a package's scripts selects when it has no settings."""
    try:
        scripts = dict(json.loads(manifest.text)["scripts"])
    except (ValueError, KeyError, TypeError):
        return
    folder = dirname(manifest.path)
    steps = []
    for script in scripts.values():
        steps += re.split(r"&&|;", str(script))
    for step in steps:
        found = _RUNNER.search(step)
        if found is None:
            continue
        runner = found[1] or "node"
        arguments = step[found.end() :]
        globs = _SCRIPT_GLOB.findall(arguments) if runner in ("node", "mocha") else []
        if globs:
            yield Selection(runner, folder, _globs("scripts", globs), [], manifest.path)
        elif runner == "mocha" or re.search(r"--config|-c ", arguments):
            # Its settings may be anywhere.
            yield ANY_RUNNER._replace(runner=runner)
        else:
            defaults = _globs("", _DEFAULT_GLOBS[runner])
            filters = _path_filters(arguments) if runner != "node" else []
            yield Selection(runner, folder, defaults, filters, manifest.path if filters else None)


def _path_filters(arguments: str) -> list[Pattern]:
    """vitest and jest run only the files whose path holds one of their arguments."""
    words = [word for word in arguments.split() if word not in ("run", "watch")]
    # Any other argument may be a flag's value, or a pattern.
    if not words or not all(re.fullmatch(r"\w[\w/-]*", word) for word in words):
        return []
    holds_one = "|".join(map(re.escape, words))
    return [Pattern("scripts", " ".join(words), f"(?i)^(?!.*(?:{holds_one}))")]


def selections_in(version: Version) -> list[Selection]:
    """Read a file of vitest's or jest's settings, or a `package.json`. Each project is a selection."""
    name = basename(version.path)
    if name != "package.json" and not _SETTINGS_FILE.match(name):
        return []
    if name.endswith(".json"):
        root = parse(f"({version.text}\n)".encode(), "settings.js")
    else:
        root = parse(version.text.encode(), version.path)
    selections: list[Selection] = []
    for node in nodes_in(root):
        members = _members(node)
        if name.startswith("vite"):
            selections += _of_vitest(_members(members.get("test")), members, version.path)
        elif not _JEST_KEYS.isdisjoint(members):
            selections.append(_of_jest(members, version.path))
        if name.startswith("jest") and _strings(members.get("projects")):
            selections.append(ANY_RUNNER._replace(runner="jest"))
    return selections


def _of_vitest(test: _Members, outer: _Members, source: str) -> Iterator[Selection]:
    projects = test.get("projects") or test.get("workspace")
    if projects:
        # Those that are written out here are selections of their own.
        if projects.type != "array" or any(project.type != "object" for project in parts(projects)):
            yield ANY_RUNNER._replace(runner="vitest")
    elif test:
        folder = _folder(source, test.get("dir") or test.get("root") or outer.get("root"))
        includes = _globs("include", _strings(test.get("include")))
        if not _is_written_out(test.get("include")):
            includes += ANY_RUNNER.includes if "include" in test else _globs("", _DEFAULT_GLOBS["vitest"])
        includes += _globs("includeSource", _strings(test.get("includeSource")))
        excludes = _globs("exclude", _strings(test.get("exclude")))
        yield _selection("vitest", folder, includes, excludes, source)


def _of_jest(members: _Members, source: str) -> Selection:
    includes = _globs("testMatch", _strings(members.get("testMatch")))
    includes += _regexes("testRegex", _strings(members.get("testRegex")))
    given = members.get("testMatch") or members.get("testRegex")
    if not _is_written_out(given):
        includes += ANY_RUNNER.includes if given else _globs("", _DEFAULT_GLOBS["jest"])
    excludes = []
    for setting in ("testPathIgnorePatterns", "modulePathIgnorePatterns"):
        excludes += _regexes(setting, _strings(members.get(setting)))
    return _selection("jest", _folder(source, members.get("rootDir")), includes, excludes, source)


def _selection(
    runner: str, folder: str, includes: list[Pattern], excludes: list[Pattern], source: str
) -> Selection:
    negated = [pattern for pattern in includes if pattern.text.startswith("!")]
    wanted = [pattern for pattern in includes if pattern not in negated]
    return Selection(runner, folder, wanted, excludes + negated, source)


def _folder(source: str, root: Node | None) -> str:
    folder = normpath(join(dirname(source), *_strings(root)[:1]))
    return "" if folder == "." else folder


def _members(node: Node | None) -> _Members:
    members = {}
    for member in parts(node) if node and node.type == "object" else ():
        if member.type == "pair":
            key, value = parts(member)[:2]
            members[text_of(key).strip("'\"")] = value
        elif member.type == "shorthand_property_identifier":
            members[text_of(member)] = member
    return members


def _elements(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return parts(node) if node.type == "array" else [node]


def _strings(node: Node | None) -> list[str]:
    """List the strings of a value. What is computed, and so may depend on the platform, is left out."""
    literals = [text_of(element)[1:-1] for element in _elements(node) if element.type == "string"]
    return [re.sub(r"\\(.)", r"\1", literal) for literal in literals]


def _is_written_out(node: Node | None) -> bool:
    return node is not None and all(element.type == "string" for element in _elements(node))
