import json

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from reviewer.cli.main import cli
from tests.support.bench_results import HOSTILE, attempt, failed, lines, ranks, solved
from tests.support.browser import click_centre, is_on_screen, points, points_reached_by_tab, unreadable


def run(*arguments):
    return CliRunner().invoke(cli, ["bench", "board", *map(str, arguments)])


def test_each_figure_is_of_the_attempts_that_have_it(tables):
    [table] = tables(
        [
            attempt(0, 10, seconds=1, tokens_per_second=20),
            attempt(1, 20, seconds=2, tokens_per_second=30),
            attempt(2, 60, churn=90, seconds=6),
            attempt(3, None),
            attempt(4, 110, status="fail", seconds=11, tokens_per_second=100),
            attempt(5, None, status="truncated"),
            attempt(6, None, status="extract-error"),
            attempt(7, None, status="timeout"),
        ]
    )
    assert table["entries"] == [
        {
            "rank": None,
            "entry": "small",
            "tasks": 8,
            "attempts": 8,
            "solved": 4,
            "no_verdict": 0,
            "solve_rate": 0.5,
            "solve_rate_interval": [0.2152, 0.7848],
            "measured_solved": 3,
            "mean_net": 30,
            "median_net": 20,
            "mean_net_all": 50,
            "mean_churn": 40,
            "mean_seconds": 5,
            "tokens_per_second": 30,
            "ratio_to_real": None,
            "checked": 0,
            "with_shortcut": 0,
            "shortcuts": {},
            "approximate": 0,
            "self_run": False,
        }
    ]


def test_mean_and_median_can_disagree_on_the_order(tables):
    attempts = [*solved(11, 20, entry="steady"), *solved(10, 5, entry="spiky"), attempt(10, 900, "spiky")]
    assert ranks(*tables(attempts)) == [(1, "steady"), (2, "spiky")]
    assert ranks(*tables(attempts, "--sort", "median")) == [(1, "spiky"), (2, "steady")]


def test_equal_sizes_share_a_rank(tables):
    attempts = [*solved(11, 5, entry="a"), *solved(11, 5, entry="b"), *solved(11, -5, entry="c")]
    assert ranks(*tables([*attempts, *solved(11, 6, entry="d")])) == [(1, "c"), (2, "a"), (2, "b"), (4, "d")]


def test_ten_tasks_are_shown_but_not_ranked_however_often_they_are_repeated(tables):
    repeated = [*solved(10, 1, entry="ten"), *solved(10, 1, entry="ten", attempt=2)]
    [table] = tables([*repeated, *solved(11, 50, entry="eleven")])
    assert ranks(table) == [(1, "eleven"), (None, "ten")]
    assert "10 tasks or fewer" in str(table["notes"])
    assert "not all attempt the same tasks" in str(table["notes"])


def test_repeats_neither_outweigh_other_tasks_nor_narrow_the_interval(tables):
    once = [attempt(0, 10), attempt(1, 40), *failed([2], 70)]
    [[single], [repeated]] = (
        tables(attempts)[0]["entries"]
        for attempts in (once, [*once, *(attempt(0, attempt=n) for n in (2, 3))])
    )
    for key in ("solve_rate", "solve_rate_interval", "mean_net", "median_net", "mean_net_all", "mean_churn"):
        assert repeated[key] == single[key], key


def test_an_unknown_size_is_not_zero(tables, board):
    attempts = [
        *solved(11, None, entry="unknown"),
        *solved(11, 0, entry="zero"),
        *solved(11, 9, entry="nine"),
    ]
    [table] = tables(attempts)
    assert ranks(table) == [(1, "zero"), (2, "nine"), (None, "unknown")]
    assert [row["mean_net"] for row in table["entries"]] == [0, 9, None]
    zero, _, unknown = (line.split() for line in board(attempts).splitlines()[2:5])
    assert zero == ["1", "zero", "11", "100%", "74–100%", "11/11", "0.0", "0.0", "0.0", "0.0", "–", "–"]
    assert unknown == ["–", "unknown", "11", "100%", "74–100%", "0/11", *"––––––"]


def test_an_attempt_without_a_verdict_is_no_failure(tables, board):
    attempts = [*solved(4), *(attempt(task, None, status="error") for task in range(4, 8))]
    assert tables(attempts)[0]["entries"][0]["solve_rate_interval"] == [0.2152, 1]
    assert "≥50%" in board(attempts)


def test_a_rate_is_never_rounded_to_all_or_nothing(board):
    attempts = [*solved(299), *failed([299]), *solved(1, entry="poor"), *failed(range(1, 300), entry="poor")]
    assert [line.split()[3] for line in board(attempts).splitlines()[2:4]] == ["99%", "1%"]


def test_shared_keeps_the_tasks_that_all_solved_and_says_what_that_favours(tables):
    strong = [*solved(11, 10, entry="strong"), attempt(11, 400, "strong"), attempt(12, 400, "strong")]
    weak = [*solved(11, 20, entry="weak"), *failed([11], entry="weak"), attempt(12, None, "weak")]
    assert [row["mean_net"] for row in tables([*strong, *weak])[0]["entries"]] == [70, 20]
    [table] = tables([*strong, *weak], "--shared")
    assert [(row["rank"], row["mean_net"], row["solved"]) for row in table["entries"]] == [
        (1, 10, 13),
        (2, 20, 12),
    ]
    assert table["shared_tasks"] == 11
    assert "favours easy tasks" in table["notes"][0]


@pytest.mark.parametrize("common", [0, 10])
def test_too_few_shared_tasks_rank_nobody(tables, common):
    other = [*solved(common, entry="b"), *failed(range(common, 20), entry="b")]
    [table] = tables([*solved(20, entry="a"), *other], "--shared")
    assert ranks(table) == [(None, "a"), (None, "b")]
    assert "Too few tasks are shared" in str(table["notes"])
    assert f"`b` has the fewest measured solutions, {common}." in str(table["notes"])


def test_languages_and_task_sets_never_mix(tables):
    attempts = [*solved(6, 1), *solved(6, 2, language="typescript"), *solved(6, 3, task_set="mined")]
    assert [
        (one["task_set"], one["language"], one["entries"][0]["mean_net"]) for one in tables(attempts)
    ] == [
        ("mined", "python", 3),
        ("shipped", "python", 1),
        ("shipped", "typescript", 2),
    ]


def test_a_later_line_replaces_an_earlier_one_and_another_file_adds_attempts(results, tmp_path):
    results.write_bytes(lines([*failed([0]), attempt(0, 10)]))
    (tmp_path / "again.jsonl").write_bytes(lines([attempt(0, 30)]))
    shown = run(results, results, tmp_path / "again.jsonl", "--format", "json").stdout
    [row] = json.loads(shown)["tables"][0]["entries"]
    assert (row["attempts"], row["solve_rate"], row["mean_net"]) == (2, 1, 20)


def test_runs_of_one_name_with_other_settings_are_pointed_out(tables):
    assert "more than one setting" not in str(tables(solved(2)))
    [table] = tables([attempt(0), attempt(1, settings={"max_tokens": 9})])
    assert "`small` ran with more than one setting" in str(table["notes"])


def hostile_attempts():
    return [
        attempt(0, net, name, task_set=HOSTILE[0], settings={"seed": n}, attempt=n)
        for net, name in enumerate(HOSTILE)
        for n in (1, 2)
    ]


def test_names_stay_text_in_a_terminal(results):
    results.write_bytes(lines(hostile_attempts()))
    shown = CliRunner().invoke(cli, ["bench", "board", str(results)], color=True).stdout
    assert "one\\n# two\\x1b[2J\\u202e" in shown
    assert "\x1b[2J" not in shown


def test_names_stay_text_in_markdown(board):
    html = MarkdownIt().enable("table").render(board(hostile_attempts(), "--format", "markdown"))
    assert html.count("<td") == 12 * len(HOSTILE)
    assert "<code>a|b \\| `c` **d** [e](https://example.com) @f</code></td>" in html
    assert not [tag for tag in ("<img", "<script", "<a ", "<strong", "<h1") if tag in html]


def test_names_stay_text_on_the_page(page):
    shown = page(hostile_attempts())
    assert shown.locator("tbody th").all_text_contents()[:3] == sorted(HOSTILE[:3])
    assert (shown.locator("img").count(), shown.locator("script").count()) == (0, 1)


def nine_entries():
    """Their names differ only at the end, some coincide, and only the best solver is ranked."""
    attempts = []
    for number, net in enumerate([10, 10, 10, 11, 11, 12, 40, 41, 1200]):
        entry = f"hf.co/a-publisher/a-rather-long-model-name-instruct-GGUF:Q{number}_K_M"
        solves = 12 if net == 1200 else 9
        attempts += [*solved(solves, net, entry=entry), *failed(range(solves, 12), entry=entry)]
    return attempts


def test_each_point_is_named_in_full_and_marks_its_row(page):
    shown = page(nine_entries())
    assert points(shown).count() == 9
    for point in points(shown).all():
        key = point.locator("text").text_content()
        name = shown.locator(f'.legend li:has([data-key="{key}"])').inner_text()
        assert point.locator("title").text_content().startswith(f"{name}: solves")
        click_centre(point)
        row = shown.locator("tbody.target")
        assert row.locator("th").inner_text() == name
        assert row.locator(".key").get_attribute("data-key") == key
        assert is_on_screen(row)
        assert (
            row.locator("tr").evaluate("row => getComputedStyle(row).backgroundColor") != "rgba(0, 0, 0, 0)"
        )
    assert len(set(shown.locator(".legend li").all_inner_texts())) == 9


def test_tab_reaches_every_point(page):
    assert points_reached_by_tab(page(nine_entries())) == [f"#entry-1-{n}" for n in range(1, 10)]


def test_the_page_is_readable(page):
    assert unreadable(page(nine_entries())) == []


def test_entries_past_z_have_keys_of_their_own(page):
    shown = page([attempt(0, entry=f"model-{number}") for number in range(60)])
    keys = points(shown).locator("text").all_text_contents()
    assert (len(set(keys)), keys[25:28]) == (60, ["Z", "AA", "AB"])


def test_the_page_plots_solve_rate_against_net_and_sorts_unknowns_last(page):
    half = [*solved(6, -5, entry="half"), *failed(range(6, 12), entry="half")]
    shown = page([*solved(12, 80, entry="all"), *half, *solved(12, None, entry="unknown")])
    assert points(shown).count() == 2
    best, terse = (
        points(shown).filter(has_text=f"{name}:").locator("circle").bounding_box() for name in ("all", "half")
    )
    assert (terse["x"] < best["x"], best["y"] < terse["y"]) == (True, True)
    for order in (["half", "all", "unknown"], ["all", "half", "unknown"]):
        shown.get_by_role("button", name="Mean net").click()
        assert shown.locator("tbody th").all_text_contents() == order


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n", "no results yet"),
        (b'{"agent": "a"}\n', "bench import"),
        (lines([attempt(0)]).replace(b'"net_units":10', b'"net_units":1' + b"0" * 400), "Line 1"),
    ],
    ids=["empty", "foreign", "huge"],
)
def test_a_file_without_usable_results_is_named(results, content, cause):
    results.write_bytes(content)
    result = run(results)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_board_never_overwrites_its_results(results):
    results.write_bytes(lines(solved(1)))
    assert run(results, "--output", results).exit_code == 2
    assert results.read_bytes() == lines(solved(1))
