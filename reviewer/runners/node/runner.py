"""A `package.json`'s test script as a runner, and the suites that a change calls for."""

import posixpath
import re

from reviewer.git.change import ChangedFile
from reviewer.model.results import Incomplete
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.runners import unknown
from reviewer.runners.discovery import changed_families, changed_paths, has_tests_in, is_data_file
from reviewer.runners.node.builds import MissingBuilds
from reviewer.runners.node.comparisons import changed_result
from reviewer.runners.node.manifests import Packages, folders_above, inside
from reviewer.runners.node.packages import describe_node_packages, is_installed
from reviewer.runners.node.projects import FAMILY, Project, Projects, is_runners_config
from reviewer.runners.node.run import run_project
from reviewer.runners.node.scripts import NODE_TEST
from reviewer.runners.node.tracing import Tracing, can_trace
from reviewer.runners.prepare import prepared
from reviewer.runners.record import ChangedResult, Record, Result
from reviewer.runners.runner import Ability, Overlay, Runner, RunnerOptions, Selection, Suite
from reviewer.runners.workspace import Workspace, working_copies

_MISSING_PACKAGE = re.compile(
    r"""(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) """
    r"""['"]?((?:@[\w.-]+/)?\w[\w.-]*)"""
)
_MISSING_NAME = re.compile(
    r"is not a (function|constructor)|does not provide an export|has no exported member"
    r"|Named export .* not found|Cannot find module|Failed to (resolve import|load url)"
)
_MISSING_MODULE = re.compile(
    r"""(?:Cannot find module|Failed to (?:resolve import|load url)) ['"]?([^'"\s]+)"""
)
_PYTHON_FILE = re.compile(
    r"(.*/)?(.*\.pyi?|pyproject\.toml|setup\.cfg|(tox|pytest)\.ini|(uv|poetry|pdm)\.lock|requirements.*\.txt)"
)
_COMPONENTS = (".vue", ".svelte", ".astro")


class Node(Runner):
    family = FAMILY

    def __init__(self, reading: Reading, packages: Packages, project: Project) -> None:
        self._reading = reading
        self._packages = packages
        self._project = project
        self._copies = working_copies(reading.change.repository)
        self._build_remedies: dict[str, str] = {}
        self.abilities = frozenset({Ability.RERUN})
        # Selection goes by whole files, which only a runner that we know reports apart.
        if project.runners:
            self.abilities |= {Ability.SELECT_TESTS, Ability.LIST_TESTS}
        if can_trace(project, self._copies):
            self.abilities |= {Ability.TRACE_LINES}
        self.name = listing(project.runners) or "the `test` script"
        self.activity = f"Running {self.name}"
        self.source = self.name if project.folder == "." else f"{self.name} in {code(project.folder)}"

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        with prepared(self._reading, commit, overlay, interpreter=None, seconds=seconds) as place:
            if selection.traced:
                record = self._run_traced(place, seconds, selection)
            else:
                record = run_project(self._project, place, seconds, selection)
            # After the project's own set-up, a missing build may well be the change's fault.
            if not self._reading.settings.setup_command:
                builds = MissingBuilds(self._reading.change.repository, self._packages)
                self._build_remedies |= builds.remedies(record, self._project.folder, place.checkout)
        record.notes += place.notes
        return record

    def _run_traced(self, place: Workspace, seconds: float, selection: Selection) -> Record:
        tracing = Tracing(self._reading, place, selection.traced or {})
        record = run_project(self._project, place, seconds, selection, tracing)
        has_failed_test = any(test in record.collected for test in record.having("failed"))
        if record.ended and record.ended.exit_code and not has_failed_test:
            # A threshold, or coverage itself, may be what failed.
            record = run_project(self._project, place, seconds - record.ended.seconds, selection)
        tracing.add_to(record)
        return record

    def changes_settings(self, file: ChangedFile) -> bool:
        return is_runners_config(file.path)

    def is_installed(self) -> bool:
        for step in self._project.steps:
            if step.runner is None or step.runner == NODE_TEST:
                continue
            if not any(is_installed(step.runner, copy / step.folder, copy) for copy in self._copies):
                return False
        return True

    def describe_environment(self) -> str:
        return f"{self._project} {describe_node_packages(self._copies, self._project.folder)}"

    def remedy(self, cause: str) -> str | None:
        return self._install_remedy(cause) or self._build_remedies.get(cause)

    def changed_result(self, assertion: str, failure: Result) -> ChangedResult | None:
        return changed_result(assertion, failure.cause)

    def is_missing_name(self, cause: str) -> bool:
        return _MISSING_NAME.search(cause) is not None

    def missing_module(self, cause: str) -> str | None:
        missing = _MISSING_MODULE.search(cause)
        return posixpath.basename(missing[1]).partition(".")[0] if missing else None

    def _install_remedy(self, cause: str) -> str | None:
        missing = _MISSING_PACKAGE.search(cause)
        if missing is None:
            return None
        package = missing[1]
        folders = folders_above(inside(self._project.folder, "package.json"))
        # A workspace's root runs its packages' tests too.
        folders += self._packages.members(self._project.folder)
        is_declared = False
        for folder in folders:
            if any((copy / folder / "node_modules" / package).exists() for copy in self._copies):
                return None
            manifest = self._packages.manifests.get(folder)
            if manifest and package in manifest.declared:
                is_declared = True
        if not is_declared:
            return None
        return f"{code(package)} is declared but not installed; install the project's packages"


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    """Return the suites that the changed files call for, and the JavaScript tests that none of them runs."""
    paths = _paths_for_javascript(reading)
    projects = Projects(reading)
    packages = projects.packages
    called = projects.called_for(paths)
    if not called and changed_families(reading) <= {"python"} and not has_tests_in(reading, "python"):
        # The root's tests are all that there is, though they speak for none of these files.
        called = {project: [] for project in projects.called_for(["package.json"])}

    for project in projects.called_for(_readers_of_data(reading, paths)):
        called.setdefault(project, [])

    found: list[Suite | Incomplete] = []
    left_over = [path for path in paths if _is_javascript(reading, path)]
    for project, its_paths in called.items():
        covers = [
            path for path in its_paths if _is_javascript(reading, path) or not reading.roles.is_source(path)
        ]
        found.append(Suite(Node(reading, packages, project), tuple(covers)))
        left_over = [path for path in left_over if path not in covers]
    found += _unreadable_manifests(packages, paths)
    found += unknown.javascript_not_run(reading, left_over)
    return found


def _paths_for_javascript(reading: Reading) -> list[str]:
    """Return the changed files that may bear on JavaScript's tests. Python's are left to Python's."""
    paths = [path for path in changed_paths(reading) if not _PYTHON_FILE.fullmatch(path)]
    if changed_families(reading) != {"python"}:
        return paths
    return [
        path for path in paths if reading.roles.by_name(path) != "docs" and not path.startswith(".github/")
    ]


def _readers_of_data(reading: Reading, paths: list[str]) -> list[str]:
    """Return the JavaScript files that name a changed data file, which may lie outside their package."""
    names = [posixpath.basename(path) for path in paths if is_data_file(reading, path)]
    if not names or not has_tests_in(reading, FAMILY):
        return []
    return [path for path in reading.head_files_holding(names) if _is_javascript(reading, path)]


def _is_javascript(reading: Reading, path: str) -> bool:
    language = reading.language_of(path)
    return path.endswith(_COMPONENTS) or (language is not None and language.family == FAMILY)


def _unreadable_manifests(packages: Packages, paths: list[str]) -> list[Incomplete]:
    found = []
    for folder in sorted(packages.unreadable):
        held = tuple(path for path in paths if packages.holding(path)[:1] == [folder])
        if held:
            manifest = code(inside(folder, "package.json"))
            found.append(
                Incomplete(what=f"running the tests of {manifest}", why="it is not valid", paths=held)
            )
    return found
