"""Files as people save them, and files that break parsers."""

import codecs
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from reviewer.languages.python.newer_syntax import client
from reviewer.languages.python.reader import read
from reviewer.model.outline import units_of
from reviewer.model.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable

NEWER = "lazy import a\n"
FUNCTION = "def café(x):\n    {}    return '''é\n''' + \\\n        f'{{x}}'\n"
either_parser = pytest.mark.parametrize("start", ["import a\n", NEWER], ids=["ast", "libcst"])


def units(source):
    return units_of(read(source.encode(), "a.py"))


def refusal_of(source):
    with pytest.raises(Unmeasurable) as refusal:
        read(source if isinstance(source, bytes) else source.encode(), "a.py")
    return refusal.value


def summary(source):
    return [(part.units, part.tree, part.end_line - part.line) for part, _ in read(source, "a.py")]


@either_parser
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: codecs.BOM_UTF8 + text.encode(), id="BOM"),
        pytest.param(lambda text: f"# coding: latin-1\n{text}".encode("latin-1"), id="coding line"),
        pytest.param(lambda text: text.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(lambda text: text.replace("\n", "\r").encode(), id="CR"),
        pytest.param(lambda text: f"\f\n\f{text}\f\n".encode(), id="form feed"),
        pytest.param(lambda text: text.replace("    ", "\t").encode(), id="tabs"),
        pytest.param(lambda text: text.rstrip().encode(), id="no last newline"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(start, save):
    text = FUNCTION.format(start)

    assert summary(save(text)) == summary(text.encode())


@either_parser
def test_only_newlines_end_lines(start):
    outline = read(f"{start}\f\nx = 'a\u2028b\f'  # \x85\ny = 1\n".encode(), "a.py")

    assert [part.line + offset for part, offset in outline] == [1, 3, 4]


@pytest.mark.parametrize("source", [b"x = '\xe9'\n", b"# coding: nonsense\n", "x = 1".encode("utf-16")])
def test_a_wrong_encoding_is_named(source):
    refusal = refusal_of(source)

    assert refusal.reason == DOES_NOT_PARSE
    assert "encoding" in refusal.detail


@either_parser
@pytest.mark.parametrize("line", ["print 'a'", "exec 'a'", "x = 0777", "x = 1L", "`a`", "a <> b", "x = 1\0"])
def test_python_2_and_null_bytes_do_not_parse(start, line):
    refusal = refusal_of(f"{start}{line}\nx = 1\n")

    assert (refusal.reason, refusal.line) == (DOES_NOT_PARSE, 2)


def test_invalid_code_is_described_in_the_words_of_python():
    assert "Did you mean print(...)?" in refusal_of("print 'a'\n").detail


@either_parser
def test_a_sum_too_long_for_a_recursive_visitor_is_counted(start):
    assert len(units(start + "+".join(["a"] * 600))) == 2 + 600 + 599


@either_parser
@pytest.mark.parametrize(
    "source",
    [
        pytest.param("+".join(["a"] * 100_000), id="terms"),
        pytest.param("if a: b\n" + "elif a: b\n" * 10_000, id="elifs"),
        pytest.param("(" * 5_000 + ")" * 5_000, id="brackets"),
    ],
)
def test_extreme_nesting_is_too_deep_and_the_next_file_is_read(start, source, monkeypatch):
    monkeypatch.setattr(client, "SECONDS_PER_FILE", 1)
    assert refusal_of(start + source).reason == TOO_DEEP
    monkeypatch.undo()

    assert len(client.parse_in_worker(NEWER).body) == 1


def test_code_that_libcst_refuses_is_read_when_the_newer_syntax_is_in_another_definition():
    function, rarity = "def f():\n    {}\n", "class C(k=1, *bases): pass"

    assert units(function.format(rarity) + function.format(NEWER)) == [
        *units(function.format(rarity)),
        *("FunctionDef f", "Import", "alias a", "EndBlock"),
    ]


@either_parser
def test_a_hex_literal_too_long_for_repr_is_one_unit(start):
    assert units(f"{start}0X{'F' * 5_000}")[2:] == [f"Constant 0x{'f' * 5_000}"]


@either_parser
def test_the_reviewed_code_raises_no_warning(start):
    with warnings.catch_warnings(action="error"):
        assert units(start + "'\\d', 1if a else b")[3] == "Constant '\\\\d'"


def test_one_child_serves_every_file_and_thread():
    client.parse_in_worker(NEWER)
    child = client._worker.process

    with ThreadPoolExecutor(4) as pool:
        trees = list(pool.map(client.parse_in_worker, [f"type T{n} = int" for n in range(40)]))

    assert [tree.body[0].name.id for tree in trees] == [f"T{n}" for n in range(40)]
    assert client._worker.process is child


def test_a_file_past_the_time_limit_ends_the_child(monkeypatch):
    client.parse_in_worker(NEWER)
    child = client._worker.process
    monkeypatch.setattr(client, "SECONDS_PER_FILE", 0.01)

    with pytest.raises(Unmeasurable, match=r"took over 0\.01 s"):
        client.parse_in_worker(NEWER * 50_000)
    assert child.poll() is not None


def test_a_child_that_died_between_files_is_replaced():
    client.parse_in_worker(NEWER)
    client._worker.process.kill()
    client._worker.process.wait()

    assert len(client.parse_in_worker(NEWER).body) == 1


def test_libcst_stays_out_of_the_main_process_and_the_project_out_of_the_child(tmp_path, pytestconfig):
    (tmp_path / "libcst.py").write_text("raise SystemExit")
    program = (
        f"import sys; sys.path.append({str(pytestconfig.rootpath)!r})\n"
        "from reviewer.languages.python.newer_syntax.client import parse_in_worker\n"
        "print(parse_in_worker('type A = int').body[0].name.id, 'libcst' in sys.modules)"
    )

    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)

    assert (done.stdout, done.stderr) == ("A False\n", "")
