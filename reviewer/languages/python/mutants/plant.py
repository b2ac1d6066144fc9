"""One mutant for each statement that a change writes in a function. The same change gives the same ones."""

import ast
from collections.abc import Iterator, Sequence
from functools import partial

from rapidfuzz.distance import Prefix

from reviewer.languages.python.mutants import trivia
from reviewer.languages.python.mutants.guards import find_guards
from reviewer.languages.python.mutants.operators import Context, Fault, faults_in
from reviewer.languages.python.mutants.source import Function, Placed, Source, on_one_line, span_of
from reviewer.languages.python.nodes import blocks_of, header_of, names_in, nodes_under
from reviewer.model.mutant import Mutant
from reviewer.prose import shorten
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_SHOWN_LENGTH = 120
_SHOWN_BEFORE_EDIT = 40
_CONSTRUCTORS = ("__init__", "__post_init__", "__new__")


def plant_mutants(reading: Reading, files: Sequence[SourceFile]) -> list[Mutant]:
    sources = {file: Source(file.new) for file in files if file.comparison}
    candidates = []
    for file, source in sources.items():
        for function, statement, fault in _faults_in_file(file, source):
            candidates.append((source, function, statement, fault))
    if not candidates:
        return []
    guards = find_guards(reading, list(sources.values()), {function for _, function, _, _ in candidates})
    mutants = []
    for source, function, statement, fault in candidates:
        if not guards.covers(source, function, statement):
            mutants.append(_mutant(source, statement, fault))
    return mutants


def _faults_in_file(file: SourceFile, source: Source) -> Iterator[tuple[Function, ast.stmt, Fault]]:
    old = Source(file.old)

    def is_changed(node: Placed) -> bool:
        span = span_of(node)
        return not file.added_lines.isdisjoint(range(span.line, span.end_line + 1))

    def is_new(node: Placed) -> bool:
        """Code that was only moved, indented or wrapped is on a changed line too."""
        text = source.text_of(node)
        return is_changed(node) and source.times_written(text) > old.times_written(text)

    for function in source.functions:
        if not is_changed(function) or trivia.is_trivial_function(function.name):
            continue
        parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        context = Context(frozenset(parameters), frozenset(), function.name in _CONSTRUCTORS)
        for statement, around in _statements(function.body, context):
            if not is_changed(statement) or trivia.is_trivial(statement):
                continue
            faults = [fault for fault in faults_in(statement, around, source) if is_new(fault.target)]
            # Of a statement that was edited, the edit matters more than the whole.
            is_edited = not file.added_lines.issuperset(range(statement.lineno, _end_of(statement)[0] + 1))
            if is_edited:
                faults.sort(key=lambda fault: fault.replacement is None)
            if faults:
                yield function, statement, faults[0]


def _statements(block: Sequence[ast.stmt], context: Context) -> Iterator[tuple[ast.stmt, Context]]:
    for statement in block:
        if isinstance(statement, Function | ast.ClassDef):
            continue
        yield statement, context
        names = [node for node in nodes_under(header_of(statement)) if isinstance(node, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        context = context._replace(bound_names=context.bound_names | bound)
        inside = context
        if isinstance(statement, ast.While):
            inside = context._replace(loop_names=context.loop_names | names_in(statement.test))
        for inner in blocks_of(statement):
            yield from _statements(inner, inside)


def _end_of(statement: ast.stmt) -> tuple[int, int]:
    """Return where a statement's own text ends: before its block, if it has one."""
    parts: list[Placed] = [*header_of(statement)] if blocks_of(statement) else []
    return max((span_of(part).end_line, span_of(part).end_column) for part in parts or [statement])


def _mutant(source: Source, statement: ast.stmt, fault: Fault) -> Mutant:
    span = span_of(fault.node)
    opening = source.between(statement.lineno, statement.col_offset, span.line, span.column)
    closing = source.between(span.end_line, span.end_column, *_end_of(statement))
    if blocks_of(statement):
        # Parentheses around a header's last expression are not part of it.
        whole = opening + closing
        closing += ")" * (whole.count("(") - whole.count(")")) + ":"
    before = on_one_line(opening + source.text_of(fault.node) + closing)
    after = on_one_line(opening + (fault.replacement or "pass") + closing)
    same = Prefix.similarity(before, after)
    start = before.rfind(" ", 0, max(0, same - _SHOWN_BEFORE_EDIT))
    if len(before) > _SHOWN_LENGTH and start > 0:
        before = f"…{before[start:]}"
        after = f"…{after[start:]}"
    return Mutant(
        path=source.path,
        statement=(statement.lineno, statement.col_offset),
        span=span,
        replacement=fault.replacement,
        line=fault.target.lineno,
        before=shorten(before, _SHOWN_LENGTH),
        after=shorten(after, _SHOWN_LENGTH),
        edited_file=partial(source.edited, span, fault.replacement),
        is_hint=fault.is_hint,
    )
