"""Where libcst's nodes are in the text, and that text respelled in Python 3.11.

libcst is no validator. So the converter notes an older spelling for each piece of newer syntax
that it meets, and `ast` then judges the respelled file, whose lines are those of the original.
"""

import ast
import unicodedata
from itertools import accumulate
from typing import TypeVar

import libcst as cst
from libcst.metadata import CodePosition, MetadataWrapper, PositionProvider

from reviewer.model.unmeasurable import DOES_NOT_PARSE, Unmeasurable

Node = TypeVar("Node", bound=ast.AST)


def identifier(name: cst.BaseExpression) -> str:
    return unicodedata.normalize("NFKC", cst.ensure_type(name, cst.Name).value)


class Source:
    def __init__(self, module: cst.Module, bracketed_targets: set[tuple[int, int]]) -> None:
        self.module, self._bracketed_targets = module, bracketed_targets
        # Positions refer to the text as libcst prints it, which may lack a stray space of the original.
        self.text = module.code
        self._lines = self.text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._ranges = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        self._respellings: list[tuple[int, int, str]] = []

    def start(self, node: cst.CSTNode) -> int:
        return self._offset(self._ranges[node].start)

    def end(self, node: cst.CSTNode) -> int:
        return self._offset(self._ranges[node].end)

    def lost_its_brackets(self, target: cst.CSTNode) -> bool:
        start = self._ranges[target].start
        return (start.line, start.column) in self._bracketed_targets

    def place(self, node: Node, first: cst.CSTNode, last: cst.CSTNode | None = None) -> Node:
        """Give `node` the position that runs from `first` to `last`."""
        start, end = self._ranges[first].start, self._ranges[last or first].end
        vars(node).update(
            lineno=start.line,
            col_offset=self._byte_column(start),
            end_lineno=end.line,
            end_col_offset=self._byte_column(end),
        )
        return node

    def invalid(self, node: cst.CSTNode, message: str = "invalid syntax") -> Unmeasurable:
        return Unmeasurable(DOES_NOT_PARSE, message, self._ranges[node].start.line)

    def respell(self, start: int, end: int, older: str) -> None:
        self._respellings.append((start, end, older))

    def respelled(self) -> str:
        pieces, done = [], 0
        for start, end, older in sorted(self._respellings):
            if start >= done:  # else it lies within a stretch that is already replaced
                # Line breaks go before the last character, as a statement cannot end with one.
                breaks = "\\\n" * self.text.count("\n", start, end)
                pieces += [self.text[done:start], older[:-1], breaks, older[-1:]]
                done = end
        return "".join(pieces) + self.text[done:]

    def _offset(self, position: CodePosition) -> int:
        return self._line_starts[position.line - 1] + position.column

    def _byte_column(self, position: CodePosition) -> int:
        line = self._lines[position.line - 1]
        return position.column if line.isascii() else len(line[: position.column].encode())
