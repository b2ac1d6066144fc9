"""The Python definitions that a change touched, as syntax trees of before and after."""

import ast
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from reviewer.languages.python.parse import parse
from reviewer.languages.python.reader import decode
from reviewer.languages.python.tables import parse_thinned, thin_out
from reviewer.model.outline import MODULE, Definition
from reviewer.model.results import Role
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.reading.edits import definition_edits
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version
from reviewer.units.comparison import Comparison

Function = ast.FunctionDef | ast.AsyncFunctionDef
Scope = Function | ast.ClassDef | ast.Module


class Side:
    """One version of a Python file. Its trees have the file's line numbers, and lack most of a huge table."""

    def __init__(self, text: str, unchanged: Sequence[Definition] = ()) -> None:
        self.text = text
        self._unchanged = unchanged

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def tree(self) -> ast.Module:
        """The whole file. It is slow to parse: ask only once there is a candidate to confirm."""
        try:
            return parse_thinned(self.text, parse)
        except Unmeasurable:
            return ast.Module([], [])

    @cached_property
    def pruned(self) -> ast.Module:
        """The file with every name that it binds, but with its unchanged functions emptied."""
        if self._emptied_text == self.text:
            return self.tree
        try:
            return parse_thinned(self._emptied_text, parse)
        except Unmeasurable:
            return self.tree

    @cached_property
    def lines_left_out(self) -> set[int]:
        """The lines of huge tables whose items the trees may lack."""
        thinned = thin_out(self.text)
        if not thinned.slices:
            return set()
        pairs = zip(self.lines, thinned.text.split("\n"), strict=True)
        return {number for number, (line, kept) in enumerate(pairs, 1) if line != kept}

    def tree_with(self, line: int) -> ast.Module:
        """Return a tree that has this line, and spare the parse of the whole file where that can be done."""
        return self.pruned if line in self._lines_in_pruned else self.tree

    def node_of(self, definition: Definition) -> Scope:
        if definition.name == MODULE:
            return self.pruned
        part, offset = definition.parts[0]
        place = definition.name, part.line + offset
        return self._pruned_definitions.get(place) or _definitions_by_place(self.tree)[place]

    @cached_property
    def _emptied_text(self) -> str:
        return _emptied(self.text, self._unchanged)

    @cached_property
    def _lines_in_pruned(self) -> set[int]:
        pairs = zip(self.lines, self._emptied_text.split("\n"), strict=False)
        return {number for number, (line, emptied) in enumerate(pairs, 1) if emptied and line == emptied}

    @cached_property
    def _pruned_definitions(self) -> dict[tuple[str, int], Function | ast.ClassDef]:
        return _definitions_by_place(self.pruned)


def _definitions_by_place(tree: ast.Module) -> dict[tuple[str, int], Function | ast.ClassDef]:
    return {(name, node.lineno): node for name, node in definitions_in(tree)}


def side_of(version: Version) -> Side:
    """Pass this to `version.once`, so that everything that reads the file shares its syntax trees."""
    try:
        text = decode(version.blob.data) if version.text and version.blob else ""
    except Unmeasurable:
        text = version.text
    return Side(text, version.unchanged)


def _emptied(text: str, definitions: Sequence[Definition]) -> str:
    """Replace the body of each function among `definitions` with `pass`, and keep the line numbers."""
    lines = text.split("\n")
    last_position = None
    last_end = 0
    for definition in definitions:
        part, offset = definition.parts[0]
        if not _is_function(part.units):
            continue
        start = part.line + offset - 1
        end = part.end_line + offset
        indent = lines[start].removesuffix(lines[start].lstrip())
        # Between two neighbours there are only decorators, and their test cases may be long.
        first = last_end if last_position == definition.position - 1 else start
        lines[first:end] = [""] * (end - first)
        lines[start] = f"{indent}def {definition.name.rpartition('.')[2]}(): pass"
        last_position = definition.position
        last_end = end
    return "\n".join(lines)


class PythonFile:
    def __init__(self, source: SourceFile, comparison: Comparison) -> None:
        self.source = source
        self.comparison = comparison
        self.path = source.path
        self.role = source.role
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
    """Yield functions, classes and methods with their dotted names. Nested functions are left out."""
    pending = [node]
    while pending:
        for child in _blocks_within(pending.pop()):
            if isinstance(child, (Function, ast.ClassDef)):
                yield prefix + child.name, child
                if isinstance(child, ast.ClassDef):
                    yield from definitions_in(child, f"{prefix}{child.name}.")
            else:
                pending.append(child)


def statements_in(node: ast.AST) -> list[ast.stmt]:
    """List the statements at any depth, as `ast.walk` orders them. They are a tenth of the nodes."""
    nodes = _blocks_within(node)
    for parent in nodes:
        nodes += _blocks_within(parent)
    return [found for found in nodes if isinstance(found, ast.stmt)]


def _blocks_within(node: ast.AST) -> list[ast.AST]:
    """List the children that are statements, or clauses that hold some."""
    children: list[ast.AST] = []
    if isinstance(node, ast.expr):
        return children
    for field in _block_fields(node._fields):
        children += getattr(node, field)
    return children


@cache
def _block_fields(fields: tuple[str, ...]) -> list[str]:
    return [field for field in fields if field in ("body", "handlers", "cases", "orelse", "finalbody")]


@lru_cache(maxsize=4096)
def own_nodes(scope: Scope | None) -> tuple[ast.AST, ...]:
    """List every node of one side of an edit: for a class or a module, all but the definitions in it."""
    nodes: list[ast.AST] = []
    pending: list[ast.AST] = [scope] if scope else []
    is_function = isinstance(scope, Function)
    while pending:
        node = pending.pop()
        nodes.append(node)
        children = children_of(node)
        if not is_function:
            children = [child for child in children if not isinstance(child, Scope)]
        pending += reversed(children)
    return tuple(nodes)


def children_of(node: ast.AST) -> list[ast.AST]:
    """Do what `ast.iter_child_nodes` does, in half the time. The checks mostly walk trees."""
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
    files = {file.source: file for file in python_files(reading)}
    edits = []
    for old, new in reading.once(definition_edits):
        before = old or new
        after = new or old
        assert before
        assert after
        if after.file not in files:
            continue
        file = files[after.file]
        old_file = files[before.file]
        old_node = old_file.old.node_of(old.definition) if old else None
        new_node = file.new.node_of(new.definition) if new else None
        edits.append(Edit(file, after.definition.name, old_node, new_node, old_file, before.definition.name))
    return edits


def _is_function(units: Sequence[str]) -> bool:
    return bool(units) and units[0].startswith(("FunctionDef", "AsyncFunctionDef"))
