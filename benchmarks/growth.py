"""How a review's CPU time grows with one file, and what one huge literal takes, in made-up repositories.

python -m benchmarks.growth
"""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from benchmarks.memory import watch_memory
from benchmarks.synthetic import Files, build_change
from benchmarks.timing import STATIC_REVIEW, cold, medians

SIZES = (400, 1600)
LITERAL_BYTES = 1_800_000


def functions(count: int, prefix: str = "total") -> str:
    return "".join(
        f"def {prefix}_{n}(items, limit):\n"
        f"    kept = [item.size for item in items if item.size > limit]\n"
        f"    if len(kept) > {n}:\n"
        f"        return sorted(kept)[:limit]\n"
        f"    return sum(kept) + len(items)\n\n\n"
        for n in range(count)
    )


def source_of_tests(count: int, prefix: str, extra_line: str = "") -> str:
    return "import sums\n\n\n" + "".join(
        f"def test_{prefix}_{n}():\n"
        f"    found = sums.total_0([], {n})\n{extra_line}"
        f"    assert found == 0\n"
        f"    assert found < {n + 1}\n\n\n"
        for n in range(count)
    )


def similar_functions(count: int) -> tuple[Files, Files]:
    return {"sums.py": ""}, {"sums.py": functions(count)}


def removed_functions(count: int) -> tuple[Files, Files]:
    return {"sums.py": functions(count)}, {"sums.py": functions(1)}


def renamed_functions(count: int) -> tuple[Files, Files]:
    return {"sums.py": functions(count)}, {"sums.py": functions(count, "sum")}


def renamed_tests(count: int) -> tuple[Files, Files]:
    before = {"sums.py": functions(1), "test_sums.py": source_of_tests(count, "total")}
    return before, {"test_sums.py": source_of_tests(count, "sum")}


def renamed_and_edited_tests(count: int) -> tuple[Files, Files]:
    before = {"sums.py": functions(1), "test_sums.py": source_of_tests(count, "total")}
    return before, {"test_sums.py": source_of_tests(count, "sum", "    print(found)\n")}


def time_growth(change_of: Callable[[int], tuple[Files, Files]]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [build_change(Path(scratch, str(size)), *change_of(size)) for size in SIZES]
        small, large = medians(*(partial(cold, STATIC_REVIEW, folder) for folder in folders), times=3)
    click.echo(
        f"{change_of.__name__.replace('_', ' ')}: {SIZES[0]:,} take {small}, {SIZES[1]:,} take {large}: "
        f"{large.cpu_seconds / small.cpu_seconds:.1f}× the CPU"
    )


def list_literal(first: int) -> str:
    """A table of four-digit numbers, ten to a line."""
    row_count = LITERAL_BYTES // 64
    rows = [" ".join(f"{1000 + (row * 10 + n) % 9000}," for n in range(10)) for row in range(row_count)]
    return f"TABLE = [\n    {first},\n" + "".join(f"    {row}\n" for row in rows) + "]\n"


def dense_literal(first: int) -> str:
    return f"TABLE = [{first}," + "7," * (LITERAL_BYTES // 2) + "]\n"


def weigh_literal(name: str, before: str, after: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = build_change(Path(scratch), {"table.py": before}, {"table.py": after})
        (time,) = medians(partial(cold, STATIC_REVIEW, folder), times=1)
        shutil.rmtree(folder / ".git/reviewer", ignore_errors=True)
        with subprocess.Popen(STATIC_REVIEW, cwd=folder, stdout=subprocess.DEVNULL) as review:
            memory = watch_memory(review.pid)
    click.echo(f"A list literal of 1.8 MB, {name}: {time}, and {max(memory):.0f} MB in all processes.")


@click.command()
def main() -> None:
    for change_of in (
        similar_functions,
        removed_functions,
        renamed_functions,
        renamed_tests,
        renamed_and_edited_tests,
    ):
        time_growth(change_of)
    weigh_literal("added", "", list_literal(1))
    weigh_literal("edited", list_literal(0), list_literal(1))
    weigh_literal("of single digits, edited", dense_literal(0), dense_literal(1))


if __name__ == "__main__":
    main()
