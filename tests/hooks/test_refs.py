import unicodedata

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from hooks.refs import PushedBranch, from_git
from reviewer import ReviewerError

ZERO = "0" * 40
commits = st.binary(min_size=20, max_size=20).map(bytes.hex) | st.just(ZERO)
typed = st.text(st.characters(exclude_characters="\n"), min_size=1) | st.just(f"HEAD@{{1 day ago}} {ZERO}")
names = st.text(st.characters(min_codepoint=33), min_size=1) | st.just("a\u2028b\xa0c\x85")
kinds = st.sampled_from(["heads", "tags", "notes"])


@seed(1)
@settings(deadline=None, database=None)
@given(
    st.lists(st.tuples(typed, commits, kinds, names, commits), max_size=4), st.sampled_from(["\n", "\r\n"])
)
def test_exactly_the_updated_branches_are_found(refs, newline):
    text = "".join(f"{local} {new} refs/{kind}/{name} {old}{newline}" for local, new, kind, name, old in refs)
    assert from_git(text) == [
        PushedBranch(name, new, None if old == ZERO else old)
        for _, new, kind, name, old in refs
        if kind == "heads" and new != ZERO
    ]


@seed(2)
@settings(deadline=None, database=None)
@given(st.text(max_size=80).filter(str.strip))
def test_other_text_is_refused_in_one_printable_line(text):
    with pytest.raises(ReviewerError, match="not a pushed ref") as refusal:
        from_git(text)
    assert not {"Cc", "Cs", "Zl", "Zp"}.intersection(map(unicodedata.category, str(refusal.value)))
