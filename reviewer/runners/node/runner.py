"""vitest and jest as runners, and the suites that they have for a change."""

import re
from pathlib import PurePosixPath

from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.discovery import changed_families, has_tests_in
from reviewer.runners.node.packages import describe_node_packages, is_installed
from reviewer.runners.node.projects import Project, projects_around, read_manifest
from reviewer.runners.node.run import run_project
from reviewer.runners.prepare import prepared
from reviewer.runners.record import Record
from reviewer.runners.runner import Ability, Overlay, Runner, RunnerOptions, Selection, Suite
from reviewer.runners.workspace import working_copies

_MISSING_PACKAGE = re.compile(
    r"""(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) """
    r"""['"]?((?:@[\w.-]+/)?\w[\w.-]*)"""
)


class Node(Runner):
    family = "typescript"
    abilities = frozenset({Ability.RERUN})

    def __init__(self, reading: Reading, project: Project) -> None:
        self._reading = reading
        self._project = project
        self._copies = working_copies(reading.change.repository)
        self.name = project.runner
        self.activity = f"Running {self.name}"
        self.source = self.name if project.folder == "." else f"{self.name} in {code(project.folder)}"

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        with prepared(self._reading, commit, overlay, interpreter=None) as place:
            record = run_project(self._project, place, seconds, selection)
        record.notes += place.notes
        return record

    def is_installed(self) -> bool:
        return any(is_installed(self.name, copy / self._project.folder, copy) for copy in self._copies)

    def describe_environment(self) -> str:
        return describe_node_packages(self._copies, self._project.folder)

    def remedy(self, cause: str) -> str | None:
        missing = _MISSING_PACKAGE.search(cause)
        if missing is None:
            return None
        package = missing[1]
        own_folder = PurePosixPath(self._project.folder)
        is_declared = False
        for folder in (own_folder, *own_folder.parents):
            if any((copy / folder / "node_modules" / package).exists() for copy in self._copies):
                return None
            manifest = read_manifest(self._reading.change.head, folder.as_posix())
            if manifest and package in manifest.declared:
                is_declared = True
        if not is_declared:
            return None
        return f"{code(package)} is declared but not installed; install the project's packages"


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite]:
    """Return the suites around the changed files. A change to Python alone is left to Python's tests."""
    paths = [file.path for file in reading.files]
    if changed_families(reading) == {"python"} and not any(path.endswith("package.json") for path in paths):
        if has_tests_in(reading, "python"):
            return []
        paths = []
    in_other_languages = {file.path for file in reading.files if file.family not in (None, Node.family)}
    suites = []
    for project, inside in projects_around(reading.change.head, paths or ["package.json"]).items():
        covers = tuple(path for path in inside if paths and path not in in_other_languages)
        suites.append(Suite(Node(reading, project), covers))
    return suites
