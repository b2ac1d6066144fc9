"""Very long literals. Python's parser takes 1 KB for each item, so it gets them a slice at a time."""

import ast
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from reviewer.model.unmeasurable import Unmeasurable

_LEAST_CHARACTERS = 200_000
_ITEMS_A_SLICE = 2_000
_CLOSING = {"[": "]", "(": ")", "{": "}"}


class Slice(NamedTuple):
    # Where its table opens.
    table_line: int
    table_column: int
    # Its items, in the table's brackets.
    literal: str


class Thinned(NamedTuple):
    """Source with most items of each long table blanked out. All else keeps its line."""

    text: str
    slices: list[Slice]


def thin_out(source: str) -> Thinned:
    return Thinned(source, []) if len(source) < _LEAST_CHARACTERS else _thin_out(source)


# The counts, the checks and ty each ask about both versions of a file.
@lru_cache(maxsize=4)
def _thin_out(source: str) -> Thinned:
    table_start, run_of_items = _patterns()
    kept = []
    slices = []
    done = 0
    for table in table_start.finditer(source):
        runs: list[re.Match[str]] = []
        while run := run_of_items.match(source, runs[-1].end() if runs else table.end()):
            runs.append(run)
        if len(runs) < 2:
            continue
        table_line = source.count("\n", 0, table.start()) + 1
        opening = table[0][-1]
        kept.append(source[done : table.end()])
        # The last run stays, since the parser tells a set from a dict by its items.
        for run in runs[:-1]:
            literal = opening + run[0] + _CLOSING[opening]
            slices.append(Slice(table_line, len(table[0]) - 1, literal))
        done = runs[-1].start()
        kept.append("\n" * source.count("\n", table.end(), done))
    return Thinned("".join(kept) + source[done:], slices)


def parse_in_slices(source: str, parse: Callable[[str], ast.Module]) -> ast.Module:
    """Return the tree that `parse` would, except for the positions of a long table's items."""
    thinned = thin_out(source)
    if thinned.slices:
        # If this fails, the whole source gives the right tree or the right error.
        with suppress(Unmeasurable):
            module = parse(thinned.text)
            if _put_back(thinned.slices, module, parse):
                return module
    return parse(source)


def parse_thinned(source: str, parse: Callable[[str], ast.Module]) -> ast.Module:
    """Parse without most items of the long tables, if each is only assigned. Test cases, for one, are not."""
    thinned = thin_out(source)
    module = parse(thinned.text)
    if not thinned.slices:
        return module
    assigned = set()
    for node in ast.walk(module):
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            assigned.add((node.value.lineno, node.value.col_offset))
    are_assigned = all((cut.table_line, cut.table_column) in assigned for cut in thinned.slices)
    return module if are_assigned else parse(source)


def _put_back(slices: Sequence[Slice], module: ast.Module, parse: Callable[[str], ast.Module]) -> bool:
    """Return False if some table was none after all, as in a string."""
    tables = {}
    for node in ast.walk(module):
        if isinstance(node, (ast.List, ast.Tuple, ast.Set, ast.Dict)):
            tables[node.lineno, node.col_offset] = node
    constants: dict[object, ast.expr] = {}

    def shared(item: ast.expr) -> ast.expr:
        if isinstance(item, ast.Constant):
            return constants.setdefault((type(item.value), item.value), item)
        return item

    for cut in reversed(slices):
        table = tables.get((cut.table_line, cut.table_column))
        (statement,) = parse(cut.literal).body
        assert isinstance(statement, ast.Expr)
        if table is None or type(statement.value) is not type(table):
            return False
        for field in ("elts", "keys", "values"):
            if hasattr(table, field):
                getattr(table, field)[:0] = map(shared, getattr(statement.value, field))
    return True


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    gap = r"(?:\s|#[^\n]*\n)*"
    scalar = r"""(?>-?\.?\d[\w.]*|[bru]{0,2}(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|True|False|None)"""
    row = rf"[\[({{](?:[\s,:]|{scalar})*[\])}}]"
    value = rf"(?:{scalar}|{row})"
    item = rf"(?>{gap}{value}(?:\s*:\s*{value})?\s*,)"
    table_start = re.compile(r"^[ \t]*\w[\w.:|, \[\]]*= *[\[({]", re.MULTILINE | re.ASCII)
    return table_start, re.compile(rf"{item}{{{_ITEMS_A_SLICE}}}")
