"""What counts as a unit, and what is cosmetic."""

import pytest

from tests.units.comparing import measure_sources


@pytest.mark.parametrize(
    ("source", "units"),
    [
        ("if x.count(y) > 0: foo(a, b)", 12),
        ("x", 1),
        ("a < b <= c", 5),
        ("a and b and c", 5),
        ("-a + b", 4),
        ("a += 1", 3),
        ("global a, b", 2),
        ("from m import a as b, c", 3),
        ("with a as b: pass", 5),
        ("f'{a}'", 2),
        ("f'is {a!r:>9}'", 5),
        ("lambda a, b=1: a", 5),
        ("if a: pass\nelif b: pass", 9),
        ("try: pass\nfinally: pass", 5),
        ("def f(): 'doc'", 1),
        ("def f(): pass", 3),
        ("class A: 'doc'", 1),
        ("@d\nclass A(B, k=1): pass", 7),
        ("'doc'\n'not a docstring'", 1),
        ("{**a, 1: None}", 4),
    ],
)
def test_units_of_a_new_file(source, units):
    file = measure_sources(None, source)
    assert (file.units_added, file.units_deleted, file.net_units, file.churn) == (units, 0, units, units)


LOOP = "def f(items):\n result = 0\n for item in items: result = result + item\n return result"


@pytest.mark.parametrize(
    ("old", "new", "added", "deleted"),
    [
        (LOOP, "def f(items):\n return sum(items)", 3, 13),
        ("def f(w, h):\n pass", "def f(w, h):\n if w < 0 or h < 0: raise ValueError(w, h)\n pass", 14, 0),
        ("a = 1; f(a)", "b = 1; f(b)", 2, 2),
        ("255", "255.0", 1, 1),
        ("1", "True", 1, 1),
        ("x = 'a'", "x = b'a'", 1, 1),
        ("a < b", "a <= b", 1, 1),
        ("a.b", "a.c", 1, 1),
        ("f(a=1)", "f(b=1)", 1, 1),
        ("import a as b", "import a as c", 1, 1),
        ("global a", "nonlocal a", 1, 1),
        ("match a:\n case A(x=1): pass", "match a:\n case A(y=1): pass", 1, 1),
        ("match a:\n case {**x}: pass", "match a:\n case {**y}: pass", 1, 1),
        ("if a:\n b\nc", "if a:\n b\n c", 1, 1),
    ],
)
def test_units_of_an_edit(old, new, added, deleted):
    file = measure_sources(old, new)
    assert (file.units_added, file.units_deleted, file.cosmetic) == (added, deleted, False)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a = 1", "# why\na = 1  # one"),
        ("class A:\n def f(): pass", "'m'\nclass A:\n 'c'\n def f():\n  'f'\n  pass"),
        ("f(a, b)", "f(\n    (a),\n    b,\n)"),
        ("x = 'a' 'b'", 'x = u"ab"'),
        ("a; b", "a\nb"),
        ("if a:\n\tb", "if a:\n    b"),
        ("255", "0xff"),
        ("x = 'é'\ny = '''a\nb'''\n", b"\xef\xbb\xbfx = '\xc3\xa9'\r\ny = '''a\r\nb'''\r\n"),
        ("x = 'é'\n", b"# coding: latin-1\nx = '\xe9'\n"),
    ],
)
def test_formatting_is_cosmetic(old, new):
    file = measure_sources(old, new)
    assert (file.churn, file.cosmetic, file.definitions) == (0, True, ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x[1:]", "x[:1]"),
        ("f(g(a), b)", "f(g(a, b))"),
        ("f'{x!r}'", "f'{x}'"),
        ("from . import a", "from .. import a"),
        ("def f(*, a): pass", "def f(a): pass"),
        ("def f(*a): pass", "def f(**a): pass"),
        ("def f(a, /): pass", "def f(a): pass"),
        ("def f(*, a=1, b): pass", "def f(*, a, b=1): pass"),
        ("a = b\nc", "a = b = c"),
        ("with a as b: pass", "with a, b: pass"),
        ("match a:\n case None: pass", "match a:\n case False: pass"),
        ("class A(b): 'doc'", "@b\nclass A: 'doc'"),
        ("[a async for a in b]", "[a for a in b]"),
    ],
)
def test_zero_churn_with_another_tree_is_a_modification(old, new):
    file = measure_sources(old, new)
    assert (file.churn, file.cosmetic) == (0, False)
    assert [definition.status for definition in file.definitions] == ["modified"]


def test_structural_churn_ignores_names_and_values_but_not_operators():
    assert measure_sources("a = f(1)", "b = g('x y')").structural_churn == 0
    assert measure_sources("a + b", "c - d").structural_churn == 2


@pytest.mark.parametrize(
    ("source", "branches"),
    [
        ("async def f(): lambda: a if b else c", 3),
        ("if a or b or c: pass\nelif d: pass\nelse: pass", 4),
        ("for a in b:\n while c: pass", 2),
        ("try: pass\nexcept A: pass\nexcept B: pass\nfinally: pass", 2),
        ("[a for a in b if c if d for e in f]", 4),
        ("match a:\n case 1: pass\n case _ if b: pass\n case other: pass", 2),
        ("class A:\n with a: assert b", 0),
    ],
)
def test_complexity(source, branches):
    assert measure_sources("", source).complexity_delta == branches
    assert measure_sources(source, "").complexity_delta == -branches
