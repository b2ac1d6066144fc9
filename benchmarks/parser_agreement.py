"""Compare the libcst path with `ast` on every Python file in a folder.

    python benchmarks/parser_agreement.py FOLDER

Exits 1 if any file gives another tree, another statement position, or is refused by libcst alone.
"""

import argparse
import ast
import sys
import time
import tokenize
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from reviewer.languages.python.newer_syntax.client import parse_in_worker
from reviewer.languages.python.parse import parse_native
from reviewer.model.unmeasurable import Unmeasurable

FAILURES = ("trees differ", "statement positions differ", "only libcst refuses")


def attempt(parser: Callable[[str], ast.Module], source: str) -> ast.Module | Unmeasurable:
    try:
        return parser(source)
    except Unmeasurable as refusal:
        return refusal


def shape(node: ast.AST) -> list[object]:
    def outline(value: object) -> object:
        if isinstance(value, list):
            return [outline(item) for item in value]
        return type(value).__name__ if isinstance(value, ast.AST) else (type(value), value)

    return [type(node).__name__, *(outline(value) for _, value in ast.iter_fields(node))]


def position(node: ast.stmt) -> tuple[int, int, int | None]:
    return node.lineno, node.col_offset, node.end_lineno


def compare(source: str) -> tuple[str, str]:
    """The outcome, and where to look if there is something to see."""
    expected, actual = attempt(parse_native, source), attempt(parse_in_worker, source)
    if isinstance(expected, Unmeasurable):
        return (
            ("both refuse", "") if isinstance(actual, Unmeasurable) else ("only ast refuses", str(expected))
        )
    if isinstance(actual, Unmeasurable):
        return "only libcst refuses", str(actual)
    for ours, theirs in zip(ast.walk(actual), ast.walk(expected), strict=True):
        if shape(ours) != shape(theirs):
            return "trees differ", f"line {getattr(theirs, 'lineno', '?')}: {shape(ours)} != {shape(theirs)}"
        if isinstance(ours, ast.stmt) and isinstance(theirs, ast.stmt) and position(ours) != position(theirs):
            return "statement positions differ", f"{position(ours)} != {position(theirs)}"
    return "agree", ""


def main() -> int:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("folder", type=Path, help="searched recursively, except for its site-packages")
    folder = arguments.parse_args().folder
    if not folder.is_dir():
        arguments.error(f"{folder} is not a folder")

    outcomes: Counter[str] = Counter()
    lines, started = 0, time.monotonic()
    for path in sorted(folder.rglob("*.py")):
        if "site-packages" in path.relative_to(folder).parts or not path.is_file():
            continue
        try:
            with tokenize.open(path) as file:
                source = file.read()
        except (SyntaxError, UnicodeError):
            outcomes["cannot be decoded"] += 1
            continue
        outcome, detail = compare(source)
        outcomes[outcome] += 1
        lines += source.count("\n")
        if detail:
            print(f"{path.relative_to(folder)}: {outcome}: {detail:.300}", flush=True)

    seconds = time.monotonic() - started
    print(f"Python {sys.version.split()[0]}: {outcomes.total():,} files, {lines:,} lines, {seconds:.0f} s")
    for outcome, count in outcomes.most_common():
        print(f"{count:7,} {outcome}")
    return int(any(outcomes[outcome] for outcome in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
