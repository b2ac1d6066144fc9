"""A name that nothing defines, in a file where that was not so before."""

import ast
from collections.abc import Iterator

from reviewer.languages.python.checks.names.ruff import Undefined, undefined_names
from reviewer.languages.python.edits import PythonFile, python_files
from reviewer.matching import grouped
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Incomplete, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading

# Put there by gettext, IPython, type checkers, profilers or another Python.
_INJECTED = {
    *("_", "ngettext", "get_ipython", "get_config", "display", "reveal_type", "profile", "__IPYTHON__"),
    *("unicode", "basestring", "long", "xrange", "unichr", "raw_input"),
}
# A file that had more undefined names than this gets them from whatever executes it.
_MAX_EARLIER_NAMES = 2


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    files = [file for file in python_files(reading) if not reading.roles.is_sample(file.path)]
    if not any(file.new.text for file in files):
        return
    now = {}
    for file, uses in zip(
        files, undefined_names([(file.path, file.new.text) for file in files]), strict=True
    ):
        if uses is None:
            why = "ruff does not parse a file"
            yield Incomplete(what="the check `undefined-name`", why=why, paths=(file.path,))
        elif uses:
            now[file] = uses
    if now:
        yield from _hits(now, _undefined_in_base(files))


def _undefined_in_base(files: list[PythonFile]) -> dict[PythonFile, list[Undefined]]:
    found = undefined_names([(file.path, file.old.text) for file in files])
    return {file: uses or [] for file, uses in zip(files, found, strict=True)}


def _hits(now: dict[PythonFile, list[Undefined]], before: dict[PythonFile, list[Undefined]]) -> Iterator[Hit]:
    new_uses = _new_uses(now, before)
    names_by_file = {file: frozenset(use.name for use in uses) for file, uses in new_uses.items()}
    has_one_cause = len(set(names_by_file.values())) == 1
    for file, uses in new_uses.items():
        in_annotations = _positions_in_annotations(file.new.tree)
        for uses_of_name in grouped(uses, lambda use: use.name):
            first = uses_of_name[0]
            is_only_a_type = all((use.line, use.column) in in_annotations for use in uses_of_name)
            yield Hit(
                check="undefined-name",
                severity=_severity(file, before[file], is_only_a_type),
                path=file.path,
                line=first.line,
                title="Undefined name",
                message=f"{code(first.name)} is used, but not defined there.",
                subject=code(first.name),
                group=WHOLE_CHANGE if has_one_cause else None,
                key=(file.path, *sorted(names_by_file[file])),
            )


def _new_uses(
    now: dict[PythonFile, list[Undefined]], before: dict[PythonFile, list[Undefined]]
) -> dict[PythonFile, list[Undefined]]:
    """Leave out names that the file lacked already, lines that only moved, and names that tools inject."""
    old_lines: set[tuple[str, str]] = set()
    for file, uses in before.items():
        old_lines.update(_name_and_line(use, file.old.text) for use in uses)
    new_uses: dict[PythonFile, list[Undefined]] = {}
    for file, uses in now.items():
        old_names = {use.name for use in before[file]}
        for use in uses:
            if use.name in old_names or _name_and_line(use, file.new.text) in old_lines:
                continue
            if use.name not in _INJECTED or _imports(file.old.tree, use.name):
                new_uses.setdefault(file, []).append(use)
    return new_uses


def _name_and_line(use: Undefined, text: str) -> tuple[str, str]:
    lines = text.split("\n", use.line)
    line = lines[use.line - 1] if use.line <= len(lines) else ""
    return use.name, line.strip()


def _imports(tree: ast.Module, name: str) -> bool:
    return any(isinstance(node, ast.alias) and (node.asname or node.name) == name for node in ast.walk(tree))


def _positions_in_annotations(tree: ast.Module) -> set[tuple[int, int]]:
    """Collect the line and column of each character of the names and strings in annotations."""
    positions = set()
    for node in ast.walk(tree):
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if annotation is None:
            continue
        for part in ast.walk(annotation):
            if isinstance(part, (ast.Name, ast.Constant)):
                columns = range(part.col_offset, part.end_col_offset or 0)
                positions |= {(part.lineno, column) for column in columns}
    return positions


def _severity(file: PythonFile, before: list[Undefined], is_only_a_type: bool) -> Severity:
    earlier_names = {use.name for use in before} - _INJECTED
    if len(earlier_names) > _MAX_EARLIER_NAMES:
        return "low"
    if file.role == "docs":
        is_new_fragment = not file.old.text and "import " not in file.new.text
        return "low" if is_new_fragment else "medium"
    return "medium" if is_only_a_type else "high"
