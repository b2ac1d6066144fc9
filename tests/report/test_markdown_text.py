"""Other people's text stays text, as GitHub's own parser reads it."""

import re
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.model.results import Authorship, ReadingStop, TestOutcome
from reviewer.prose import code, visible
from reviewer.report.comment_state import CommentState, read_state
from reviewer.report.markdown import render
from reviewer.report.markdown_text import inline
from tests.support.quick import examples
from tests.support.reviews import HEAD, make_file, make_item, make_review

URL = "https://github.example/owner/calc"
AWKWARD = [
    *"`*_~[]()<>!#@&|\\$:-+=.\"' \t\r\n\0\u202e\udce9",
    *["``", "`" * 90, "**", "---", "1. ", "2) ", "- ", "> ", "    ", "[x]", "[X]", "[^1]", "<!--", "-->"],
    *["__init__.py", "@team", "#123", "GH-12", "a@b.example", "www.a.example", "http://a.example", ":tada:"],
    *["[a](b)", "![a](b)", "<img src=x>", "</details>", "&#64;team", "deadbeef1", "$x$", "word"],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=8).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=examples(300))
# What GitHub makes into a mention, a link, an emoji or mathematics after the Markdown is parsed.
FOUND_LATER = re.compile(r"@|#\d|GH-\d|://|www\.|:\w+:|\b[0-9a-f]{7,}\b|\$")


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.structure, self.links, self.code, self.prose = [], [], [], ""
        self._in_code = False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attrs):
        self._in_code = tag == "code"
        if tag == "a":
            self.links.append(dict(attrs)["href"])
        elif tag != "code":
            self.structure.append((tag, attrs))

    def handle_endtag(self, tag):
        self._in_code = False

    def handle_comment(self, data):
        self.structure.append(("comment", data))

    def handle_data(self, data):
        if self._in_code:
            self.code.append(data)
            self.prose += " "
        else:
            self.prose += data


def review_full_of(text):
    checklist = tuple(
        make_item(
            id=str(index), title=f"A {text}", evidence=text + code(text), question=text, path=f"a{text}"
        )
        for index in range(6)
    )
    return make_review(
        checklist=checklist,
        files=(make_file(text, old_path=text, unmeasured=text),),
        reading_order=(ReadingStop(path=text, definition=text, line=1, reason=text),),
        tests=TestOutcome(status="unconfirmed", reason=text, source=text, notes=(text,)),
        authorship=Authorship(ai=True, evidence=(text,)),
        notes=(text + ".",),
    )


@settings(seeded, max_examples=examples(150))
@given(texts)
def test_no_text_changes_the_shape_of_a_comment(text):
    body = render(review_full_of(text), URL)
    page = Page(body)
    assert page.structure == Page(render(review_full_of("plain"), URL)).structure
    assert all(link.startswith(f"{URL}/blob/{HEAD}/") for link in page.links)
    assert not FOUND_LATER.search(page.prose)
    assert read_state(body) == CommentState(head_commit=HEAD)


@seeded
@given(texts)
def test_any_sentence_is_one_plain_paragraph(text):
    page = Page(inline(text))
    assert (page.structure, page.links) in [([("p", [])], []), ([], [])]
    assert not FOUND_LATER.search(page.prose)


@seeded
@given(texts.filter(lambda text: text.strip() and "`" * 20 not in text))
def test_a_name_in_a_span_shows_as_it_is(name):
    assert Page(inline(f"See {code(name)}.")).code == [visible(name)]


@pytest.mark.parametrize(
    ("sentence", "written"),
    [
        ("It's +3 −13 units (98% of 1,000): too many?", "It's +3 −13 units (98% of 1,000): too many?"),
        ("Ask @team (see #12).", "Ask `@team` (see `#12`)."),
        ("`a`@b", "`a@b`"),
        ("1. First\n# Second", "1\\. First `#` Second"),
    ],
)
def test_only_words_that_could_mean_something_become_code(sentence, written):
    assert inline(sentence) == written


def test_a_subscript_in_a_name_does_not_tick_the_box():
    page = Page(render(make_review(checklist=(make_item("grid[x]"),))))
    assert ["checked" in dict(attrs) for tag, attrs in page.structure if tag == "input"] == [False]
