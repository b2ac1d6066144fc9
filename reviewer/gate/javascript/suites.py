"""The vitest and jest suites that a change touches."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from reviewer.git.snapshot import Snapshot

RUNNERS = ("vitest", "jest")
_CONFIG_SUFFIXES = ("ts", "mts", "cts", "js", "mjs", "cjs", "json")
_SAMPLE = re.compile(r"(^|/)(tests?|__tests__|_*fixtures?_*|examples?|templates?|node_modules)(/|$)")


class Suite(NamedTuple):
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


def suites_around(tree: Snapshot, paths: Iterable[str]) -> list[Suite]:
    """For each path the nearest suite above it."""

    @cache
    def nearest(folder: PurePosixPath) -> Suite | None:
        found = None if _SAMPLE.search(folder.as_posix()) else _suite_in(tree, folder)
        return found or (nearest(folder.parent) if folder.parts else None)

    return sorted({suite for path in paths if (suite := nearest(PurePosixPath(path).parent))})


def _suite_in(tree: Snapshot, folder: PurePosixPath) -> Suite | None:
    manifest = read_manifest(tree, folder.as_posix())
    if manifest is None:
        return None
    for step in (
        step.strip() for name in ("test", "test:unit") for step in manifest.scripts.get(name, "").split("&&")
    ):
        # Flags are added at the end, so a step with a pipe or a redirection will not do.
        if (
            named := re.fullmatch(r"(?:[^|;<>]*[ /])?(vitest|jest)(?:\.[cm]?js)?(?: [^|;<>]*)?", step)
        ) is not None:
            # Package managers may install, and so write to the packages that we borrow.
            command = re.sub(r"\b(npx|yarn( run)?|pnpm( exec)?|bunx) (?=vitest|jest)", "", step)
            return Suite(folder.as_posix(), named[1], command.replace("vitest watch", "vitest"))
    for runner in RUNNERS:
        configured = any(
            (folder / f"{runner}.config.{suffix}").as_posix() in tree for suffix in _CONFIG_SUFFIXES
        )
        if configured or runner in manifest.declared or (runner == "jest" and manifest.jest):
            return Suite(folder.as_posix(), runner, runner)
    return None
