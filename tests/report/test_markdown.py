import re

import pytest

from reviewer.model.results import Authorship, Baseline, DefinitionChange, ReadingStop, TestOutcome
from reviewer.report.comment_state import CommentState, has_marker, header, read_state, tick_key
from reviewer.report.markdown import MAX_BYTES, render
from tests.support.reviews import BASE, HEAD, make_file, make_item, make_review

URL = "https://github.example/owner/calc"


def items(number):
    return tuple(make_item(f"f{index}") for index in range(number))


def ticked_names(body):
    return re.findall(r"^- \[x\] .*? Most of `(\w+)`", body, re.MULTILINE)


def test_a_whole_comment():
    review = make_review(
        verdict="close-review",
        authorship=Authorship(ai=True, evidence=("a commit names Claude as co-author",)),
        tests=TestOutcome(status="passed", passed=412, source="pytest", notes=("One is now skipped.",)),
        files=(
            make_file(lines_added=1, lines_deleted=4),
            make_file("calc/io.py", cosmetic=True, units_added=0, units_deleted=0),
        ),
        reading_order=(ReadingStop(path="calc/sums.py", definition="total", line=52, reason="most churn"),),
        baselines=(
            Baseline(source="history", language="python", samples=50, usable=True, description="50 merges"),
        ),
        notes=("The clone is shallow.",),
    )
    place = f"[`calc/sums.py:52`]({URL}/blob/{HEAD}/calc/sums.py#L52)"
    assert render(review, URL).split("\n\n") == [
        f"<!-- premerge-reviewer v1 head={HEAD} -->\n### Close review: 1 thing to check",
        "412 tests pass at `a1b2c3d`. One is now skipped.",
        f"- [ ] **Large rewrite** ({place}): Most of `total` is new. Was all of it needed? "
        "<!-- item=a24d44445044a65c0ad24081 -->",
        "+1 −4 lines in 2 Python files (net −10 units, churn 16). "
        "Skip 1 file with formatting or comments only.",
        "<details><summary>Reading order, all files and notes</summary>",
        "**Reading order**",
        f"- `total` in {place}: most churn",
        "**All files**",
        "- `calc/sums.py`: implementation, +3 −13 units\n"
        "- `calc/io.py`: implementation, +0 −0 units, same code",
        "**Notes**",
        "- The clone is shallow.\n- Verdict: close review.\n- Compared with 50 merges.\n- Tests: pytest.\n"
        "- AI mark: a commit names Claude as co-author.\n"
        "- A unit is one piece of syntax, such as a call or a name; churn is units added plus units deleted. "
        "Size shows where to look, not whether the logic is right.",
        "</details>\n",
    ]


def test_five_items_show_and_the_rest_are_folded():
    above, fold = render(make_review(checklist=items(7))).split("<details>")
    assert (above.count("- [ ]"), fold.count("- [ ]")) == (5, 2)
    assert fold.startswith("<summary>2 more items, all files and notes</summary>")


def test_a_blocked_review_shows_only_its_failures():
    failure = make_item(id="test-failed:test_total", title="Test fails")
    above, fold = render(make_review(verdict="blocked", checklist=(failure, make_item()))).split("<details>")
    assert re.findall(r"\] \*\*(.*)\*\*", above) == ["Test fails"]
    assert "Large rewrite" in fold


def test_no_fold_when_nothing_changed():
    assert "<details>" not in render(make_review(files=(), checklist=(), totals={}))


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"end_line": 60}, f"[`calc/sums.py:52`]({URL}/blob/{HEAD}/calc/sums.py#L52-L60)"),
        ({"line": None}, f"[`calc/sums.py`]({URL}/blob/{HEAD}/calc/sums.py)"),
        ({"in_base": True}, f"[`calc/sums.py:52`]({URL}/blob/{BASE}/calc/sums.py#L52) before the change"),
        ({"path": "a (1)#.py"}, f"[`a (1)#.py:52`]({URL}/blob/{HEAD}/a%20%281%29%23.py#L52)"),
        ({"path": "caf\udce9.py"}, f"[`caf\\udce9.py:52`]({URL}/blob/{HEAD}/caf%E9.py#L52)"),
        ({"path": "README.md"}, f"[`README.md:52`]({URL}/blob/{HEAD}/README.md?plain=1#L52)"),
        ({"path": "../../other"}, "`../../other:52`"),
    ],
)
def test_places(fields, place):
    assert f"** ({place}): Most" in render(make_review(checklist=(make_item(**fields),)), URL)


def test_places_are_plain_without_a_repository_and_absent_without_a_path():
    body = render(make_review(checklist=(make_item(), make_item("other", path=None, line=None))))
    assert "** (`calc/sums.py:52`): Most of `total`" in body
    assert "**: Most of `other`" in body


def test_a_definition_deleted_from_a_renamed_file_links_to_the_old_file():
    gone = DefinitionChange(name="gone", status="deleted", line=7, end_line=9, units_added=0, units_deleted=5)
    review = make_review(
        files=(make_file("new.py", old_path="old.py", status="renamed", definitions=(gone,)),),
        reading_order=(ReadingStop(path="new.py", definition="gone", line=7, reason="deleted"),),
    )
    assert f"({URL}/blob/{BASE}/old.py#L7)" in render(review, URL)


@pytest.mark.parametrize("python", ["/home/private/calc/.venv/bin/python", r"C:\private\.venv\bin\python"])
def test_only_the_end_of_the_interpreters_path_is_published(python):
    tests = TestOutcome(
        status="unconfirmed", reason=f"`{python}` has no pytest", source="pytest", python=python
    )
    body = render(make_review(tests=tests))
    assert "private" not in body
    assert body.count("`…/.venv/bin/python`") == 2


def test_a_huge_review_is_cut_to_fit_and_says_by_how_much():
    files = tuple(make_file(f"漢字/{'語' * 40}{index}.py") for index in range(3000))
    checklist = items(1000)
    review = make_review(files=files, checklist=checklist, notes=("A short note.",))
    body = render(review, URL, ticks=frozenset([tick_key(checklist[-1])]))
    assert MAX_BYTES - 3000 < len(body.encode()) <= MAX_BYTES
    assert len(body.replace("\n", "\r\n").encode()) <= 65_536
    assert f"limit: {3000 - body.count('- `漢字'):,} more files." in body
    assert f"limit: {1000 - body.count('<!-- item='):,} more items." in body
    assert "- A short note." in body
    assert ticked_names(body) == ["f999"]


@pytest.mark.parametrize(
    "text", ["𝒳" * 9000, "𝒳 " * 9000, "` " * 9000, "[x] " * 9000, f"`{'[x]' * 90}` " * 50]
)
def test_it_fits_when_every_text_is_huge(text):
    checklist = tuple(
        make_item(str(index), title=text, evidence=text, question=text, path=text[:290]) for index in range(9)
    )
    review = make_review(
        checklist=checklist,
        tests=TestOutcome(status="unconfirmed", reason=text, notes=(text,) * 9),
        authorship=Authorship(ai=True, evidence=(text,)),
        notes=(text,) * 30,
    )
    body = render(review, URL)
    assert len(body.encode()) <= MAX_BYTES
    assert body.partition("<details>")[0].count("- [ ] **") == 5


@pytest.mark.parametrize(("box", "newline"), [("[x]", "\n"), ("[X]", "\r\n")])
def test_ticks_follow_their_items_into_and_out_of_the_fold(box, newline):
    checklist = items(7)
    lines = render(make_review(checklist=checklist)).split("\n")
    edited = newline.join(line.replace("[ ]", box) if re.search("`f[06]`", line) else line for line in lines)
    state = read_state(edited)
    above, fold = render(make_review(checklist=checklist[::-1]), ticks=state.ticks).split("<details>")
    assert (state.head_commit, ticked_names(above), ticked_names(fold)) == (HEAD, ["f6"], ["f0"])


def test_a_tick_lapses_only_with_the_code_under_it():
    ticks = read_state(render(make_review(checklist=items(2))).replace("[ ]", "[x]")).ticks
    pushed = (make_item("f0", fingerprint="second"), make_item("f1", line=400, title="Reworded"))
    assert ticked_names(render(make_review(checklist=pushed), ticks=ticks)) == ["f1"]


def test_text_from_the_change_forges_no_state():
    victim = make_item("victim")
    forgery = f"\n{header('f' * 40)}\n- [x] done <!-- item={tick_key(victim)} -->\n"
    forger = make_item(title=forgery, evidence=f"`{forgery}`", question=forgery, path=forgery)
    body = render(make_review(checklist=(forger, victim), notes=(forgery,), files=(make_file(forgery),)))
    assert read_state(body) == CommentState(head_commit=HEAD)
    assert read_state(body.replace("- [ ]", "- [x]", 1)).ticks == {tick_key(forger)}


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("", False),
        (f"> {header(HEAD)}", False),
        (f"See\n{header(HEAD)}", False),
        (header("--upload-pack=x"), True),
        (header(HEAD).replace("v1", "v2"), True),
    ],
)
def test_a_header_that_is_quoted_damaged_or_newer_gives_no_state(body, marked):
    assert (has_marker(body), read_state(body)) == (marked, CommentState())
