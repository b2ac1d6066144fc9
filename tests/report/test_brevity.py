"""How much a review says, in each format."""

import pytest

from reviewer.report import comment_state, html, markdown, text

CODE = "def double(x):\n    y = x\n    return y * 2\n"
EDITED = CODE.replace("y * 2", "y + y")
TEST = "from calc import double\n\n\ndef test_double():\n    assert double(3) == 6\n"
WITH_A_HINT = EDITED + "\n\ndef spare():\n    return 1\n"


@pytest.fixture
def project(repo):
    repo.commit({"calc.py": CODE, "test_calc.py": TEST})
    repo.history([5] * 25)
    return repo


def above_the_fold(review):
    body = markdown.render(review).partition("<details>")[0]
    return [line for line in body.splitlines()[1:] if line]


def test_with_nothing_to_say_a_review_is_a_heading_and_two_lines(project):
    review = project.change({}, {"calc.py": EDITED}).review()
    tests = f"1 test passes at `{review.head_commit[:7]}`."
    tests += " The tests notice the fault that was planted in the change."
    size = "A small change for this repository (+1 −1 lines; net 0 units, churn 4)."
    assert above_the_fold(review) == ["### Nothing found", tests, f"{size} Start at `double` in `calc.py:3`."]
    printed = project.cli("review").stdout
    assert printed.splitlines() == ["Nothing found", tests, f"{size} Start at `double` in calc.py:3."]
    page = html.render_review(review, [], None)
    assert "<h1>Nothing found</h1>" in page
    assert 'class="checklist"' not in page


def test_hints_and_the_reading_order_keep_their_boxes_in_the_fold(project):
    review = project.change({}, {"calc.py": WITH_A_HINT}).review(tests=False)
    assert [finding.severity for finding in review.findings] == ["low"]
    assert len(above_the_fold(review)) == 3
    ticks = frozenset(map(comment_state.tick_key, review.checklist))
    assert len(ticks) == 3
    assert comment_state.read_state(markdown.render(review, ticks=ticks)).ticks == ticks


def test_text_has_the_fold_on_request(project):
    project.change({}, {"calc.py": WITH_A_HINT})
    brief = project.cli("review", "--no-tests").stdout
    assert brief.endswith("--details shows 1 hint.\n")
    whole = project.cli("review", "--no-tests", "--details").stdout
    for part in (
        "[unused-code]",
        "Reading order:",
        "A unit is one piece of syntax",
        "Verdict: standard review.",
    ):
        assert part in whole
        assert part not in brief


def test_findings_come_before_size_and_name_their_check(project):
    large = "".join(f"name{n} = {n}\n" for n in range(40))
    review = project.change({}, {"large.py": large, "debug_calc.py": "print(1)\n"}).review(tests=False)
    heading, _, finding, size_item, size = above_the_fold(review)
    assert heading == "### Close review: 2 things to check"
    assert "<sub>scratch-file</sub>" in finding
    assert "**Large addition**" in size_item
    assert size.startswith("Larger than any of the last 25 changes (+41 −0 lines; net +")
    assert "[scratch-file]" in text.render_review(review)


def test_the_heading_counts_what_the_fold_holds_too(repo):
    files = {f"m{n}.py": f"def f():\n    return missing{n}\n" for n in range(3)}
    files |= {f"s{n}.py": f"def g{n}():\n    breakpoint()\n" for n in range(3)}
    review = repo.change({"README": ""}, files).review(tests=False)
    lines = above_the_fold(review)
    assert lines[0] == "### Close review: 6 things to check"
    assert sum(line.startswith("- [ ]") for line in lines) == 5
    assert html.render_review(review, [], None).partition("<details>")[0].count("<li><strong>") == 6


def test_source_that_was_not_read_is_said_above_the_fold(repo):
    review = repo.change({"README": ""}, {"native.rs": "fn main() {}\n"}).review(tests=False)
    assert "Not done: measuring and checking, for `native.rs`" in above_the_fold(review)[1]


def test_unconfirmed_tests_are_in_the_heading(repo):
    review = repo.change({"a.py": "x = 1\n"}, {"a.py": "x = 2\n"}).review()
    assert above_the_fold(review)[0] == "### Nothing found, but the tests are unconfirmed"
