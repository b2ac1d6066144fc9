import codecs

import pytest

from reviewer.bench.attempts import MAX_RESULTS_BYTES, append_attempt, parse_attempts, read_attempts
from reviewer.errors import ReviewerError
from tests.support.bench_results import attempt, lines

FIRST = attempt("é", seconds=1.5e-7, settings={"seed": 0, "on": True}, reason='"a"\n\x1b\u2028')
SECOND, THIRD = attempt(2, None, status="timeout"), attempt(3, -4, churn=4, files=())
CLEAN = lines([FIRST, SECOND])


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my résults.jsonl"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        codecs.BOM_UTF8 + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        b"\n" + CLEAN.replace(b"\n", b" \n\t\n") + b"  ",
        CLEAN.rstrip(),
        CLEAN + lines([THIRD])[:50],
        codecs.BOM_UTF8 + CLEAN.replace(b"\n", b"\r\n") + b'{"form',
        CLEAN.replace(b'"entry"', b'"a_later_key":1,"entry"'),
        CLEAN.replace(b'"churn":10', b'"churn":10.0').replace(b'"attempt":1', b'"attempt":"1"'),
    ],
    ids=[
        "clean",
        "BOM",
        "CRLF",
        "CR",
        "blanks",
        "no last newline",
        "cut off",
        "all",
        "unknown key",
        "numbers",
    ],
)
def test_a_file_as_people_save_it_is_read_and_added_to(file, content):
    file.write_bytes(content)
    assert read_attempts(file) == [FIRST, SECOND]
    append_attempt(file, THIRD)
    assert read_attempts(file) == [FIRST, SECOND, THIRD]


def test_a_last_line_may_be_cut_off_at_any_byte():
    last = lines([FIRST]).rstrip()
    for length in range(len(last)):
        assert parse_attempts(CLEAN + last[:length], "results") == [FIRST, SECOND]


@pytest.mark.parametrize("content", [b"", codecs.BOM_UTF8, CLEAN[:30], codecs.BOM_UTF8 + CLEAN[:30]])
def test_a_file_without_a_whole_line_is_empty(file, content):
    file.write_bytes(content)
    assert read_attempts(file) == []
    append_attempt(file, THIRD)
    assert read_attempts(file) == [THIRD]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN[:50] + b"\n" + CLEAN, "Line 1 of"),
        (CLEAN + CLEAN.replace(b"\n", b""), "Line 3 of"),
        (CLEAN.replace(b'"timeout"', b'"solved"'), "Line 2 of .*status"),
        (CLEAN.replace(b'"churn":10', b'"churn":-1'), "Line 1 of .*churn"),
        (CLEAN.replace("é".encode(), b"\xe9"), "Line 1 of"),
        (b'{"agent": "other", "task_id": 1}\n', "bench import"),
        (b'{"format_version":1,"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "Line 1 of"),
        (b'{"format_version": 2}\n', "newer reviewer"),
        (CLEAN.decode().encode("utf-16"), "Save it as UTF-8"),
        (CLEAN.replace(b'"churn":10', b'"churn":10.5'), "Line 1 of .*churn"),
        (b"[" + lines([FIRST]).rstrip() + b"]", "one result on each line"),
        (lines([FIRST]).replace(b"{", b"{\n  "), "one result on each line"),
    ],
    ids=[
        *("cut inside", "joined", "status", "count", "Latin-1", "foreign", "deep", "newer", "UTF-16"),
        *("fraction", "list", "indented"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(content, message):
    with pytest.raises(ReviewerError, match=message):
        parse_attempts(content, "results")


def test_a_file_over_the_limit_is_refused(file):
    with file.open("wb") as sparse:
        sparse.truncate(MAX_RESULTS_BYTES + 1)
    with pytest.raises(ReviewerError, match="over 128 MiB"):
        read_attempts(file)
