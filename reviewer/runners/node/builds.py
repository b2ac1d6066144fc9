"""Failures for want of a build. A checkout has no `dist/`, and the working copy's may be of any commit."""

import re
from pathlib import Path

from reviewer.git.repository import Repository
from reviewer.prose import code
from reviewer.runners.node.manifests import Packages, inside
from reviewer.runners.record import Record, Result
from reviewer.runners.workspace import working_copies

_USUAL_FOLDERS = {"dist", "build", "lib", "out"}
_FIRST_FOLDER = re.compile(r"'(?:\./)?([\w-]+)/")
_NOT_FOUND = re.compile(r"Cannot find|Failed to (resolve|load)|Could not resolve|ENOENT|ERR_MODULE_NOT_FOUND")


class MissingBuilds:
    def __init__(self, repository: Repository, packages: Packages) -> None:
        self._repository = repository
        self._packages = packages

    def remedies(self, record: Record, folder: str, checkout: Path) -> dict[str, str]:
        """Return a remedy for the cause of each failure that needs a build which the checkout lacks."""
        failures = [record.results[test] for test in record.having("failed")]
        if not failures:
            return {}
        found = {}
        for package in self._packages_in_reach(folder):
            for output in self._missing_outputs(package, checkout):
                for failure in failures:
                    if self._needs(failure, package, output, checkout):
                        found[failure.cause] = self._remedy(package, output)
        return found

    def _packages_in_reach(self, folder: str) -> list[str]:
        root = self._packages.roots.get(folder, folder)
        reachable = {folder, root, *self._packages.members(root), *self._packages.dependencies[folder]}
        return sorted(reachable & self._packages.manifests.keys())

    def _entry_folders(self, package: str) -> set[str]:
        manifest = self._packages.manifests[package]
        return set(_FIRST_FOLDER.findall(repr([manifest.main, manifest.bin, manifest.exports])))

    def _missing_outputs(self, package: str, checkout: Path) -> list[str]:
        names = self._entry_folders(package)
        for copy in working_copies(self._repository):
            names.update(name for name in _USUAL_FOLDERS if (copy / package / name).is_dir())
        missing = []
        for name in sorted(names):
            path = inside(package, name)
            if not (checkout / path).exists() and self._repository.ask("check-ignore", "--", f"{path}/"):
                missing.append(name)
        return missing

    def _needs(self, failure: Result, package: str, output: str, checkout: Path) -> bool:
        if _NOT_FOUND.search(failure.message):
            if re.search(rf"""(^|[\s'"/]){re.escape(output)}[/'"]""", failure.cause):
                return True
            name = self._packages.manifests[package].name
            is_entry = output in self._entry_folders(package)
            if name and is_entry and re.search(rf"""['"]{re.escape(name)}['"/]""", failure.cause):
                return True
        # A test that starts the built program tells only that it did not answer.
        if not failure.path or self._packages.holding(failure.path)[:1] != [package]:
            return False
        test_file = checkout / failure.path
        source = test_file.read_text(errors="replace") if test_file.is_file() else ""
        return re.search(rf"""\.(/|['"],\s*['"]){re.escape(output)}[/'"]""", source) is not None

    def _remedy(self, package: str, output: str) -> str:
        root = self._packages.roots.get(package, package)
        builder = root if self._packages.manifests[root].script("build") else package
        command = f"{self._manager(root)} run build"
        if builder != ".":
            command = f"cd {builder} && {command}"
        setting = code(f'setup_command = "{command}"')
        missing = code(f"{inside(package, output)}/")
        return f"{missing} is built, and a checkout lacks it; add a setting such as {setting}"

    def _manager(self, root: str) -> str:
        for manager, lock_file in (("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock")):
            if inside(root, lock_file) in self._packages.tree:
                return manager
        return "npm"
