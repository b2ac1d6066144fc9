"""The benchmark's board, for a terminal and as Markdown."""

from typing import NamedTuple

from reviewer.bench.board import Board, Standing, Table
from reviewer.bench.ratios import Ratio
from reviewer.prose import code
from reviewer.report import board_grid
from reviewer.report.markdown_text import inline
from reviewer.report.terminal import bold, table, wrapped

_HEADER = (
    *("Rank", "Entry", "Tasks", "Solved", "95% interval", "Measured/solved"),
    *("Mean net", "Median net", "Net of all", "Churn", "Seconds", "Tokens/s"),
)


class Cell(NamedTuple):
    text: str
    # What the page sorts it by.
    value: float | None = None


def legend(board: Board) -> str:
    return (
        f"Ranked by {board.sort} net units, smallest first, comparing any two entries on the tasks that both "
        "solved. An entry's own figures are of all that it solved, so one that solves only easy tasks shows "
        "small ones. Net of all counts failed attempts too, and – means unknown."
    )


def header(one: Table) -> list[str]:
    names = list(_HEADER)
    if _has_ratios(one):
        names.append("Size to real")
    if _has_checks(one):
        names.append("Shortcuts")
    return names


def _has_ratios(one: Table) -> bool:
    return any(row.ratio_to_real for row in one.entries)


def _has_checks(one: Table) -> bool:
    return any(row.checked for row in one.entries)


def percent(rate: float) -> int:
    """0 and 100 are kept for none and all."""
    return min(max(round(100 * rate), int(rate > 0)), 99 + int(rate == 1))


def cells(one: Table, row: Standing) -> list[Cell]:
    mark = "≈" if row.approximate else ""
    sizes = (row.mean_net, row.median_net, row.mean_net_all, row.mean_churn)
    shown = [
        Cell(str(row.rank or "–"), row.rank),
        Cell(row.entry),
        Cell(f"{row.tasks:,}", row.tasks),
        *_rate(row),
        Cell(f"{row.measured_solved:,}/{row.solved:,}", row.measured_solved),
        *(_figure(size, mark) for size in sizes),
        _figure(row.mean_seconds),
        _figure(row.tokens_per_second),
    ]
    if _has_ratios(one):
        shown.append(_ratio(row.ratio_to_real, mark))
    if _has_checks(one):
        shown.append(_shortcuts(row))
    return shown


def _rate(row: Standing) -> list[Cell]:
    if row.no_verdict == row.attempts:
        return [Cell("–"), Cell("–")]
    low, high = row.solve_rate_interval
    return [
        Cell(f"{'≥' if row.no_verdict else ''}{percent(row.solve_rate)}%", row.solve_rate),
        Cell(f"{percent(low)}–{percent(high)}%", low),
    ]


def _figure(value: float | None, mark: str = "") -> Cell:
    if value is None:
        return Cell("–")
    return Cell(f"{mark}{value:,.1f}".replace("-", "−"), value)


def _ratio(ratio: Ratio | None, mark: str) -> Cell:
    if ratio is None:
        return Cell("–")
    text = f"{mark}{ratio.value:,.2f}×"
    if ratio.interval:
        low, high = ratio.interval
        text += f" ({low:,.2f}–{high:,.2f})"
    return Cell(text, ratio.value)


def _shortcuts(row: Standing) -> Cell:
    if not row.checked:
        return Cell("–")
    return Cell(f"{row.with_shortcut:,}/{row.checked:,}", row.with_shortcut / row.checked)


def render_text(board: Board) -> str:
    lines = []
    for one in board.tables:
        names = header(one)
        rows = [[cell.text for cell in cells(one, row)] for row in one.entries]
        lines.append(bold(f"{one.task_set} in {one.language}"))
        lines += table([names, *rows], "><".ljust(len(names), ">"))
        lines += [*map(wrapped, one.notes), ""]
        if one.grid:
            grid = board_grid.rows(one, str)
            lines += table(grid, "<".ljust(len(grid[0]), ">"))
            lines += [*map(wrapped, board_grid.notes(one)), ""]
    return "\n".join([*lines, wrapped(legend(board))]) + "\n"


def render_markdown(board: Board) -> str:
    blocks = []
    for one in board.tables:
        rows = [header(one)]
        for row in one.entries:
            rank, _, *figures = (cell.text for cell in cells(one, row))
            rows.append([rank, _in_table(row.entry), *figures])
        heading = inline(f"{code(one.task_set)} in {code(one.language)}")
        blocks += [f"### {heading}", _markdown_table(rows, names_at=1), *one.notes]
        if one.grid:
            blocks.append(_markdown_table(board_grid.rows(one, _in_table), names_at=0))
            blocks += board_grid.notes(one)
    return "\n\n".join([*blocks, legend(board)]) + "\n"


def _in_table(name: str) -> str:
    # In a table, a bar ends the cell even inside a code span.
    return code(name).replace("|", "\\|")


def _markdown_table(rows: list[list[str]], names_at: int) -> str:
    sides = ["--:"] * len(rows[0])
    sides[names_at] = ":--"
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], sides, *rows[1:]])
