"""A name that nothing defines, in a file where that was not so before."""

import ast
from collections.abc import Iterator

from reviewer.languages.python.checks.breakage.ruff_names import Undefined, undefined_names
from reviewer.languages.python.edits import PythonFile, python_files
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import SEVERITIES, Finding, Severity
from reviewer.prose import code, count, listing
from reviewer.reading.reading import Reading

# Put there by gettext, IPython, type checkers, profilers or another Python.
_INJECTED = {
    *("_", "ngettext", "get_ipython", "get_config", "display", "reveal_type", "profile", "__IPYTHON__"),
    *("unicode", "basestring", "long", "xrange", "unichr", "raw_input"),
}
_MAX_FILES_APART = 3


def check(reading: Reading) -> Iterator[Finding]:
    files = [file for file in python_files(reading) if not is_sample(file.path)]
    if not any(file.new.text for file in files):
        return
    now = undefined_names([(file.path, file.new.text) for file in files])
    if not any(now):
        return
    earlier = undefined_names([(file.path, file.old.text) for file in files])
    sides = list(zip(files, earlier, now, strict=True))
    known_lines = {_with_its_line(use, file.old.text) for file, before, _ in sides for use in before}
    faults = []
    for file, before, after in sides:
        known = {use.name for use in before}
        uses = [
            use
            for use in after
            if use.name not in known and _with_its_line(use, file.new.text) not in known_lines
            if use.name not in _INJECTED or _binds(file.old.tree, use.name)
        ]
        if uses:
            faults.append((_severity(file, uses, known), file, uses))
    faults.sort(key=lambda fault: SEVERITIES.index(fault[0]))
    if len(faults) > _MAX_FILES_APART or len({frozenset(u.name for u in uses) for *_, uses in faults}) == 1:
        yield _finding(*faults[0], other_files=len(faults) - 1)
    else:
        yield from (_finding(*fault, other_files=0) for fault in faults)


def _with_its_line(use: Undefined, text: str) -> tuple[str, str]:
    return use.name, "".join(text.split("\n", use.line)[use.line - 1 : use.line]).strip()


def _binds(tree: ast.Module, name: str) -> bool:
    return any(isinstance(node, ast.alias) and (node.asname or node.name) == name for node in ast.walk(tree))


def _severity(file: PythonFile, uses: list[Undefined], known: set[str]) -> Severity:
    # A file with many such names gets them from whatever executes it.
    if len(known - _INJECTED) > 2 or (
        file.role == "docs" and not file.old.text and "import " not in file.new.text
    ):
        return "low"
    in_annotations = {
        (part.lineno, column)
        for node in ast.walk(file.new.tree)
        if (annotation := getattr(node, "annotation", None) or getattr(node, "returns", None))
        for part in ast.walk(annotation)
        if isinstance(part, (ast.Name, ast.Constant))
        for column in range(part.col_offset, part.end_col_offset or 0)
    }
    only_types = all((use.line, use.column) in in_annotations for use in uses)
    return "medium" if only_types or file.role == "docs" else "high"


def _finding(severity: Severity, file: PythonFile, uses: list[Undefined], other_files: int) -> Finding:
    names = list(dict.fromkeys(use.name for use in uses))
    verb = "is" if len(names) == 1 else "are"
    rest = f" Names are also undefined in {count(other_files, 'other file')}." if other_files else ""
    return Finding(
        check="undefined-name",
        severity=severity,
        path=file.path,
        line=uses[0].line,
        title="Undefined name",
        message=f"{listing([code(name) for name in names])} {verb} used, but not defined there.{rest}",
        question="Is an import or a definition missing?",
        fingerprint=fingerprint(file.path, *sorted(names)),
    )
