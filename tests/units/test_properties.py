"""Laws that hold for any two programs."""

import ast
from textwrap import indent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewer.languages.python import reader
from reviewer.languages.python.cut import read_in_pieces
from reviewer.languages.python.parse import parse_native
from reviewer.model.unmeasurable import Unmeasurable
from tests.support.quick import examples
from tests.units.comparing import measure_sources

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=examples(100),
    suppress_health_check=list(HealthCheck),
)

STATEMENTS = st.sampled_from(
    [
        *("pass", "a = 0xff", "b += a[1:]", "b += a[:1]", "f(g(a), b)", "f(g(a, b))", "a; b", "'text'"),
        *("from . import a", "(a, b) = f'{a!r}', 1 < b < 3", "a = b or \\\n  c  # why"),
    ]
)
HEADERS = st.sampled_from(
    [
        *("def f(a):", "def g(*, a=1):", "@d\n@e(\n1)\nasync def f():", "class A:", "@d\nclass B(A):"),
        *("class A(\nB,\n):", "if a:", "if b:\n    pass\nelse:", "for a in b:"),
    ]
)
# Text at the margin that looks like a place to cut.
DECOYS = st.sampled_from(
    ["a = '''\ndef f():\n    pass\n'''", "a = (b\n@c)", "# def f():", "\f", "'''\nclass A:\n'''", ""]
)


def blocks(depth):
    if depth == 0:
        return STATEMENTS
    body = st.lists(blocks(depth - 1), min_size=1, max_size=4).map("\n".join)
    compound = st.builds(lambda header, body: f"{header}\n{indent(body, '    ')}", HEADERS, body)
    return st.one_of(compound, STATEMENTS)


PIECES = st.lists(blocks(3), max_size=5)
PROGRAMS = st.lists(st.one_of(blocks(3), blocks(2), DECOYS), max_size=6).map("\n".join)


@seeded
@given(PROGRAMS, st.sampled_from(["\n", "\r\n", "\r"]))
def test_reformatting_gives_no_churn(program, newline):
    file = measure_sources(program, f"# Tidied\n{ast.unparse(ast.parse(program))}\n".replace("\n", newline))
    assert (file.churn, file.cosmetic, file.definitions) == (0, True, ())


@seeded
@given(PROGRAMS, PROGRAMS)
def test_net_is_the_difference_in_length_and_sides_swap(old, new):
    forth, back = measure_sources(old, new), measure_sources(new, old)
    assert forth.net_units == measure_sources(None, new).churn - measure_sources(None, old).churn
    assert (forth.units_added, forth.units_deleted) == (back.units_deleted, back.units_added)
    assert 0 <= forth.review_churn <= forth.churn >= forth.structural_churn >= abs(forth.net_units)


@seeded
@given(st.data(), PIECES)
def test_a_reordered_file_is_cosmetic_or_lists_what_changed(data, pieces):
    file = measure_sources("\n".join(pieces), "\n".join(data.draw(st.permutations(pieces))))
    assert file.cosmetic != bool(file.definitions)


@seeded
@given(PROGRAMS, PROGRAMS)
def test_the_cut_measures_as_the_whole_file(old, new):
    assert measure_sources(old, new) == measure_sources(old, new, whole_files=True)


LINES = st.sampled_from(
    [
        *(
            "def f():",
            "def f(): pass",
            "class A:",
            "class A: pass",
            "@d",
            "pass",
            "a = (",
            ")",
            "if a:",
            "else:",
        ),
        *('"""', 'a = """', "'''", '# """', "a = \\", "", "\f", "'text'", "async def g(): pass", "é = 1"),
    ]
)
INDENTS = st.sampled_from(["", "", "    ", "    ", "        ", "  ", "\t"])


@settings(seeded, max_examples=examples(500))
@given(st.data(), PROGRAMS)
def test_the_cut_reads_a_damaged_program_as_the_whole_file(data, program):
    lines = f"class A:\n{METHODS}{program}".split("\n")
    for line in data.draw(st.lists(st.builds(str.__add__, INDENTS, LINES), max_size=3)):
        lines.insert(data.draw(st.integers(0, len(lines))), line)

    def read_with(read):
        try:
            return placed(read("\n".join(lines).encode(), "a.py"))
        except Unmeasurable as error:
            return error.reason

    assert read_with(reader.read) == read_with(reader.read_whole)


def placed(outline):
    return [
        part._replace(line=part.line + offset, end_line=part.end_line + offset) for part, offset in outline
    ]


METHODS = "    def f(self): pass\n    @d\n    def g(self): pass\n    def h(self): pass\n"


def test_an_ordinary_class_is_really_cut_at_its_methods():
    source = (
        f"'doc'\nimport a\n@d\nclass Plain(B):\n    'doc'\n    x = 1\n{METHODS}    y = 2\nz = 3\n'text'\n"
    )
    parsed = []
    outline = read_in_pieces(source, lambda text: parsed.append(text) or parse_native(text))
    assert placed(outline) == placed(reader.read_whole(source.encode(), "a.py"))
    assert "class Plain:\n    @d\n    def g(self): pass\n" in parsed


@pytest.mark.parametrize(
    "source",
    [
        f"class A:\n{METHODS}'text'\nif a:\n{METHODS}",
        f"class A:\n    '''Extend this\n    class as needed.'''\n{METHODS}",
        f"class A:\n  if a:\n{METHODS}",
        f"class A:\n    '''\n{METHODS}    '''\n{METHODS}",
        f"class A:\n{METHODS}\fclass B:\n{METHODS}",
        f"class A:\n{METHODS}été = 1\n",
        f"class A: pass\n[a]\nwhile a:\n{METHODS}",
        f"class A:\n{METHODS}    class B:\n{indent(METHODS, '    ')}# margin\n{METHODS}",
    ],
)
def test_a_misleading_layout_reads_as_the_whole_file(source):
    assert placed(reader.read(source.encode(), "a.py")) == placed(reader.read_whole(source.encode(), "a.py"))
