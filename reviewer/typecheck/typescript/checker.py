"""The faults that the project's own compiler finds at the head and not at the base."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from posixpath import join, normpath

from reviewer.errors import ReviewerError
from reviewer.findings.incomplete import type_check_of
from reviewer.git.snapshot import Snapshot
from reviewer.model.results import Incomplete
from reviewer.reading.reading import Reading
from reviewer.reading.version import text_of
from reviewer.runners.node.packages import lend_packages
from reviewer.runners.python.monorepo import folders_above
from reviewer.runners.scratch import scratch_folder
from reviewer.runners.workspace import working_copies
from reviewer.typecheck.background import Background
from reviewer.typecheck.fault import Diagnostic, Fault, TypeCheck, introduced
from reviewer.typecheck.sources import head_blobs, turn_into_base, write_files
from reviewer.typecheck.typescript.errors import judge
from reviewer.typecheck.typescript.tsc import find_tsc, result_of, start_tsc

_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
_READ_BY_TSC = (*_TYPESCRIPT, ".js", ".jsx", ".mjs", ".cjs", ".json")
# A reference to another file in the same folder, as in Vite's templates.
_REFERENCE = re.compile(r'"path"\s*:\s*"(?:\./)?([\w.-]+\.json)"')
# They all run at once, and each may take a gigabyte.
_MAX_PROJECTS = 4


class TypeScriptChecker:
    def __init__(self, reading: Reading, deadline: float, stack: ExitStack) -> None:
        self._reading = reading
        self._deadline = deadline
        self._stack = stack
        self._runs: dict[str, Background] = {}
        self._left_out: list[Incomplete] = []
        configs = [config for config in _configs_of_change(reading) if _uses_tsc(config, reading.change.head)]
        if not configs:
            return
        self._folder = stack.enter_context(scratch_folder()) / "sources"
        blobs = head_blobs(reading.change, _is_read_by_tsc)
        write_files(self._folder, {path: blob.data for path, blob in blobs.items()})
        lend_packages(working_copies(reading.change.repository), self._folder)
        for config in configs:
            if find_tsc(self._folder, config) is None:
                self._leave_out(config, "tsc is not installed; install the project's packages")
            elif len(self._runs) == _MAX_PROJECTS:
                self._leave_out(config, f"at most {_MAX_PROJECTS} projects are compiled")
            else:
                self._runs[config] = self._start(config)

    def finish(self, result: TypeCheck) -> None:
        heads = {}
        for config, run in self._runs.items():
            try:
                heads[config] = result_of(run, self._folder)
            except ReviewerError as error:
                self._leave_out(config, str(error))
        is_base = False
        for config, head in heads.items():
            faults = self._faults_among(head.diagnostics)
            if faults and not is_base:
                turn_into_base(self._folder, self._reading.change, _is_read_by_tsc, lambda blob: blob.data)
                is_base = True
            try:
                base = self._diagnostics_of_base(config) if faults else []
            except ReviewerError as error:
                self._leave_out(config, f"at the base, {error}")
                continue
            result.compiled.update(path for path in head.paths if self._is_type_checked(path))
            new = introduced(head.diagnostics, base)
            # What the base used though it seemed missing, a build or a test runner must supply.
            tolerated = {each.message for each in base}
            for diagnostic, fault in faults.items():
                is_tolerated = fault.check != "bad-call" and diagnostic.message in tolerated
                if diagnostic in new and not is_tolerated and fault not in result.faults:
                    result.faults.append(fault)
        result.incomplete += self._left_out

    def _start(self, config: str) -> Background:
        program = find_tsc(self._folder, config)
        if program is None:
            raise ReviewerError("tsc is not installed")
        return start_tsc(program, self._folder, config, self._deadline, self._stack)

    def _leave_out(self, config: str, why: str) -> None:
        self._left_out.append(Incomplete(what=type_check_of("TypeScript"), why=why, paths=(config,)))

    def _faults_among(self, diagnostics: list[Diagnostic]) -> dict[Diagnostic, Fault]:
        roles = self._reading.roles
        faults = {}
        for diagnostic in diagnostics:
            if roles.of(diagnostic.path) in ("generated", "vendored") or roles.is_sample(diagnostic.path):
                continue
            fault = judge(diagnostic, self._reading)
            if fault:
                faults[diagnostic] = fault
        return faults

    def _diagnostics_of_base(self, config: str) -> list[Diagnostic]:
        if config not in self._reading.change.base:
            return []
        head_paths = {file.old_path: file.path for file in self._reading.files}
        diagnostics = result_of(self._start(config), self._folder).diagnostics
        return [each._replace(path=head_paths.get(each.path, each.path)) for each in diagnostics]

    def _is_type_checked(self, path: str) -> bool:
        return path.endswith(_TYPESCRIPT) and any(file.path == path for file in self._reading.files)


def _is_read_by_tsc(path: str) -> bool:
    return path.endswith(_READ_BY_TSC) and "node_modules" not in path.split("/")


def _configs_of_change(reading: Reading) -> list[str]:
    """List the `tsconfig.json` nearest to each changed file, with those beside it that it refers to."""
    configs: list[str] = []
    for file in reading.files:
        if file.family == "typescript" and file.is_handwritten and not reading.roles.is_sample(file.path):
            configs += _nearest_configs(file.path, reading.change.head)
    return list(dict.fromkeys(configs))


def _nearest_configs(path: str, head: Snapshot) -> Iterator[str]:
    for folder in folders_above(path):
        config = normpath(join(folder, "tsconfig.json"))
        if config not in head:
            continue
        text = text_of(head.blob(config))
        referred = [normpath(join(folder, name)) for name in _REFERENCE.findall(text)]
        only_refers = re.search(r'"files"\s*:\s*\[\s*\]', text) and '"include"' not in text
        if not only_refers:
            yield config
        yield from (other for other in referred if other in head)
        return


def _uses_tsc(config: str, head: Snapshot) -> bool:
    manifests = [normpath(join(folder, "package.json")) for folder in folders_above(config)]
    return any(re.search(r'"typescript"\s*:', text_of(head.blob(path))) for path in manifests)
