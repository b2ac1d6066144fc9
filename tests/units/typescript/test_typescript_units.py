import pytest

from reviewer.languages.typescript.reader import read, read_whole
from reviewer.model.outline import branches_of, units_of
from reviewer.units.comparison import Comparison


def compare(before, after, path="a.tsx"):
    return Comparison(path, read(before.encode(), path), read(after.encode(), path))


def test_each_statement_operator_name_literal_and_block_end_is_a_unit():
    assert units_of(read(b"if (x.count(y) > 0) { foo(a, 'b') }", "a.ts")) == [
        *("if_statement.if", "binary_expression:>", "call_expression", "Name x", "Name count", "Name y"),
        *("Constant 0.0", "call_expression", "Name foo", "Name a", "Constant 'b'", "EndBlock"),
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a()\nb()", "a() // Why.\rb()\r"),
        ("f(a) // Why.", "/** Why. */\nf(/* here */ a);"),
        ("x = (a * b) + (c)", "x = a * b + c"),
        ("x = 'it\\'s'", 'x = "it\'s"'),
        ("f(a, b,); x = [1, 2,]; y = {a,}", "f(a, b); x = [1, 2]; y = {a}"),
        (";[1].map(x => x)", "[1].map((x) => x);"),
        ("if (a) b(); else c()", "if (a) { b() } else { c() }"),
        ("x = {'a': 0XFF, b: 1.50}", "x = {a: 255, 'b': 1.5}"),
        ("x = new Date", "x = new Date()"),
        ("type A = | 'a' | (B)", "type A = 'a' | B"),
        ("interface A { a: 1, b(): void }", "interface A {\n a: 1\n b(): void;\n}"),
        (
            "x = <p a='1'>one <b>two</b> three four</p>",
            'x = (<p a="1">\none{" "}\n<b>two</b> three\nfour\n</p>)',
        ),
        ("x = `a\nb`", "\ufeffx = `a\r\nb`\r\n"),
        ("interface F {\n  (): A;\n  <T>(x: T): T;\n}", "interface F {\n  (): A\n  <T>(x: T): T\n}"),
    ],
)
def test_spelling_is_free(before, after):
    comparison = compare(before, after)
    assert (comparison.edits.churn, comparison.same_tree) == (0, True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = a + b", "x = a - b"),
        ("x = a < b", "x = a > b"),
        ("x = a == b", "x = a === b"),
        ("x = a && b", "x = a ?? b"),
        ("x += 1", "x -= 1"),
        ("x = i++", "x = ++i"),
        ("let x", "const x"),
        ("for (a of b) c", "for (a in b) c"),
        ("f = () => 1", "f = async () => 1"),
        ("x = 1", "x = '1'"),
        ("x = <p>a</p>", "x = <p>b</p>"),
    ],
)
def test_a_changed_operator_keyword_or_literal_has_churn_2(before, after):
    assert compare(before, after).edits.churn == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("f(g(a), b)", "f(g(a, b))"),
        ("[a, b] = x", "[a, , b] = x"),
        ("for (a;;) b", "for (;a;) b"),
        ("x = (a?.b).c", "x = a?.b.c"),
        ("x = a?.b", "x = a.b"),
        ("function f() { return a }", "function f() { return\na }"),
        ("class A { static a }", "class A { a }"),
        ("function f(a?: A) {}", "function f(a: A) {}"),
        ("function f(readonly a) {}", "function f(a) {}"),
        ("import { type A } from 'a'", "import { A } from 'a'"),
    ],
)
def test_another_meaning_is_never_cosmetic(before, after):
    assert not compare(before, after).same_tree


def test_branches():
    code = b"function f(a) { if (a && b) { for (x of y) {} } try {} catch {} return a ? () => 1 : 2 }"
    assert branches_of(read(code, "a.js")) == 7


def test_javascript_counts_as_the_same_typescript():
    code = b"export class A extends B { x = 1; f(a, {b}) { return a + b } }"
    assert units_of(read(code, "a.js")) == units_of(read(code, "a.ts"))


def test_deep_nesting_is_read():
    assert len(units_of(read(b"x = " + b"[" * 20_000 + b"]" * 20_000, "a.ts"))) == 20_002


def test_the_cache_gives_the_plain_path_s_outline():
    pieces = [
        "class A {\n@log\nf() {}\nx = 1\n}",
        "class B { f() {} }",
        "f()",
        "const f = () =>\n1",
        "// c\n",
    ]
    for start in range(len(pieces)):
        source = "\n".join(pieces[start:] + pieces[:start]).encode()
        assert read(source, "a.ts") == read_whole(source, "a.ts")
