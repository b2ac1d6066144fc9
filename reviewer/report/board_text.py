"""The benchmark's board, for a terminal and as Markdown."""

from typing import NamedTuple

from reviewer.bench.board import Board, Standing
from reviewer.prose import code
from reviewer.report.markdown_text import inline
from reviewer.report.terminal import bold, table, wrapped

HEADER = (
    *("Rank", "Entry", "Tasks", "Solved", "95% interval", "Measured/solved"),
    *("Mean net", "Median net", "Net of all", "Churn", "Seconds", "Tokens/s"),
)
_ALIGNMENTS = "><" + ">" * (len(HEADER) - 2)


class Cell(NamedTuple):
    text: str
    # What the page sorts it by.
    value: float | None = None


def legend(board: Board) -> str:
    return (
        f"Ranked by the {board.sort} net units of solved attempts, smallest first. Net of all counts failed "
        "attempts too, and – means unknown. Read size beside the solve rate: an entry that solves only easy "
        "tasks writes little."
    )


def percent(rate: float) -> int:
    """0 and 100 are kept for none and all."""
    return min(max(round(100 * rate), int(rate > 0)), 99 + int(rate == 1))


def cells(row: Standing) -> list[Cell]:
    low, high = row.solve_rate_interval
    figures = (
        row.mean_net,
        row.median_net,
        row.mean_net_all,
        row.mean_churn,
        row.mean_seconds,
        row.tokens_per_second,
    )
    return [
        Cell(str(row.rank or "–"), row.rank),
        Cell(row.entry),
        Cell(f"{row.tasks:,}", row.tasks),
        Cell(f"{'≥' if row.no_verdict else ''}{percent(row.solve_rate)}%", row.solve_rate),
        Cell(f"{percent(low)}–{percent(high)}%", low),
        Cell(f"{row.measured_solved:,}/{row.solved:,}", row.measured_solved),
        *(Cell("–" if value is None else f"{value:,.1f}".replace("-", "−"), value) for value in figures),
    ]


def render_text(board: Board) -> str:
    lines = []
    for one in board.tables:
        rows = [[cell.text for cell in cells(row)] for row in one.entries]
        lines += [bold(f"{one.task_set} in {one.language}"), *table([HEADER, *rows], _ALIGNMENTS)]
        lines += [*map(wrapped, one.notes), ""]
    return "\n".join([*lines, wrapped(legend(board))]) + "\n"


def render_markdown(board: Board) -> str:
    blocks = []
    for one in board.tables:
        rows = [list(HEADER), ["--:" if side == ">" else ":--" for side in _ALIGNMENTS]]
        for row in one.entries:
            rank, _, *figures = (cell.text for cell in cells(row))
            # In a table, a bar ends the cell even inside a code span.
            rows.append([rank, code(row.entry).replace("|", "\\|"), *figures])
        grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        heading = inline(f"{code(one.task_set)} in {code(one.language)}")
        blocks += [f"### {heading}", grid, *one.notes]
    return "\n\n".join([*blocks, legend(board)]) + "\n"
