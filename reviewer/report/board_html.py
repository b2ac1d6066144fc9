"""The benchmark's board as a page, with solve rate plotted against size."""

from collections.abc import Sequence
from itertools import count
from math import ceil, floor
from pathlib import Path

from reviewer.bench.board import Board, Sort, Table
from reviewer.report import board_grid, board_text
from reviewer.report.page import render_page
from reviewer.report.plot import Axis, Plot, Point

_RATE = Axis("Solve rate", [(step / 4, f"{step / 4:.0%}") for step in range(5)], float)
_MAX_STEPS = 8


def render(board: Board) -> str:
    plots = [_plot(table, number, board.sort) for number, table in enumerate(board.tables, 1)]
    return render_page(
        Path("board.html"),
        title="Benchmark board",
        board=board,
        plots=plots,
        words=board_text,
        grid=board_grid,
    )


def _plot(table: Table, number: int, sort: Sort) -> Plot:
    points = [
        Point(
            net,
            row.solve_rate,
            f"{row.entry}: solves {board_text.percent(row.solve_rate)}%, {sort} net {net:,.1f}",
            style="" if row.rank else "close-review",
            target=f"entry-{number}-{position}",
            key=board_grid.key_of(position),
            name=row.entry,
        )
        for position, row in enumerate(table.entries, 1)
        if (net := row.mean_net if sort == "mean" else row.median_net) is not None
    ]
    across = _linear_axis(f"{sort.title()} net units of solved attempts", [point.x for point in points])
    caption = "Amber entries are not ranked." if any(point.style for point in points) else ""
    return Plot(caption, across, _RATE, [], points)


def _linear_axis(title: str, values: Sequence[float]) -> Axis:
    """Averages lie too close together for the logarithmic axis of single changes."""
    low, high = min([0, *values]), max([1, *values])
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MAX_STEPS >= high - low)
    ticks = [step * position for position in range(floor(low / step), ceil(high / step) + 1)]
    return Axis(title, [(tick, f"{tick:,}".replace("-", "−")) for tick in ticks], float)
