"""The packages of one commit, and how they depend on each other."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePosixPath

import msgspec

from reviewer.git.snapshot import Snapshot
from reviewer.globs import matcher

_SAMPLE = re.compile(r"(^|/)(tests?|__tests__|_*fixtures?_*|examples?|templates?)(/|$)")
_LOCAL = ("file:", "link:", "portal:")


class _Workspaces(msgspec.Struct):
    packages: list[str] = []


class Manifest(msgspec.Struct, rename="camel"):
    name: str | None = None
    # People keep comments here, under keys such as "//", and some are lists.
    scripts: dict[str, object] = {}
    dependencies: dict[str, object] = {}
    dev_dependencies: dict[str, object] = {}
    peer_dependencies: dict[str, object] = {}
    optional_dependencies: dict[str, object] = {}
    workspaces: list[str] | _Workspaces = []
    main: object = None
    bin: object = None
    exports: object = None
    jest: object = None

    @property
    def declared(self) -> dict[str, object]:
        others = {**self.peer_dependencies, **self.optional_dependencies}
        return {**others, **self.dependencies, **self.dev_dependencies}

    def script(self, name: str) -> str:
        line = self.scripts.get(name)
        return line if isinstance(line, str) else ""

    def local_dependencies(self, folder: str) -> dict[str, str]:
        """Return the folder of each dependency that is given by its path."""
        found = {}
        for name, version in self.declared.items():
            if isinstance(version, str) and version.startswith(_LOCAL):
                found[name] = inside(folder, version.partition(":")[2])
        return found


def parse_manifest(content: bytes | None) -> Manifest | None:
    try:
        return msgspec.json.decode(content.decode("utf-8-sig"), type=Manifest) if content else None
    except (ValueError, msgspec.DecodeError):
        return None


def inside(folder: str, path: str) -> str:
    """Join paths as git writes them. The repository's root is "."."""
    return posixpath.normpath(posixpath.join(folder, path))


def folders_above(path: str) -> list[str]:
    """Return the folders that hold a path, the nearest first."""
    return [folder.as_posix() for folder in PurePosixPath(path).parents]


class Packages:
    """Every `package.json` of a tree, by its folder."""

    def __init__(self, tree: Snapshot) -> None:
        self.tree = tree
        self.manifests: dict[str, Manifest] = {}
        self.unreadable: set[str] = set()
        for path, blob in tree.blobs():
            if posixpath.basename(path) != "package.json" or "node_modules/" in path:
                continue
            folder = posixpath.dirname(path) or "."
            manifest = parse_manifest(blob.data)
            if manifest is None:
                self.unreadable.add(folder)
            self.manifests[folder] = manifest or Manifest()

    @cached_property
    def roots(self) -> dict[str, str]:
        """The workspace root of each package that has one."""
        roots = {}
        for root in sorted(self.manifests, key=len):
            is_member = matcher(self._member_patterns(root))
            for folder in self.manifests:
                if root in folders_above(folder) and is_member(_manifest_path(folder, root)):
                    roots[folder] = root
        return roots

    def members(self, root: str) -> list[str]:
        """Return a workspace's packages, each after those that it depends on."""
        waiting = sorted(folder for folder, its_root in self.roots.items() if its_root == root)
        ordered: list[str] = []
        while waiting:
            ready = [folder for folder in waiting if self.dependencies[folder].isdisjoint(waiting)]
            # In a cycle, none is ready.
            ordered += ready or waiting[:1]
            waiting = [folder for folder in waiting if folder not in ordered]
        return ordered

    @cached_property
    def dependencies(self) -> dict[str, set[str]]:
        """For each package, the packages of this tree that it declares."""
        by_name = {}
        for folder, manifest in self.manifests.items():
            by_name[self.roots.get(folder, folder), manifest.name] = folder
        found = {}
        for folder, manifest in self.manifests.items():
            root = self.roots.get(folder, folder)
            named = {by_name[root, name] for name in manifest.declared if (root, name) in by_name}
            named.update(manifest.local_dependencies(folder).values())
            found[folder] = named - {folder}
        return found

    def with_dependents(self, folders: Iterable[str]) -> set[str]:
        """Return these packages and all that depend on them, directly or not."""
        reached = set(folders)
        while True:
            further = {folder for folder, needed in self.dependencies.items() if needed & reached}
            if further <= reached:
                return reached
            reached |= further

    def holding(self, path: str) -> list[str]:
        """Return the packages above a path, the nearest first. A fixture is no package."""
        found = []
        for folder in folders_above(path):
            if folder in self.manifests and (folder in self.roots or not _SAMPLE.search(folder)):
                found.append(folder)
        return found

    def _member_patterns(self, root: str) -> tuple[str, ...]:
        declared = self.manifests[root].workspaces
        globs = declared if isinstance(declared, list) else declared.packages
        patterns = []
        for glob in [*globs, *_pnpm_globs(self.tree.read(inside(root, "pnpm-workspace.yaml")))]:
            negation = "!" if glob.startswith("!") else ""
            patterns.append(f"{negation}/{inside(glob.removeprefix('!'), 'package.json')}")
        return tuple(patterns)


def _manifest_path(folder: str, root: str) -> str:
    return PurePosixPath(folder, "package.json").relative_to(root).as_posix()


def _pnpm_globs(content: bytes | None) -> list[str]:
    if not content:
        return []
    import yaml

    try:
        return msgspec.convert(yaml.safe_load(content), _Workspaces).packages
    except (yaml.YAMLError, msgspec.ValidationError):
        return []
