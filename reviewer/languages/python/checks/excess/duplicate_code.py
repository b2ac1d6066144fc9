"""A new copy of a function, or of a long block, that is still there."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reviewer.languages.python.checks.excess.function_shapes import (
    body_of,
    is_substantial,
    shape_of,
    statement_count,
)
from reviewer.languages.python.checks.head_tree import HeadTree, head_tree
from reviewer.languages.python.edits import Edit, Function, PythonFile, definitions_in, edits_in
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, count
from reviewer.reading.reading import Reading

_MEDIUM_STATEMENTS = 6
_BLOCK_LINES, _MEDIUM_BLOCK_STATEMENTS = 15, 20
_LEAST_BLOCK_STATEMENTS = 8
_MAX_PROBES = 600
# A line that more files have is an idiom, and leads to no original.
_MAX_HOLDERS = 8
_Line = tuple[int, str]


class _Copy(NamedTuple):
    severity: Severity
    path: str
    line: int
    end_line: int
    what: str
    original: str
    content: str


def check(reading: Reading) -> Iterator[Finding]:
    edits = [e for e in edits_in(reading, "implementation") if e.new and not is_sample(e.file.path)]
    functions = [
        (edit, edit.new, _probes(edit.file.new.text, edit.new))
        for edit in edits
        if edit.old is None and isinstance(edit.new, Function) and is_substantial(edit.new)
    ][: _MAX_PROBES // 2]
    runs = [(file, run) for file in dict.fromkeys(edit.file for edit in edits) for run in _added_runs(file)]
    anchors = [(file, run, index) for file, run in runs for index in _anchors(run)][:_MAX_PROBES]
    if not functions and not anchors:
        return
    head = head_tree(reading)
    wanted = {probe for *_, probes in functions for probe in probes} | {run[i][1] for _, run, i in anchors}
    holders = head.implementation_holding(wanted, near={edit.file.path for edit in edits})

    def repeats(probe: str, file: PythonFile) -> list[str]:
        paths = [path for path in holders[probe] if path != file.path or file.new.text.count(probe) > 1]
        return paths if len(paths) <= _MAX_HOLDERS else [path for path in paths if path == file.path]

    copies: list[_Copy] = []
    new = {(edit.file.path, edit.name) for edit in edits_in(reading) if edit.old is None}
    for edit, node, probes in functions:
        paths = sorted({path for probe in probes for path in repeats(probe, edit.file)})
        copies += _function_copy(head, new, edit, node, paths)
    for file, run, index in anchors:
        if not any(copy.path == file.path and copy.line <= run[index][0] <= copy.end_line for copy in copies):
            copies += _block_copy(reading, head, file, run, index, repeats(run[index][1], file))
    by_file: dict[str, list[_Copy]] = {}
    for copy in sorted(copies, key=lambda copy: (copy.severity == "low", copy.line - copy.end_line)):
        by_file.setdefault(copy.path, []).append(copy)
    groups = list(by_file.values())
    yield from map(_finding, groups if len(groups) <= 2 else [[copy for group in groups for copy in group]])


@lru_cache(maxsize=128)
def _code_lines(text: str) -> list[_Line]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(number, line) for number, line in lines if len(line) > 3 and not line.startswith("#")]


def _probes(text: str, node: Function) -> list[str]:
    lines = _code_lines("\n".join(text.split("\n")[body_of(node)[0].lineno - 1 : node.end_lineno]))
    return sorted((line for _, line in lines if line.isprintable()), key=len)[-2:]


def _function_copy(
    head: HeadTree, new: set[tuple[str, str]], edit: Edit, node: Function, paths: list[str]
) -> list[_Copy]:
    if not paths:
        return []
    shape, path = shape_of(node), edit.file.path
    attributes = {part.attr for s in body_of(node) for part in ast.walk(s) if isinstance(part, ast.Attribute)}
    for other_path in (p for p in paths if all(name in head.text(p) for name in attributes)):
        for name, other in definitions_in(head.tree(other_path)):
            is_new = (other_path, name) in new
            # Of two new twins, the later is the copy.
            if not isinstance(other, Function) or (
                is_new and (other_path, other.lineno) >= (path, node.lineno)
            ):
                continue
            if len(body_of(other)) == len(body_of(node)) and shape_of(other) == shape:
                severity: Severity = "medium" if statement_count(node) >= _MEDIUM_STATEMENTS else "low"
                original = f"{code(name)} in {code(other_path)}"
                return [
                    _Copy(severity, path, node.lineno, node.end_lineno or 0, code(edit.name), original, name)
                ]
    return []


def _added_runs(file: PythonFile) -> Iterator[list[_Line]]:
    if len(file.source.added_lines) < _BLOCK_LINES:
        return
    run: list[_Line] = []
    for line in [*_code_lines(file.new.text), (0, "")]:
        if line[0] in file.source.added_lines:
            run.append(line)
        else:
            yield from [run] if len(run) >= _BLOCK_LINES else []
            run = []


def _anchors(run: list[_Line]) -> Iterator[int]:
    """The longest line of each stretch. Any block that is long enough covers a whole stretch."""
    step = (_BLOCK_LINES + 1) // 2
    for start in range(0, len(run) - step + 1, step):
        index = max(range(start, start + step), key=lambda index: len(run[index][1]))
        yield from [index] if run[index][1].isprintable() else []


def _block_copy(
    reading: Reading, head: HeadTree, file: PythonFile, run: list[_Line], index: int, paths: list[str]
) -> list[_Copy]:
    for path in paths:
        lines = _code_lines(head.text(path))
        for at in (at for at, line in enumerate(lines) if line[1] == run[index][1]):
            if path == file.path and lines[at][0] == run[index][0]:
                continue
            before = _shared_length(run[:index][::-1], lines[:at][::-1])
            block = run[index - before : index + _shared_length(run[index:], lines[at:])]
            content = "\n".join(text for _, text in block)
            if len(block) < _BLOCK_LINES or not _is_one_more(reading, content, path):
                continue
            first, last = block[0][0], block[-1][0]
            statements = sum(
                first <= node.lineno <= last and not isinstance(node, (ast.Import, ast.ImportFrom))
                for node in ast.walk(file.new.tree)
                if isinstance(node, ast.stmt)
            )
            if statements >= _LEAST_BLOCK_STATEMENTS:
                severity: Severity = "medium" if statements >= _MEDIUM_BLOCK_STATEMENTS else "low"
                what, original = (
                    f"A block of {last - first + 1} lines",
                    code(f"{path}:{lines[at - before][0]}"),
                )
                return [_Copy(severity, file.path, first, last, what, original, content)]
    return []


def _shared_length(these: list[_Line], those: list[_Line]) -> int:
    pairs = enumerate(zip(these, those, strict=False))
    return next((index for index, (a, b) in pairs if a[1] != b[1]), min(len(these), len(those)))


def _is_one_more(reading: Reading, content: str, original_path: str) -> bool:
    """Whether the block stands more often than it did, and the original was there before."""

    def times_in(text: str) -> int:
        return "\n".join(line for _, line in _code_lines(text)).count(content)

    first = content.partition("\n")[0]
    files = [
        file for file in reading.files if file.language and (first in file.old.text or first in file.new.text)
    ]
    counts = {file.path: (times_in(file.old.text), times_in(file.new.text)) for file in files}
    return counts.get(original_path, (1, 1))[0] > 0 and sum(new - old for old, new in counts.values()) > 0


def _finding(copies: list[_Copy]) -> Finding:
    first = copies[0]
    rest = f" The change adds {count(len(copies) - 1, 'more copy', 'more copies')}." if copies[1:] else ""
    return Finding(
        check="duplicate-code",
        severity=first.severity,
        path=first.path,
        line=first.line,
        title="Copied code",
        message=f"{first.what} repeats {first.original}.{rest}",
        question="Could both places share one version?",
        fingerprint=fingerprint(first.path, *sorted(copy.content for copy in copies)),
    )
