"""The faults that ty finds at the head and not at the base."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack

from reviewer.gate.plan import TestPlan
from reviewer.reading.reading import Reading
from reviewer.reading.search import count_names
from reviewer.runners.environment import for_tests
from reviewer.runners.python.interpreter import Interpreter, interpreter_for
from reviewer.runners.python.project import project_of
from reviewer.runners.scratch import scratch_folder
from reviewer.typecheck.fault import Diagnostic, Fault, TypeCheck, introduced
from reviewer.typecheck.python import attributes, awaits, calls, modules
from reviewer.typecheck.python.interface import changed_names
from reviewer.typecheck.python.project import Project, source_of
from reviewer.typecheck.python.site import Site
from reviewer.typecheck.python.ty import Ty, diagnostics_of
from reviewer.typecheck.sources import turn_into_base, write_files

_REFERENCE_RULES = ("missing-attribute", "missing-module-member", "import-not-found")


class PythonChecker:
    """With no `plan`, no interpreter is looked for, and dependencies are unknown."""

    def __init__(self, reading: Reading, plan: TestPlan | None, deadline: float, stack: ExitStack) -> None:
        self._reading = reading
        self._changed = {file.path: file for file in reading.files}
        self._project = Project(reading)
        self._names = changed_names(reading)
        self._paths = [path for path in self._project.texts if self._may_have_new_fault(path)]
        if not self._paths:
            return
        interpreter = _interpreter(reading, plan) if plan else None
        self._packages = interpreter.sites if interpreter else ()
        self._ty = Ty(stack.enter_context(scratch_folder()), interpreter, deadline, stack)
        write_files(self._ty.folder, {path: text.encode() for path, text in self._project.texts.items()})
        self._head_run = self._ty.start(self._paths, self._project.roots)

    def finish(self, result: TypeCheck) -> None:
        if not self._paths:
            return
        head = self._with_text(diagnostics_of(self._head_run))
        # Most changes have none of these, and then the base need not be checked.
        suspects = [diagnostic for diagnostic in head if self._is_suspect(diagnostic)]
        faults = {}
        for diagnostic in suspects:
            fault = self._judge(diagnostic)
            if fault:
                faults[diagnostic] = fault
        if not faults:
            return
        base = self._diagnostics_of_base({fault.path for fault in faults.values()})
        new = introduced(head, base)
        # What the base used though it seemed missing, something must supply.
        tolerated = {_subject(each) for each in base if _is_reference(each)}
        for diagnostic, fault in faults.items():
            if diagnostic in new and _subject(diagnostic) not in tolerated and fault not in result.faults:
                result.faults.append(fault)

    def _may_have_new_fault(self, path: str) -> bool:
        file = self._changed.get(path)
        if file is None and not any(count_names(self._names, self._project.texts[path]).values()):
            return False
        roles = self._reading.roles
        is_handwritten = roles.of(path) not in ("generated", "vendored")
        return path.endswith(".py") and is_handwritten and not roles.is_sample(path)

    def _with_text(self, diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
        found = []
        for diagnostic in diagnostics:
            if diagnostic.path in self._project.texts:
                line = self._project.lines(diagnostic.path)[diagnostic.line - 1]
                found.append(diagnostic._replace(text=line.strip()))
        return found

    def _is_suspect(self, diagnostic: Diagnostic) -> bool:
        """Whether it is of a kind that we report, and the change may be its cause."""
        is_reference = _is_reference(diagnostic)
        if not (is_reference or diagnostic.rule in calls.TITLES or awaits.is_about_a_coroutine(diagnostic)):
            return False
        file = self._changed.get(diagnostic.path)
        if file and (not is_reference or file.status == "renamed"):
            return True
        if file and not file.added_lines.isdisjoint(self._lines_of(diagnostic)):
            return True
        # A new annotation shows ty faults that were there before.
        words = re.findall(r"\w+", f"{diagnostic.message} {diagnostic.text}")
        return not self._names.isdisjoint(words) or awaits.is_about_a_coroutine(diagnostic)

    def _lines_of(self, diagnostic: Diagnostic) -> range:
        # Each import of a dependency that is not installed is reported, and parsing its file takes time.
        if diagnostic.rule == "import-not-found":
            return range(diagnostic.line, diagnostic.line + 1)
        # What is left out of this tree is unchanged, and parsing it would take most of the time.
        site = Site(diagnostic, self._project, self._project.side(diagnostic.path).pruned)
        return site.lines if site.statements else range(0)

    def _judge(self, diagnostic: Diagnostic) -> Fault | None:
        site = Site(diagnostic, self._project)
        if not site.statements or site.is_excused():
            return None
        if awaits.is_about_a_coroutine(diagnostic):
            fault = awaits.missing_await(site)
        elif diagnostic.rule in calls.TITLES:
            fault = calls.bad_call(site)
        elif diagnostic.rule == "import-not-found":
            fault = modules.missing_module(site, self._packages)
        elif diagnostic.message.startswith("Module "):
            fault = modules.missing_member(site, self._packages)
        else:
            fault = attributes.missing_attribute(site)
        if fault is None or self._project.has_ambiguous_import(site.path):
            return None
        return fault

    def _diagnostics_of_base(self, faulty: set[str]) -> list[Diagnostic]:
        """Check the faulty files, and those from which their lines may have come."""
        change = self._reading.change
        head_paths = {path: path for path in faulty if path not in self._changed}
        for file in self._reading.files:
            if file.old.blob and file.old_path.endswith(".py"):
                head_paths[file.old_path] = file.path
        if not head_paths:
            return []
        turn_into_base(
            self._ty.folder, change, self._project.is_wanted, lambda blob: source_of(blob).encode()
        )
        found = []
        lines = {}
        for diagnostic in diagnostics_of(self._ty.start(list(head_paths), self._project.roots)):
            path = diagnostic.path
            if path not in lines:
                lines[path] = (self._ty.folder / path).read_text("utf-8").split("\n")
            text = lines[path][diagnostic.line - 1].strip()
            found.append(diagnostic._replace(path=head_paths.get(path, path), text=text))
        return found


def _interpreter(reading: Reading, plan: TestPlan) -> Interpreter | None:
    return interpreter_for(reading.change, project_of(reading.change), plan.python, for_tests(os.environ))


def _is_reference(diagnostic: Diagnostic) -> bool:
    return diagnostic.rule in _REFERENCE_RULES and not awaits.is_about_a_coroutine(diagnostic)


def _subject(diagnostic: Diagnostic) -> str:
    """Return the message, without the name of the method that `self` belongs to."""
    return re.sub(r"Self@\w+", diagnostic.path.replace("\\", "/"), diagnostic.message)
