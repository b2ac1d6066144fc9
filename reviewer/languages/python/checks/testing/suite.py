"""What the checks of tests share: which functions are tests, their cases, and how they are reported."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from reviewer.languages.python.edits import Edit, Function, Scope, children_of, edits_in
from reviewer.model.outline import MODULE, fingerprint
from reviewer.model.results import SEVERITIES, Finding, Severity
from reviewer.prose import code, count, listing
from reviewer.reading.reading import Reading

CATCHES_ASSERTIONS = {"", "Exception", "BaseException", "AssertionError"}
_MAX_FINDINGS_OF_A_KIND = 3
_SAMPLES = re.compile(r"(^|/)(conftest\.py$|(fixtures|testdata|test_data|example_scripts)/)")


class Sighting(NamedTuple):
    """One test's share of a finding. `evidence` is a sentence without its subject."""

    edit: Edit
    line: int
    severity: Severity
    title: str
    evidence: str
    in_base: bool = False


def dotted(node: ast.AST) -> str:
    """`a.b` for `a.b` and `a.b()`. What is not a name leaves its part empty."""
    if isinstance(node, ast.Call):
        return dotted(node.func)
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST) -> str:
    return dotted(node).rpartition(".")[2]


def quoted(node: ast.AST) -> str:
    return code(ast.unparse(node), 120)


@lru_cache(maxsize=4096)
def nodes_in(node: ast.AST) -> tuple[ast.AST, ...]:
    """`ast.walk`, remembered: several checks ask several things of each test."""
    nodes = [node]
    for parent in nodes:
        nodes += children_of(parent)
    return tuple(nodes)


def calls_in(node: ast.AST) -> list[ast.Call]:
    return [found for found in nodes_in(node) if isinstance(found, ast.Call)]


def names_in(node: ast.AST) -> set[str]:
    return {found.id for found in ast.walk(node) if isinstance(found, ast.Name)}


def argument(call: ast.Call, name: str, position: int | None = None) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def is_test(node: Scope | None) -> bool:
    return (
        isinstance(node, Function)
        and node.name.startswith("test")
        and not any(last_name(decorator) == "fixture" for decorator in node.decorator_list)
    )


def suite_edits(reading: Reading) -> list[Edit]:
    return [edit for edit in edits_in(reading, "test") if not _SAMPLES.search(edit.old_file.path)]


def case_lists(node: Scope) -> Iterator[list[ast.expr] | None]:
    """The cases of each decorator that gives parameters, or None where they are not written out."""
    for decorator in getattr(node, "decorator_list", ()):
        if not isinstance(decorator, ast.Call):
            continue
        place = {"parametrize": ("argvalues", 1), "expand": ("input", 0), "fixture": ("params", None)}
        if (where := place.get(last_name(decorator))) and (cases := argument(decorator, *where)):
            written = isinstance(cases, (ast.List, ast.Tuple))
            elements: list[ast.expr] = getattr(cases, "elts", [])
            yield elements if written and not any(isinstance(e, ast.Starred) for e in elements) else None


def case_text(case: ast.expr) -> str:
    """A case's values, the same with or without `pytest.param`."""
    if isinstance(case, ast.Call) and last_name(case) == "param":
        return ", ".join(map(ast.unparse, case.args))
    return ", ".join(map(ast.unparse, case.elts if isinstance(case, ast.Tuple) else [case]))


def gathered(check: str, sightings: Iterable[Sighting], question: Callable[[str], str]) -> Iterator[Finding]:
    """One finding for each kind in each file, or for the whole change when a kind is in many files."""
    kinds: dict[str, dict[str, list[Sighting]]] = defaultdict(lambda: defaultdict(list))
    for sighting in sightings:
        kinds[sighting.title][sighting.edit.file.path].append(sighting)
    for title, files in kinds.items():
        groups = list(files.values())
        for group in groups if len(groups) <= _MAX_FINDINGS_OF_A_KIND else [[s for g in groups for s in g]]:
            yield _finding(check, group, question(title))


def _finding(check: str, group: Sequence[Sighting], question: str) -> Finding:
    first = min(group, key=lambda s: (SEVERITIES.index(s.severity), s.edit.file.path, s.line))
    others = list(dict.fromkeys(_subject(s) for s in group if _subject(s) != _subject(first)))
    files = len({sighting.edit.file.path for sighting in group})
    message = f"{_subject(first)} {first.evidence}."
    if others:
        message += f" Likewise {listing(others)}."
    if files > 1:
        message += f" This happens in {count(files, 'file')}."
    return Finding(
        check=check,
        severity=first.severity,
        path=first.edit.old_file.path if first.in_base else first.edit.file.path,
        line=first.line,
        in_base=first.in_base,
        title=first.title,
        message=message,
        question=question,
        fingerprint=fingerprint(check, *sorted(f"{s.edit.name} {s.evidence}" for s in group)),
    )


def _subject(sighting: Sighting) -> str:
    edit = sighting.edit
    return code(edit.file.path if edit.name == MODULE else edit.old_name if sighting.in_base else edit.name)
