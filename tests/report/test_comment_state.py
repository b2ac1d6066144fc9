"""Anyone with write access can edit the comment."""

from base64 import b64encode

from hypothesis import example, given, settings
from hypothesis import strategies as st

from reviewer.report.comment_state import header, read_state

HEAD, KEY = "a" * 40, "b" * 24
BODY = f"{header(HEAD)}\n- [x] Item <!-- item={KEY} -->\n"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
JSON_PIECES = st.sampled_from(
    [b"[", b"]", b"{", b"}", b'"', b":", b",", b"1", b'"name"', b"\xff", b"[" * 9999]
)


@seeded
@given(st.integers(0, len(BODY)), st.integers(0, 30), st.text())
def test_an_edit_never_invents_a_tick_or_raises(start, length, typed):
    state = read_state(BODY[:start] + typed + BODY[start + length :])
    assert all(
        f"<!-- item={tick} -->" in BODY[:start] + typed + BODY[start + length :] for tick in state.ticks
    )
    assert state.head_commit or not state.ticks


@seeded
@example(b"[" * 99_999, b'[{"other":')
@given(st.lists(JSON_PIECES).map(b"".join), st.sampled_from([b"", b'[{"other":']))
def test_damaged_jobs_cost_no_tick(stored, opening):
    body = BODY.replace(" -->", f" jobs={b64encode(opening + stored or b' ').decode()} -->", 1)
    assert (read_state(body).ticks, read_state(body).jobs) == ({KEY}, ())
