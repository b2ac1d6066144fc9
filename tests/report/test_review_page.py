"""A review's page, in a browser."""

import re
import sys

import pytest

from reviewer.report import diff
from tests.support.browser import is_on_screen, unreadable

MARKUP = "</code></script><img src=x onerror=alert(1)>"
SHOP = "def total(prices):\n    return sum(prices)\n"
EDITED = """
    def total(prices):
        prices = prices[:3]
        if not prices:
            first = 1
            second = first + 1
            return second
        return sum(prices)
"""
TEST = "from shop import total\n\n\ndef test_few():\n    assert total([1, 2]) == 3\n"
QUICK = "old_tests = false\nnew_tests = false\n"


@pytest.fixture
def show(repo, open_page, tmp_path):
    def show(*flags):
        result = repo.cli("review", *flags, "--format", "html", "--output", tmp_path / "r.html")
        assert result.exit_code in (0, 1), result.output
        return open_page(tmp_path / "r.html")

    return show


def opened(page, title):
    item = page.locator(".checklist > li", has=page.locator(":scope > strong", has_text=title)).first
    assert not item.locator(".line").first.is_visible()
    item.locator("summary").click()
    return item


def source(lines):
    return lines.locator("code").all_inner_texts()


def file_named(page, name):
    return page.locator(".file", has=page.locator("summary > code", has_text=name))


def statements(number, name="v"):
    return "".join(f"{name}{line} = {line}\n" for line in range(number))


def test_the_answer_comes_first_under_what_was_reviewed(repo, show):
    repo.commit({"README": ""})
    repo.history([1, 2, 3, 4] * 6)
    repo.git("remote", "add", "origin", "https://github.com/team/shop.git")
    title = "Add \U0001f469\u200d\U0001f4bb in 10\xa0s"
    repo.change({}, {"large.py": statements(400)}, f"{title} \u202etxt")
    repo.commit({}, "A later commit")
    page = show("--no-tests")
    assert page.title() == "Close review: 1 thing to check · feature · team/shop"
    assert page.locator(".subject").text_content() == rf"{title} \u202etxt"
    assert "team/shop · feature · from " in page.locator("header").inner_text()
    assert is_on_screen(page.locator(".checklist > li"))
    assert page.locator("svg:visible .past").count() == 24
    assert page.locator("h2").all_inner_texts() == ["The change: 1 file", "Python: size against history"]
    assert unreadable(page) == []


def test_uncommitted_work_without_history_has_its_diff_and_no_plot(repo, show):
    repo.commit({"shop.py": SHOP})
    repo.write({"shop.py": SHOP.replace("sum", "max")})
    page = show("--no-tests", "--no-history")
    assert re.search(r"project · main · from \w{7} to the uncommitted work", page.inner_text("header"))
    assert page.locator(".subject, figure").count() == 0
    assert source(page.locator(".file .added")) == ["    return max(prices)"]


def test_a_removed_test_is_in_the_base_and_opens_on_its_deleted_lines(repo, show):
    removed = "\n\ndef test_none():\n    assert total([]) == 0\n"
    repo.change({"shop.py": SHOP, "test_shop.py": TEST + removed}, {"test_shop.py": TEST})
    item = opened(show("--no-tests"), "removed")
    assert "test_shop.py:8 (in the base)" in item.inner_text()
    assert source(item.locator(".deleted.marked")) == ["def test_none():"]
    item.get_by_role("link", name="whole change").click()
    assert source(item.page.locator(".file .deleted.target")) == ["def test_none():"]


def test_a_long_list_is_counted_and_ordered_as_in_the_text_report(repo, show):
    files = {f"m{n}.py": f"def f():\n    return missing{n}\n" for n in range(3)}
    files |= {f"s{n}.py": f"def g{n}():\n    breakpoint()\n" for n in range(3)}
    repo.change({"README": ""}, files)
    printed = repo.cli("review", "--no-tests").stdout
    page = show("--no-tests")
    assert page.inner_text("h1") == printed.splitlines()[0] == "Close review: 6 things to check"
    places = page.locator(".checklist > li:visible > code").all_inner_texts()
    assert (places, len(places)) == (re.findall(r"\w+\.py:\d", printed), 6)


def test_lines_never_run_and_surviving_mutants_are_marked(repo, show):
    repo.change({"shop.py": SHOP, "test_shop.py": TEST, "reviewer.toml": QUICK}, {"shop.py": EDITED})
    page = show("--python", sys.executable)
    for part in (opened(page, "Never run"), file_named(page, "shop.py")):
        unrun = source(part.locator(".line", has_text="never run"))
        assert [line.strip() for line in unrun] == ["first = 1", "second = first + 1", "return second"]
    for part in (opened(page, "Tests would not notice"), file_named(page, "shop.py")):
        note = part.locator(".line:has-text('prices[:3]') + .note")
        assert note.locator("pre").inner_text() == "- prices = prices[:3]\n+ pass"
    assert unreadable(page) == []


def test_a_check_that_is_off_marks_no_line(repo, show):
    settings = QUICK + 'mutation = false\n[checks]\nuntested-change = "off"\n'
    repo.change({"shop.py": SHOP, "test_shop.py": TEST, "reviewer.toml": settings}, {"shop.py": EDITED})
    page = show("--python", sys.executable)
    assert (page.locator(".file .added").count(), page.locator(".unrun").count()) == (5, 0)


def test_a_failure_opens_on_its_unchanged_test_and_the_rest_is_folded(repo, show):
    broken = {"shop.py": SHOP.replace("sum", "max"), "other.py": "def f():\n    breakpoint()\n"}
    repo.change({"shop.py": SHOP, "test_shop.py": TEST, "reviewer.toml": QUICK}, broken)
    page = show("--python", sys.executable)
    assert page.locator(".checklist > li:visible > strong").all_inner_texts() == ["Failing test"]
    assert "more thing" in page.inner_text(".rest > summary")
    assert source(opened(page, "Failing test").locator(".same.marked")) == ["    assert total([1, 2]) == 3"]


def test_the_diff_has_the_numbers_of_both_versions_across_a_rename(repo, show):
    before = statements(30)
    after = before.replace("v2 = 2\n", "").replace("v20 = 20\n", "v20 = 0\nextra = 1\n")
    repo.change({"old.py": before}, {"old.py": None, "new.py": after.replace("\n", "\r\n")[:-2].encode()})
    page = show("--no-tests")
    read = "lines => lines.map(line => [...line.children].map(part => part.textContent))"
    changed = page.locator(".file .line:not(.same)").evaluate_all(read)
    assert changed == [
        ["3", "", "v2 = 2"],
        ["21", "", "v20 = 20"],
        ["", "20", "v20 = 0"],
        ["", "21", "extra = 1"],
    ]
    assert (page.locator(".file .diff").count(), page.locator(".file .same").count()) == (2, 11)
    page.locator(".file > summary").click()
    page.get_by_role("link", name="new.py:20").first.click()
    assert source(page.locator(".target")) == ["v20 = 0"]
    assert is_on_screen(page.locator(".target"))


def test_source_stays_text_and_what_hides_is_spelled_out(repo, show):
    code = f"def f():\n\treturn missing, '{MARKUP}', 'ad\u200bmin\x1b', '{'x' * 150}'\n"
    repo.change({"README": ""}, {f"{MARKUP}.py": code}, MARKUP)
    page = show("--no-tests")
    assert unreadable(page) == []
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert source(page.locator(".file .line"))[1].startswith(
        rf"    return missing, '{MARKUP}', 'ad\u200bmin\x1b'"
    )


def test_what_cannot_be_shown_is_named(repo, show):
    repo.commit({"ends.txt": "a\n"})
    repo.branch()
    (repo.path / "link").symlink_to("ends.txt")
    repo.commit({"ends.txt": b"a\r\n", "logo.png": b"\x89PNG\0", "dump.txt": "x\n" * 2**20 + "x"})
    page = show("--no-tests")
    for name, why in [("ends", "line endings"), ("link", "link"), ("logo", "binary"), ("dump", "over 2 MiB")]:
        assert why in file_named(page, name).locator("p").text_content()
    assert page.locator(".line").count() == 0


def test_the_limits_are_stated_and_an_item_past_them_keeps_its_lines(repo, show):
    files = {f"{name}.txt": statements(diff.MAX_FILE_LINES, name) for name in "abcde"}
    files["long.py"] = f"s = '{'x' * 494}'\n" + "\n" * 2_098 + "print(missing)\n"
    repo.change({"README": ""}, files)
    page = show("--no-tests")
    assert page.locator(".file .line").count() == diff.MAX_LINES
    long = file_named(page, "long.py")
    assert source(long.locator(".line").first)[0].endswith("x … 100 more characters")
    limits = "a page holds 10,000 lines of the diff"
    assert long.locator("p").text_content() == f"100 more lines not shown: {limits}, and 2,000 of one file."
    assert file_named(page, "e.txt").locator("p").text_content() == f"Not shown: {limits}."
    item = opened(page, "Undefined")
    assert source(item.locator(".marked")) == ["print(missing)"]
    assert item.get_by_role("link", name="whole change").count() == 0


def test_a_repository_without_a_commit_has_a_page(repo, show):
    repo.write({"shop.py": SHOP})
    assert source(show("--no-tests").locator(".file .added")) == SHOP.splitlines()
