"""The triage page, in a browser."""

from itertools import combinations
from math import dist

import pytest
from msgspec.structs import replace

from reviewer.baseline.samples import Population, Sample, Size
from reviewer.languages.table import title_of
from reviewer.model.results import Totals
from reviewer.model.triage import Triage, TriagedChange
from reviewer.report import html
from reviewer.report.triage_rows import row_of
from tests.support.browser import click_centre, is_on_screen, points, points_reached_by_tab, unreadable
from tests.support.reviews import make_item, make_review

MARKUP = "<img src=x onerror=alert(1)>"
LONG = "origin/claude/" + "averylongbranchnamewithnobreak" * 3


def history(language="python"):
    samples = tuple(Sample((Size(3 * n, 5 * n, 5 * n),)) for n in range(24))
    return Population(source="history", language=language, description="24 changes", samples=samples)


def row(name, net=10, churn=20, languages=("python",), verdict="standard-review", **fields):
    totals = Totals(units_added=0, units_deleted=0, net_units=net, churn=churn, review_churn=0, complete=True)
    item = make_item(path=f"{LONG}.py", evidence=f"`{LONG}` is new.")
    review = make_review(totals=dict.fromkeys(languages, totals), verdict=verdict, checklist=(item,))
    return replace(row_of(review, name), **fields)


def crowd():
    """As on a real page, most lie on the diagonal, and some coincide."""
    sizes = [8, 8, 8, 9, 60, 74, 93, 93, 98, 118, 126, 133, 0, 0, 2000, 2100, 2249, 32488, 32488, 32488]
    return [row(f"{LONG}-{number}", size, size) for number, size in enumerate(sizes)]


@pytest.fixture
def show(open_page, tmp_path):
    def show(rows, populations=None, **options):
        populations = [history()] if populations is None else populations
        page = html.render_triage(Triage(changes=tuple(rows)), populations, "https://github.com/team/shop")
        (tmp_path / "t.html").write_text(page, encoding="utf-8")
        return open_page(tmp_path / "t.html", **options)

    return show


def order(page):
    return [text.split()[0] for text in page.locator("tbody th").all_inner_texts()]


def sort_by(page, column):
    page.get_by_role("button", name=column).first.click()
    return order(page)


def test_branches_show_in_front_of_history_and_their_markup_stays_text(repo, open_page, tmp_path):
    repo.commit({"README": ""})
    repo.history([1, 2, 3, 4] * 6)
    for name, statements in [("small", 1), ("<b>large", 400)]:
        repo.branch(name, "main")
        code = "".join(f"v{n} = {n}\n" for n in range(statements))
        repo.commit({f"{MARKUP}{statements}`.py": code}, f"</script></title>{MARKUP}")
    repo.cli("triage", "small", "<b>large", "--format", "html", "--output", tmp_path / "t.html")
    page = open_page(tmp_path / "t.html")
    page.locator(".opener").first.click()
    assert page.locator("img, b").count() == 0
    assert page.locator(".opener").first.text_content() == f"<b>large </script></title>{MARKUP}"
    assert f"{MARKUP}400`.py:1" in page.locator("#details-1").inner_text()
    assert page.locator("svg:visible .past").count() == 24
    large, small = (point.bounding_box() for point in points(page).all())
    assert small["x"] < large["x"]
    assert small["y"] > large["y"]


def test_pull_requests_show_with_their_titles_groups_and_links(
    repo, hosted, open_page, tmp_path, monkeypatch
):
    for number in range(20):
        repo.commit({f"past{number}.py": "x = 1\n"})
    clone = repo.clone(tmp_path / "clone")
    for name, value in hosted.environ().items():
        monkeypatch.setenv(name, value)
    title = f"Add \U0001f469\u200d\U0001f4bb in 10\xa0s {MARKUP}"
    for name, tests, draft in [("a", "success", True), ("b", "failure", False), ("c", "success", False)]:
        repo.branch(name, "main")
        head = repo.commit({f"{name}.py": f"def {name}():\n    return missing_{name}\n"})
        hosted.open_pull_request(repo.path, name, title=title, draft=draft)
        hosted.add_check(head, "build", tests, workflow="Tests")
    clone.cli("triage", "--format", "html", "--output", tmp_path / "t.html")

    page = open_page(tmp_path / "t.html")
    assert page.locator("h2").all_inner_texts()[:3] == ["To review", "Blocked", "Drafts"]
    assert page.locator(".opener").all_text_contents() == [f"#{number} {title}" for number in (3, 2, 1)]
    assert page.locator("[data-label=Tests]").all_inner_texts() == ["passed", "failed", "passed"]
    click_centre(points(page).first)
    assert page.get_by_role("link", name="Open the pull request").get_attribute("href").endswith("/pull/3")
    assert page.get_by_role("link", name="c.py:2").first.get_attribute("href").endswith(f"/{head}/c.py#L2")
    assert unreadable(page) == []


def test_each_point_opens_its_own_row_each_time(show):
    page = show(crowd())
    assert points(page).count() == 20
    for position, point in enumerate(points(page).all(), 1):
        assert point.locator("text").text_content() == str(position)
        for _ in range(2):
            click_centre(point)
            assert page.locator(".details:visible").get_attribute("id") == f"details-{position}"
            assert is_on_screen(page.locator(f"#change-{position} .opener"))
            page.keyboard.press("Enter")
            assert page.locator(".details:visible").count() == 0


def test_two_hundred_points_in_one_place_can_be_told_apart(show):
    page = show([row(f"b{number}", 0, 0) for number in range(200)])
    read = "all => all.map(circle => [circle.cx, circle.cy, circle.r].map(length => length.baseVal.value))"
    circles = points(page).locator("circle").evaluate_all(read)
    assert len(circles) == 200
    assert all(dist(one[:2], other[:2]) > one[2] + other[2] for one, other in combinations(circles, 2))


def test_tab_reaches_every_point_and_enter_opens_its_row(show):
    page = show(crowd())
    assert points_reached_by_tab(page) == [f"#change-{position}" for position in range(1, 21)]
    page.keyboard.press("Enter")
    assert page.locator(".details:visible").get_attribute("id") == "details-20"


def test_the_first_row_is_on_the_first_screen_and_each_plot_has_a_title(show):
    rows = [row(f"b{number}", languages=("python", "typescript")) for number in range(25)]
    page = show(rows, [history("typescript"), history("python")])
    assert is_on_screen(page.locator("#change-1"))
    assert "team/shop" in page.locator("nav").inner_text()
    titles = page.locator("h2:has(+ figure)").all_inner_texts()
    assert [title.partition(":")[0] for title in titles] == ["Python", title_of("typescript")]


def test_a_language_without_history_has_no_plot(show):
    rows = [row("both", languages=("python", "typescript"))]
    too_short = replace(history("typescript"), samples=history().samples[:5])
    assert show(rows, [history(), too_short]).locator("figure").count() == 1
    assert show(rows, []).locator("figure").count() == 0


def test_text_is_readable_and_figures_are_whole(show):
    wide = row(LONG, -123_456, 234_567, tools=("claude-code", "copilot"), tests="unconfirmed", age_days=1234)
    page = show([wide, *crowd()[:4]])
    assert unreadable(page) == []
    figures = page.locator("#change-1 .number")
    assert figures.all_inner_texts() == ["−123,456", "234,567", "1,234 d"]
    count_lines = "cell => { const all = new Range(); all.selectNode(cell.firstChild);"
    count_lines += " return all.getClientRects().length }"
    assert [figure.evaluate(count_lines) for figure in figures.all()] == [1, 1, 1]


def test_unknowns_sort_last_and_verdict_restores_the_ranking(show):
    page = show([row("c", 2000), row("unknown", languages=()), row("a", -5), row("b", 30)])
    assert sort_by(page, "Net") == ["a", "b", "c", "unknown"]
    assert sort_by(page, "Net") == ["c", "b", "a", "unknown"]
    assert sort_by(page, "Verdict") == ["c", "unknown", "a", "b"]


def test_a_keyboard_sorts_and_opens(show):
    page = show([row("large", 400), row("small", 1)])
    page.get_by_role("button", name="AI tool").focus()
    for key in ["Tab", "Enter", *["Tab"] * 4, "Space"]:
        page.keyboard.press(key)
    assert order(page) == ["small", "large"]
    assert page.locator(".details:visible").get_attribute("id") == "details-2"


def test_any_cell_opens_and_closes_its_row(show):
    page = show([row("a", age_days=3, tools=("codex",)), row("b")])
    cells = page.locator("#change-1 .opens > *").all()
    assert len(cells) == 8
    for number, cell in enumerate(cells):
        cell.click()
        assert page.locator("#details-1").is_visible() == (number % 2 == 0)


def test_conflicts_merged_rows_and_errors_are_marked(show):
    lost = TriagedChange(name="lost", group="error", reason="It could not be fetched.")
    landed = row("landed", verdict="close-review", merged=True)
    page = show([row("clean"), row("stale", conflicts=True), lost, landed])
    assert page.inner_text("h1") == "Triage: 4 changes, 0 for close review"
    tags = [body.locator(".tag").all_inner_texts() for body in page.locator("tbody").all()]
    assert tags == [[], ["Conflicts"], [], ["Merged"]]
    assert page.locator("h2").all_inner_texts()[:3] == [
        "To review",
        "Could not be reviewed",
        "Already merged",
    ]


def test_similar_changes_stand_together_with_their_sizes(show):
    rows = [
        row("alone", 50),
        row("small", 4, 6, similar_to=("failing",)),
        row("large", 1200, 1300, similar_to=("failing", "draft")),
        row("failing", 2, 3, verdict="blocked", similar_to=("small", "large")),
        row("draft", group="draft", similar_to=("large",)),
    ]
    page = show(rows)
    assert page.locator(".similar .opener").all_inner_texts() == ["small", "large", "failing"]
    sizes = [size.strip() for size in page.locator(".family .size").all_inner_texts()]
    assert sizes == ["net +4, churn 6", "net +1,200, churn 1,300", "net +2, churn 3"]
    assert "Similar to large" in page.locator("#change-5").inner_text()
    assert "Similar to" not in page.locator("#change-2").inner_text()

    assert sort_by(page, "Net") == ["failing", "small", "alone", "large", "draft"]
    assert not page.locator(".family").is_visible()
    assert "Similar to failing" in page.locator("#change-2").inner_text()
    sort_by(page, "Verdict")
    assert page.locator("#change-1 + .family + #change-2").count() == 1
    assert page.locator(".family").is_visible()


def test_without_its_script_every_row_stands_open(show):
    assert show([row("a"), row("b")], java_script_enabled=False).locator(".details:visible").count() == 2


def test_no_changes(show):
    assert "There is nothing to review." in show([]).locator("main").inner_text()


@pytest.mark.parametrize(("scheme", "colour"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(18, 22, 28)")])
def test_light_and_dark(show, scheme, colour):
    page = show([row("a")], color_scheme=scheme)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == colour
