import pytest

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def project(repo):
    repo.commit({"README": ""})
    repo.history([1, 2, 3, 4] * 6)
    for name, statements in [("small", 1), ("large", 400), ("<b>medium", 30)]:
        repo.branch(name, "main")
        code = "".join(f"v{n} = {n}\n" for n in range(statements))
        repo.commit({f"{MARKUP}`.py": code}, f"</script></title>{MARKUP}")
    return repo


@pytest.fixture
def triage(project, tmp_path):
    project.cli("triage", "small", "large", "<b>medium", "--format", "html", "--output", tmp_path / "t.html")
    return tmp_path / "t.html"


def order(page):
    return [text.split()[0] for text in page.locator(".opener").all_inner_texts()]


def test_markup_in_titles_and_paths_stays_text(open_page, triage):
    page = open_page(triage)
    page.locator(".opener").first.click()
    assert page.locator("img, b").count() == 0
    assert page.locator(".opener").first.inner_text() == f"large </script></title>{MARKUP}"
    assert f"{MARKUP}`.py:1" in page.locator("#details-1").inner_text()


def test_history_stands_behind_the_changes(open_page, triage):
    page = open_page(triage)
    assert (page.locator(".past").count(), page.locator(".point").count()) == (24, 3)
    small, large = (page.locator(f'[href="#change-{n}"] circle').bounding_box() for n in (3, 1))
    assert small["x"] < large["x"]
    assert small["y"] > large["y"]


def test_a_keyboard_sorts_and_opens(open_page, triage):
    page = open_page(triage)
    assert order(page) == ["large", "<b>medium", "small"]
    for key in ["Tab"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    assert page.locator("[aria-sort=ascending]").inner_text() == "Net"
    assert order(page) == ["small", "<b>medium", "large"]
    assert not page.locator("#details-3").is_visible()
    for key in ["Tab"] * 4 + ["Space"]:
        page.keyboard.press(key)
    assert page.locator("#details-3").is_visible()


def test_a_point_opens_its_row(open_page, triage):
    page = open_page(triage)
    page.locator('[href="#change-2"] circle').click()
    page.locator("#details-2").wait_for(state="visible")
    assert page.evaluate("document.activeElement.textContent").startswith("<b>medium")


@pytest.mark.parametrize(("scheme", "colour"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(18, 22, 28)")])
def test_light_and_dark(open_page, triage, scheme, colour):
    page = open_page(triage, color_scheme=scheme)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == colour


def test_a_review_opens_on_its_checklist(open_page, project, tmp_path):
    project.cli(
        "review", "--no-tests", "--head", "large", "--format", "html", "--output", tmp_path / "r.html"
    )
    page = open_page(tmp_path / "r.html")
    assert page.title().startswith("Close review")
    assert page.locator(".checklist li").first.is_visible()
    assert page.locator(".past").count() == 24
