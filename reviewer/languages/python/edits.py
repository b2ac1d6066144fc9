"""The Python definitions that a change touched, as syntax trees of before and after."""

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from reviewer.languages.python.parse import parse
from reviewer.languages.python.reader import decode
from reviewer.model.outline import MODULE, Definition
from reviewer.model.results import Role
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version
from reviewer.units.comparison import Comparison

Function = ast.FunctionDef | ast.AsyncFunctionDef
Scope = Function | ast.ClassDef | ast.Module

# The share of units that a function keeps, when we say that it was renamed or moved, and edited.
_SAME_NAME_LIKENESS, _OTHER_NAME_LIKENESS = 0.5, 0.75
_MAX_LIKENESS_TRIALS = 100_000


class Side:
    """One version of a Python file. Line numbers are the file's own in both trees."""

    def __init__(self, text: str, unchanged: Sequence[Definition] = ()) -> None:
        self.text, self._unchanged = text, unchanged

    @cached_property
    def tree(self) -> ast.Module:
        """The whole file. It is slow to parse: ask only once there is a candidate to confirm."""
        try:
            return parse(self.text)
        except Unmeasurable:
            return ast.Module([], [])

    @cached_property
    def pruned(self) -> ast.Module:
        """The file with every name that it binds, but with its unchanged functions emptied."""
        text = _emptied(self.text, self._unchanged)
        try:
            return self.tree if text == self.text else parse(text)
        except Unmeasurable:
            return self.tree

    def node_of(self, definition: Definition) -> Scope:
        if definition.name == MODULE:
            return self.pruned
        part, offset = definition.parts[0]
        place = definition.name, part.line + offset
        found = self._pruned_definitions.get(place)
        return found or {(name, node.lineno): node for name, node in definitions_in(self.tree)}[place]

    @cached_property
    def _pruned_definitions(self) -> dict[tuple[str, int], Function | ast.ClassDef]:
        return {(name, node.lineno): node for name, node in definitions_in(self.pruned)}


def side_of(version: Version) -> Side:
    """Pass this to `version.once`, so that everything that reads the file shares its syntax trees."""
    try:
        text = decode(version.blob.data) if version.text and version.blob else ""
    except Unmeasurable:
        text = version.text
    return Side(text, version.unchanged)


def _emptied(text: str, definitions: Sequence[Definition]) -> str:
    lines = text.split("\n")
    last_position, last_end = None, 0
    for definition in definitions:
        part, offset = definition.parts[0]
        if not _is_function(part.units):
            continue
        start, end = part.line + offset - 1, part.end_line + offset
        indent = lines[start].removesuffix(lines[start].lstrip())
        # Between two neighbours there are only decorators, and their test cases may be long.
        first = last_end if last_position == definition.position - 1 else start
        lines[first:end] = [""] * (end - first)
        lines[start] = f"{indent}def {definition.name.rpartition('.')[2]}(): pass"
        last_position, last_end = definition.position, end
    return "\n".join(lines)


class PythonFile:
    def __init__(self, source: SourceFile, comparison: Comparison) -> None:
        self.source, self.comparison = source, comparison
        self.path, self.role = source.path, source.role
        self.old = source.old.once(side_of)
        self.new = source.new.once(side_of)


class Edit(NamedTuple):
    """A function, or the code that a class or a module has outside its functions and classes.

    `old` is None for what is new, and `new` for what is gone. A function that was renamed or went to
    another file, and is still much alike, is one edit: `old_file` and `old_name` say what it was.
    What only moved is no edit.
    """

    file: PythonFile
    name: str
    old: Scope | None
    new: Scope | None
    old_file: PythonFile
    old_name: str


def definitions_in(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function | ast.ClassDef]]:
    """Functions, classes and methods under their dotted names. A nested function is part of its parent."""
    pending = [node]
    while pending:
        for child in children_of(pending.pop()):
            if isinstance(child, (Function, ast.ClassDef)):
                yield prefix + child.name, child
                if isinstance(child, ast.ClassDef):
                    yield from definitions_in(child, f"{prefix}{child.name}.")
            elif not isinstance(child, ast.expr):
                pending.append(child)


@lru_cache(maxsize=4096)
def own_nodes(scope: Scope | None) -> tuple[ast.AST, ...]:
    """Every node of one side of an edit: for a class or a module, all but the definitions in it."""
    nodes: list[ast.AST] = []
    pending: list[ast.AST] = [scope] if scope else []
    is_function = isinstance(scope, Function)
    while pending:
        nodes.append(node := pending.pop())
        children = children_of(node)[::-1]
        pending += children if is_function else (child for child in children if not isinstance(child, Scope))
    return tuple(nodes)


def children_of(node: ast.AST) -> list[ast.AST]:
    """`ast.iter_child_nodes` in half the time. Walking trees is most of what the checks do."""
    children: list[ast.AST] = []
    for field in node._fields:
        value = getattr(node, field, None)
        if isinstance(value, ast.AST):
            children.append(value)
        elif isinstance(value, list):
            children += [item for item in value if isinstance(item, ast.AST)]
    return children


def python_files(reading: Reading) -> list[PythonFile]:
    """Return the checked Python files that are more than reformatted."""
    return reading.once(_python_files)


def edits_in(reading: Reading, *roles: Role) -> list[Edit]:
    """Return the Python definitions that changed, in files of these roles or of any."""
    return [edit for edit in reading.once(_edits) if not roles or edit.file.role in roles]


def _python_files(reading: Reading) -> list[PythonFile]:
    files = []
    for file in reading.checked_files:
        if file.family != "python" or file.comparison is None:
            continue
        if not file.comparison.same_tree or file.status == "renamed":
            files.append(PythonFile(file, file.comparison))
    return files


def _edits(reading: Reading) -> list[Edit]:
    files = python_files(reading)

    def edit(old: tuple[PythonFile, Definition] | None, new: tuple[PythonFile, Definition] | None) -> Edit:
        (file, after), (old_file, before) = (next(filter(None, sides)) for sides in ((new, old), (old, new)))
        old_node, new_node = old and old_file.old.node_of(before), new and file.new.node_of(after)
        return Edit(file, after.name, old_node or None, new_node or None, old_file, before.name)

    edits = [edit((file, old), (file, new)) for file in files for old, new in file.comparison.modified]
    gone = {(file, old): old.units for file in files for old in file.comparison.deleted}
    arrived = {(file, new): new.units for file in files for new in file.comparison.added}
    for old, new in _alike(gone, arrived):
        if old in gone and new in arrived:
            del gone[old], arrived[new]
            edits.append(edit(old, new))
    return [*edits, *(edit(None, new) for new in arrived), *(edit(old, None) for old in gone)]


_Placed = tuple[PythonFile, Definition]


def _alike(
    gone: dict[_Placed, list[str]], arrived: dict[_Placed, list[str]]
) -> list[tuple[_Placed, _Placed]]:
    """Pairs of functions, the likeliest first."""
    olds, news = (
        [
            (placed, placed[1].name.rpartition(".")[2], units)
            for placed, units in side.items()
            if _is_function(units)
        ]
        for side in (gone, arrived)
    )
    by_name_alone = len(olds) * len(news) > _MAX_LIKENESS_TRIALS
    scored = []
    for old, old_name, old_units in olds:
        for new, new_name, new_units in news:
            same_name = old_name == new_name
            if old[0].role == new[0].role and (same_name or not by_name_alone):
                least = _SAME_NAME_LIKENESS if same_name else _OTHER_NAME_LIKENESS
                if likeness := Indel.normalized_similarity(old_units, new_units, score_cutoff=least):
                    scored.append((likeness + same_name, old, new))
    return [(old, new) for _, old, new in sorted(scored, key=lambda entry: -entry[0])]


def _is_function(units: Sequence[str]) -> bool:
    return bool(units) and units[0].startswith(("FunctionDef", "AsyncFunctionDef"))
