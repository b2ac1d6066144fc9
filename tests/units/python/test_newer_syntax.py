"""Syntax from Python 3.12 to 3.15. Every expected value is what Python 3.15's own `ast` gives."""

import pytest

from reviewer.languages.python.newer_syntax.client import parse_in_worker
from reviewer.languages.python.parse import parse
from reviewer.languages.python.walker import walk
from reviewer.model.unmeasurable import DOES_NOT_PARSE, Unmeasurable

# `parse` is `ast` itself on a Python that knows the syntax.
pytestmark = pytest.mark.parametrize("parser", [parse, parse_in_worker])

UNITS = {
    # 3.12
    "type A = int": "TypeAlias; Name A; Name int",
    "type A[T] = list[T]": "TypeAlias; Name A; TypeVar T; Subscript; Name list; Name T",
    "def f[T: int, *Ts, **P](): ...": (
        "FunctionDef f; Constant Ellipsis; EndBlock; TypeVar T; Name int; TypeVarTuple Ts; ParamSpec P"
    ),
    "async def f[\nT,\n](): 'doc'": "AsyncFunctionDef f; TypeVar T",
    "@d\nclass C[T: (a, b)](B): pass": (
        "ClassDef C; Name B; Pass; EndBlock; Name d; TypeVar T; Tuple; Name a; Name b"
    ),
    'f"{d["k"]}"': "JoinedStr; Subscript; Name d; Constant 'k'",
    'f"{"\\n".join(x)}"': "JoinedStr; Call; Attribute join; Constant '\\n'; Name x",
    'f"a{x  # why\n}b"': "JoinedStr; Constant 'a'; Name x; Constant 'b'",
    'f"{f"{x=}"}"': "JoinedStr; JoinedStr; Constant 'x='; Name x",
    'f"{x:{y:{z}}}"': "JoinedStr; Name x; JoinedStr; Name y; JoinedStr; Name z",
    # 3.13
    "type A[T = int] = T": "TypeAlias; Name A; TypeVar T; Name int; Name T",
    "class C[*Ts = *a, **P = b]: 'doc'": "ClassDef C; TypeVarTuple Ts; Starred; Name a; ParamSpec P; Name b",
    # 3.14
    't"a{x!r:>{w}}"': "TemplateStr; Constant 'a'; Interpolation; Name x; JoinedStr; Constant '>'; Name w",
    't"a" t"b{x=}"': "TemplateStr; Constant 'abx='; Interpolation; Name x",
    't""': "TemplateStr",
    "try: a\nexcept A, B: b": "Try; Name a; EndBlock; ExceptHandler; Tuple; Name A; Name B; Name b; EndBlock",
    "try: a\nexcept* A,: b": "TryStar; Name a; EndBlock; ExceptHandler; Tuple; Name A; Name b; EndBlock",
    # 3.15
    "lazy import a.b as c": "Import; alias c a.b",
    "lazy from .a import b": "ImportFrom a; alias b",
    "[*a for a in b]": "ListComp; Starred; Name a; comprehension; Name a; Name b",
    "{*a for a in b}": "SetComp; Starred; Name a; comprehension; Name a; Name b",
    "f(*a for a in b)": "Call; Name f; GeneratorExp; Starred; Name a; comprehension; Name a; Name b",
    "{**a for a in b}": "DictComp; Name a; comprehension; Name a; Name b",
    "match a:\n case +1 | {+2: _}: b": (
        "Match; Name a; match_case; MatchOr; MatchValue; UnaryOp:UAdd; Constant 0x1; "
        "MatchMapping; UnaryOp:UAdd; Constant 0x2; MatchAs; Name b; EndBlock"
    ),
    # f-strings whose pieces 3.11 and its successors lay out differently
    'f"{x:{w}}"': "JoinedStr; Name x; JoinedStr; Name w",
    'f"{x:}"': "JoinedStr; Name x; JoinedStr",
    '"" f"{x}" ""': "JoinedStr; Name x",
    'f"a {x = }" "b" f"c"': "JoinedStr; Constant 'a x = '; Name x; Constant 'bc'",
    'f"{x:a{y=}}"': "JoinedStr; Name x; JoinedStr; Constant 'ay='; Name y",
    'f"{x:\\N{BULLET}>5}"': "JoinedStr; Name x; JoinedStr; Constant '\\u2022>5'",
    # A character that only newer Unicode tables call printable
    '"\U0001fae8"': "Constant '\\U0001fae8'",
}


def units(tree):
    return [unit for part in walk(tree, starts_file=False) for unit in part.units]


def trees(tree):
    return [part.tree for part in walk(tree)]


@pytest.mark.parametrize("source", UNITS)
def test_units_are_those_of_the_newest_python(parser, source):
    assert units(parser(source)) == UNITS[source].split("; ")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("f\"{d['k']}\"", 'f"{d["k"]}"'),
        ('f"{x:{w}} {y=}"', 'f"{x:{w}}" "" f" y={y!r}"'),
        ("try: a\nexcept (A, B): b", "try: a\nexcept A, B: b"),
        ('t"{a+b}"', "t'{ a + b }'"),
        ("def f[T](): pass", "def f[\n    T,\n]():\n    pass"),
    ],
)
def test_another_spelling_is_the_same_tree(parser, old, new):
    assert trees(parse(old)) == trees(parser(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import a", "lazy import a"),
        ("from a import b", "lazy from a import b"),
        ("def f[T: int](): pass", "def f[T = int](): pass"),
        ('t"{a}"', 't"{a!r}"'),
    ],
)
def test_another_meaning_is_another_tree_though_the_units_are_equal(parser, old, new):
    assert units(parse(old)) == units(parser(new))
    assert trees(parse(old)) != trees(parser(new))


@pytest.mark.parametrize(
    "invalid",
    [
        *("type A[] = int", "type A = 1, 2", "type A = B = int", "def f[*Ts: int](): pass"),
        *("def f[T](a=1, b): pass", 'f"{x!z}"', 'f"{}"', 'f"{a:{b:{c:{d}}}}"', 'f"{g(a=1, b)}"'),
        *('t"a" "b"', 't"a" f"b"', 'b"a" f"b"', 'b"é"', '"\\N{no such name}"', "lazy x = 1"),
        *("1 = x", "del f()", "f() += 1", "class C(k=1, B): pass", "print 'a'", "x = (1,", "<<<<<<< HEAD"),
    ],
)
def test_invalid_code_after_newer_syntax_is_reported_at_its_own_line(parser, invalid):
    with pytest.raises(Unmeasurable) as refusal:
        parser(f"lazy import a\ntype B[\nT] = int\n{invalid}")

    assert (refusal.value.reason, refusal.value.line) == (DOES_NOT_PARSE, 4)
    assert "byte range" not in refusal.value.detail
