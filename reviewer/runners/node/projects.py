"""The vitest and jest projects that a change touches."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from reviewer.git.snapshot import Snapshot

RUNNERS = ("vitest", "jest")
_CONFIG_SUFFIXES = ("ts", "mts", "cts", "js", "mjs", "cjs", "json")
# Flags are added at the end, so a step with a pipe or a redirection will not do.
_RUNNER_STEP = re.compile(r"(?:[^|;<>]*[ /])?(vitest|jest)(?:\.[cm]?js)?(?: [^|;<>]*)?")
# Package managers may install, and so write to the packages that we borrow.
_PACKAGE_MANAGER = re.compile(r"\b(npx|yarn( run)?|pnpm( exec)?|bunx) (?=vitest|jest)")
_SAMPLE = re.compile(r"(^|/)(tests?|__tests__|_*fixtures?_*|examples?|templates?|node_modules)(/|$)")


class Project(NamedTuple):
    # From the repository's root, which is ".".
    folder: str
    runner: str
    # A shell command: the project's own way to start the runner.
    command: str


class Manifest(msgspec.Struct, rename="camel"):
    scripts: dict[str, str] = {}
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}
    jest: object = None

    @property
    def declared(self) -> set[str]:
        return {*self.dependencies, *self.dev_dependencies}


def read_manifest(tree: Snapshot, folder: str) -> Manifest | None:
    content = tree.read((PurePosixPath(folder) / "package.json").as_posix())
    try:
        return msgspec.json.decode(content.decode("utf-8-sig"), type=Manifest) if content else None
    except (ValueError, msgspec.DecodeError):
        return None


def projects_around(tree: Snapshot, paths: Iterable[str]) -> dict[Project, list[str]]:
    """Group paths by the nearest project above each."""

    @cache
    def nearest(folder: PurePosixPath) -> Project | None:
        found = None if _SAMPLE.search(folder.as_posix()) else _project_in(tree, folder)
        if found or not folder.parts:
            return found
        return nearest(folder.parent)

    projects: dict[Project, list[str]] = {}
    for path in paths:
        project = nearest(PurePosixPath(path).parent)
        if project:
            projects.setdefault(project, []).append(path)
    return dict(sorted(projects.items()))


def _project_in(tree: Snapshot, folder: PurePosixPath) -> Project | None:
    manifest = read_manifest(tree, folder.as_posix())
    if manifest is None:
        return None
    for script in ("test", "test:unit"):
        for step in manifest.scripts.get(script, "").split("&&"):
            named = _RUNNER_STEP.fullmatch(step.strip())
            if named:
                command = _PACKAGE_MANAGER.sub("", step.strip()).replace("vitest watch", "vitest")
                return Project(folder.as_posix(), named[1], command)
    for runner in RUNNERS:
        configured = any(
            (folder / f"{runner}.config.{suffix}").as_posix() in tree for suffix in _CONFIG_SUFFIXES
        )
        if configured or runner in manifest.declared or (runner == "jest" and manifest.jest):
            return Project(folder.as_posix(), runner, runner)
    return None
