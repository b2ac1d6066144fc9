"""Who is ranked, against whom, and which attempts make one row."""

import json

import pytest

from tests.support.bench_results import attempt, failed, ranks, solved


def test_an_entry_that_solves_one_task_is_not_ranked_above_one_that_solves_all(tables):
    lucky = [attempt(0, 3, "lucky"), *failed(range(1, 24), entry="lucky")]
    [table] = tables([*lucky, *solved(24, 40, entry="able")])
    assert ranks(table) == [(1, "able"), (None, "lucky")]
    assert "`lucky` solved too few tasks for a rank" in str(table["notes"])


@pytest.mark.parametrize("sort", ["mean", "median"])
def test_solving_the_large_tasks_too_costs_no_rank(tables, sort):
    able = [*solved(11, 10, entry="able"), *(attempt(task, 400, "able") for task in range(11, 24))]
    weak = [*solved(11, 20, entry="weak"), *failed(range(11, 24), entry="weak")]
    [table] = tables([*able, *weak], "--sort", sort)
    assert ranks(table) == [(1, "able"), (2, "weak")]
    assert [row["mean_net"] for row in table["entries"]] == [221.25, 20]


def test_an_entry_with_too_few_solved_tasks_in_common_has_no_rank(tables):
    apart = [attempt(task, 1, "apart") for task in range(5, 17)]
    assert ranks(*tables([*solved(15, 50, entry="most"), *apart])) == [(1, "most"), (None, "apart")]


def test_equal_leaders_that_cannot_be_compared_are_not_ranked_by_name(tables):
    later = [attempt(task, 1, "b") for task in range(3, 16)]
    weaker = [attempt(task, 9, "c") for task in range(2, 14)]
    assert ranks(*tables([*solved(13, entry="a"), *later, *weaker])) == [(None, name) for name in "abc"]


def test_entries_that_beat_each_other_in_a_circle_share_a_rank(tables):
    attempts = []
    for third, (smaller, larger) in enumerate(["ab", "bc", "ca"]):
        for task in range(11 * third, 11 * third + 11):
            attempts += [attempt(task, 1, smaller), attempt(task, 2, larger)]
    assert ranks(*tables(attempts)) == [(1, "a"), (1, "b"), (1, "c")]


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("1.0", "2.0", ["small (2.0)", "small (1.0)"]),
        ("a" * 64, "b" * 64, [f"small ({'b' * 12})", f"small ({'a' * 12})"]),
        (None, "2.0", ["small (2.0)", "small"]),
    ],
)
def test_each_version_has_its_row(tables, old, new, names):
    [table] = tables([*solved(11, 30, version=old), *solved(11, 10, version=new)])
    assert ranks(table) == list(enumerate(names, 1))
    assert [row["mean_net"] for row in table["entries"]] == [10, 30]


def test_an_error_that_another_version_tried_again_makes_no_row(tables):
    [table] = tables([attempt(0, None, status="error", version="1.0"), attempt(0, version="2.0")])
    assert ranks(table) == [(None, "small")]


def test_a_model_is_one_entry_with_or_without_its_default_tag(tables):
    [table] = tables([attempt(0, entry="smol:latest"), attempt(1, entry="smol"), attempt(0, entry="smol:2b")])
    assert [(row["entry"], row["tasks"]) for row in table["entries"]] == [("smol", 2), ("smol:2b", 1)]


def test_an_agent_that_never_started_has_no_figure_in_older_results_either(board):
    stored = [attempt(task, 0, status="error", seconds=0.01) for task in range(2)]
    assert board(stored).splitlines()[2].split() == ["–", "small", "2", "–", "–", "0/0", *"––––––"]


@pytest.mark.parametrize("options", [[], ["--shared"], ["--format", "markdown"], ["--format", "html"]])
def test_results_in_which_all_was_skipped_say_so(board, options):
    assert "skipped 1 task" in board([attempt(0, None, status="error", skipped=True)], *options)


def test_the_marks_of_imported_records_are_shown(board):
    attempts = [attempt(0, entry="rough", approximate=True), attempt(0, entry="own", self_run=True)]
    shown = board(attempts)
    own, rough = shown.splitlines()[2:4]
    assert ("≈" in own, "≈10.0" in rough) == (False, True)
    assert "1 attempt has counts that may be too high" in shown
    assert "published runs: `own`." in shown
    rows = json.loads(board(attempts, "--format", "json"))["tables"][0]["entries"]
    assert [(row["approximate"], row["self_run"]) for row in rows] == [(0, True), (1, False)]
