"""The JavaScript projects whose tests a change calls for."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from reviewer.reading.reading import Reading
from reviewer.runners.node.manifests import Packages, inside
from reviewer.runners.node.scripts import Script, Step, program_of

FAMILY = "typescript"
_CONFIG_SUFFIXES = ("ts", "mts", "cts", "js", "mjs", "cjs", "json")
_CONFIG_NAMES = {"vitest": ("vitest.workspace", "vitest.config", "vite.config"), "jest": ("jest.config",)}
_SHARED_SETTINGS = re.compile(r".*\.(jsonc?|ya?ml)|(yarn|bun)\.lockb?|\.(npm|babel|swc|mocha)rc|\.env.*")
_LISTED_PROJECTS = re.compile(
    r"""(?:\bprojects["']?:\s*|defineWorkspace\(\s*|export default\s*|^)\[([^]{]*)"""
)
_STRING = re.compile(r"""["']([^"'\n]+)["']""")
# As in npm's placeholder: `echo "Error: no test specified" && exit 1`.
_DO_NOTHING = {"echo", "exit", "true", ":"}
_RUN_NO_TESTS = _DO_NOTHING | {"eslint", "prettier", "tsc", "xo", "standard", "biome", "oxlint", "stylelint"}


class Project(NamedTuple):
    # From the repository's root, which is ".".
    folder: str
    steps: tuple[Step, ...]

    @property
    def runners(self) -> list[str]:
        return list(dict.fromkeys(step.runner for step in self.steps if step.runner))

    @property
    def has_tests(self) -> bool:
        return any(program_of(step) not in _RUN_NO_TESTS for step in self.steps)

    @property
    def has_unknown_runner(self) -> bool:
        """Whether a step may run tests of which we see only the exit code."""
        return any(not step.runner and program_of(step) not in _RUN_NO_TESTS for step in self.steps)


def is_runners_config(path: str) -> bool:
    stem, _, suffix = posixpath.basename(path).rpartition(".")
    return suffix in _CONFIG_SUFFIXES and any(stem in names for names in _CONFIG_NAMES.values())


class Projects:
    """The projects of a change's head."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.packages = Packages(reading.change.head)
        self._projects: dict[str, Project | None] = {}
        self._importers: dict[str, set[str]] = {}

    def called_for(self, paths: Sequence[str]) -> dict[Project, list[str]]:
        """Return the projects to run, each with those of the paths for which it speaks."""
        called: dict[str, list[str]] = {}
        for path in paths:
            for folder in self._folders_for(path):
                called.setdefault(folder, []).append(path)
        found = {}
        for folder in sorted(called):
            project = self._project(folder)
            if project and not self._is_run_by_root(project):
                found[project] = called[folder]
        return found

    def _folders_for(self, path: str) -> set[str]:
        holders = self.packages.holding(path)
        if not holders:
            return set()
        own = holders[0]
        touched = {own, *self._importers_of(own)}
        if self._is_shared(path, own):
            touched.update(self.packages.members(own))
        is_used_by_others = self._reading.roles.by_name(path) != "docs"
        reached = self.packages.with_dependents(touched) if is_used_by_others else {own}
        folders = set()
        for package in reached:
            above = self.packages.holding(inside(package, "package.json"))
            folders.update([folder for folder in above if self._project(folder)][:1])
            # The root's tests may use any package of its workspace.
            folders.add(self.packages.roots.get(package, package))
        return folders

    def _is_shared(self, path: str, root: str) -> bool:
        """Whether a file of a workspace's root may bear on all its packages."""
        language = self._reading.language_of(path)
        if language:
            return language.family == FAMILY and self._reading.roles.by_name(path) != "docs"
        is_at_root = (posixpath.dirname(path) or ".") == root
        return is_at_root and _SHARED_SETTINGS.fullmatch(posixpath.basename(path)) is not None

    def _importers_of(self, folder: str) -> set[str]:
        """Return the packages that import this one. In a workspace they need not declare it."""
        root = self.packages.roots.get(folder)
        if root is None:
            return set()
        if folder not in self._importers:
            texts = [f"../{posixpath.basename(folder)}/"]
            name = self.packages.manifests[folder].name
            if name:
                texts += [f"'{name}'", f'"{name}"', f"'{name}/", f'"{name}/']
            self._importers[folder] = set()
            for path in self._reading.head_files_holding(
                texts, "*.*js", "*.*ts", "*.[jt]sx", whole_words=False
            ):
                self._importers[folder].update(self.packages.holding(path)[:1])
        return {importer for importer in self._importers[folder] if self.packages.roots.get(importer) == root}

    def _project(self, folder: str) -> Project | None:
        if folder not in self._projects:
            steps = self._test_steps(folder)
            self._projects[folder] = Project(folder, tuple(steps)) if steps else None
        return self._projects[folder]

    def _test_steps(self, folder: str) -> list[Step]:
        steps: list[Step] = []
        for name in ("test", "test:unit"):
            script = Script(self.packages, folder, name)
            steps += [step for step in script.steps if not _does_nothing(step)]
            if script.delegates or Project(folder, tuple(steps)).has_tests:
                return steps
        manifest = self.packages.manifests[folder]
        for runner in ("vitest", "jest"):
            configured = any(f"/{runner}." in f"/{path}" for path in self._config_files(folder, runner))
            # A workspace's root often just holds the runner for its packages.
            declared = runner in manifest.declared and not self._has_tested_members(folder)
            if configured or declared or (runner == "jest" and manifest.jest):
                return [*steps, Step(folder, runner, runner)]
        return steps

    def _has_tested_members(self, folder: str) -> bool:
        members = self.packages.members(folder)
        return bool(members) and all(self.packages.manifests[member].script("test") for member in members)

    def _config_files(self, folder: str, runner: str) -> list[str]:
        paths = []
        for name in _CONFIG_NAMES.get(runner, ()):
            paths += [inside(folder, f"{name}.{suffix}") for suffix in _CONFIG_SUFFIXES]
        return [path for path in paths if path in self.packages.tree]

    def _is_run_by_root(self, project: Project) -> bool:
        """Whether the workspace's root surely runs all of a project's steps. In doubt, both run."""
        root_folder = self.packages.roots.get(project.folder)
        root = self._project(root_folder) if root_folder else None
        if root is None:
            return False
        return all(step in root.steps or self._finds_tests_of(root, step) for step in project.steps)

    def _finds_tests_of(self, root: Project, step: Step) -> bool:
        if not step.runner or not _is_bare(step):
            return False
        if not any(one.runner == step.runner and _is_bare(one) for one in root.steps):
            return False
        settings = self._settings(root.folder, step.runner)
        if not settings:
            return not self._settings(step.folder, step.runner)
        for listed in _LISTED_PROJECTS.findall(settings):
            globs = [glob.removeprefix("<rootDir>/") for glob in _STRING.findall(listed)]
            if any(glob.startswith("!") for glob in globs):
                return False
            if any(fnmatchcase(step.folder, inside(root.folder, glob)) for glob in globs):
                return True
        return False

    def _settings(self, folder: str, runner: str) -> str:
        texts = []
        for path in self._config_files(folder, runner):
            texts.append((self.packages.tree.read(path) or b"").decode(errors="replace"))
        in_manifest = self.packages.manifests[folder].jest
        if runner == "jest" and in_manifest:
            texts.append(repr(in_manifest))
        return "\n".join(texts)


def _does_nothing(step: Step) -> bool:
    return program_of(step) in _DO_NOTHING and not re.search(r"[|;&>]", step.command)


def _is_bare(step: Step) -> bool:
    """Whether a runner is started with nothing that picks tests or changes how they run."""
    plain_words = {*(step.runner or "").split(), "run", "--run", "--coverage", "--passWithNoTests"}
    return not step.preamble and plain_words.issuperset(step.command.split())
