"""Sizes against the real commit's, and the grid of tasks by entries."""

import pytest
from markdown_it import MarkdownIt

from reviewer.bench.attempts import Units
from tests.support.bench_results import HOSTILE, attempt, solved
from tests.support.browser import is_on_screen, unreadable

REAL = Units(30, 10, 40)


def mined(task, net, entry="small", **fields):
    return attempt(task, net, entry, **{"task_set": "mined-shop", "reference": REAL, **fields})


def two_entries():
    return [
        *(mined(0, 20, "able", findings=()), mined(1, 80, "able", findings=("placeholder", "unused-code"))),
        *(mined(2, 40, "able", findings=("unused-code",)), mined(2, 9, "able", status="fail", attempt=2)),
        *(mined(0, 5, "weak", status="fail"), mined(1, None, "weak", status="error", skipped=True)),
    ]


def test_the_ratio_is_a_geometric_mean_with_students_interval(tables):
    attempts = [mined(task, net) for task, net in enumerate([20, 40, 80, 80, 160])]
    [table] = tables([*attempts, mined(5, 4000, status="fail"), mined(6, 9, reference=Units(0, 0, 0))])
    ratio = table["entries"][0]["ratio_to_real"]
    # In powers of 2 the ratios have the mean 0.6 and the standard error 0.5099, and t is 2.776.
    assert (ratio["value"], ratio["tasks"]) == (1.516, 5)
    assert ratio["interval"] == pytest.approx([2**-0.8155, 2**2.0155], rel=0.005)


def test_repeats_of_four_tasks_give_no_interval(tables):
    [table] = tables([mined(task, 20, attempt=number) for task in range(4) for number in (1, 2)])
    assert table["entries"][0]["ratio_to_real"] == {"value": 0.5, "interval": None, "tasks": 4}


def test_tasks_without_a_real_commit_have_neither_ratio_nor_grid(board):
    shown = board(solved(3))
    assert ("Size to real" in shown, "Real churn" in shown) == (False, False)


def test_a_terminal_shows_the_ratio_the_shortcuts_and_each_task(board):
    shown = board(two_entries())
    rows = [" ".join(line.split()) for line in shown.splitlines()]
    assert rows[2].endswith("1.00× 1/3")
    start = rows.index("Task Real churn A B") + 1
    assert rows[start : start + 4] == [
        "task-0 40 0.50× fail",
        "task-1 40 2.00× ! skipped",
        "task-2 40 1.00× in 1/2 –",
        "A: `able`. B: `weak`.",
    ]
    assert "Shortcuts of `able`: `placeholder` in 1." in shown


def test_a_long_grid_says_what_it_leaves_out(board):
    assert "`--format html` shows 2 more tasks." in board([mined(task, 10) for task in range(52)])


def hostile_attempts():
    attempts = [mined(name, 10, name) for name in HOSTILE]
    return [
        *attempts,
        *(mined("x", None, name, status="error", skipped=True, reason=name) for name in HOSTILE),
    ]


def test_names_and_reasons_stay_text_in_markdown(board):
    html = MarkdownIt().enable("table").render(board(hostile_attempts(), "--format", "markdown"))
    assert html.count("<td") == 4 * 13 + 5 * 6
    assert not [tag for tag in ("<img", "<script", "<a ", "<strong", "<h1") if tag in html]


def test_names_stay_text_on_the_page(page):
    shown = page(hostile_attempts())
    assert HOSTILE[0] in shown.locator(".tasks").inner_text()
    assert (shown.locator("img").count(), shown.locator("script").count()) == (0, 1)


def test_the_page_has_a_cell_for_each_task_and_entry_and_leads_to_the_entrys_row(page):
    shown = page(two_entries())
    grid = shown.get_by_role("table", name="Task by task")
    cells = grid.get_by_role("cell")
    assert cells.all_inner_texts() == ["0.50×", "fail", "2.00× !", "skipped", "1.00× in 1/2", "–"]
    assert [key.get_attribute("data-key") for key in cells.locator(".key").all()] == list("ABABAB")
    colours = cells.evaluate_all("cells => cells.map((cell) => getComputedStyle(cell).backgroundColor)")
    assert len({colours[0], colours[1], colours[3]}) == 3
    heading = grid.get_by_role("columnheader", name="weak")
    assert heading.bounding_box()["x"] == cells.nth(3).bounding_box()["x"]
    heading.click()
    assert shown.locator("tbody.target th").inner_text() == "weak"
    assert is_on_screen(shown.locator("tbody.target"))


def test_the_page_is_readable_with_every_column_and_many_entries(page):
    attempts = []
    for number in range(9):
        entry = f"hf.co/a-publisher/a-rather-long-model-name-instruct-GGUF:Q{number}_K_M"
        fields = {"findings": ("placeholder",), "approximate": True, "seconds": 1234.5}
        attempts += [mined(task, 150 * task + number, entry, **fields) for task in range(12)]
    assert unreadable(page(attempts)) == []
