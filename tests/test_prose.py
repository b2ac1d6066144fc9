"""Other people's text is shown as written, apart from what hides or reorders text."""

import sys
import unicodedata

import pytest

from reviewer.prose import code, spans, visible

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
AS_WRITTEN = {
    "a joined emoji": "Add \U0001f469\u200d\U0001f4bb",
    "a family": "\U0001f468\u200d\U0001f469\u200d\U0001f467",
    "a selector before the joiner": "\u2764\ufe0f\u200d\U0001f525",
    "a keycap": "1\ufe0f\u20e3",
    "a flag": SCOTLAND,
    "an emoji that Python may not know": "\U0001fae9",
    "no-break spaces": "10\xa0kB\u202f!",
    "only spaces": " \xa0 ",
    "an ideographic space": "\u65e5\u3000\u672c",
    "Persian": "\u0645\u06cc\u200c\u0631\u0648\u0645",
}


@pytest.mark.parametrize("text", AS_WRITTEN.values(), ids=AS_WRITTEN)
def test_what_hides_nothing_stays(text):
    assert visible(text) == text
    assert list(spans(code(text))) == [(text, True)]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("ad\u200dmin", r"ad\u200dmin"),
        ("admin\ufe0f", r"admin\ufe0f"),
        ("é\u200d\u200dé", r"é\u200d\u200dé"),
        ("é\u200bé", r"é\u200bé"),
        ("a\u3164", r"a\u3164"),
        ("\u2764\ufe0f\ufe01\U000e0100", "\u2764\ufe0f" + r"\ufe01\U000e0100"),
        (SCOTLAND + "\U000e0041", SCOTLAND + r"\U000e0041"),
        ("txt\u202e.exe", r"txt\u202e.exe"),
        ("a\n\x1b[2J\x9b\u2028\udcff", r"a\n\x1b[2J\x9b\u2028\udcff"),
    ],
    ids=ascii,
)
def test_what_hides_or_reorders_is_spelled_out(text, shown):
    assert visible(text) == shown
    assert visible(shown) == shown


def test_no_control_and_no_change_of_direction_gets_through():
    directions = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI", "B", "S"}
    for char in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.category(char) in ("Cc", "Zl", "Zp") or unicodedata.bidirectional(char) in directions:
            assert char not in visible(f"é{char}é")


def test_a_tick_keeps_its_key_when_a_title_has_a_joiner(repo):
    before = "test('\U0001f469\u200d\U0001f4bb', () => { expect(f()).toBe(1) })\n"
    repo.change({"a.test.js": before}, {"a.test.js": before.replace("test(", "test.skip(")})
    (written,) = repo.review(tests=False, history=False).findings
    assert "\u200d" in written.message
    # The fingerprint that release 1b01cb3 gives it.
    assert written.fingerprint == "ff45b452db1e"
