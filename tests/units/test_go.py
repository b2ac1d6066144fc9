"""Go's units, definitions and roles."""

import subprocess

import pytest

from reviewer.languages.go.language import Go
from tests.support.programs import require

UNTIDY = """package shop
import "strings"
import ( "os"; "fmt" )
const ( Small = iota; Large )
type Cart struct { Items []int `json:"items"`; owner string }
func (c *Cart) Total(limit int) (int) {
  sum := 0X1F; rate := 1E3
  for _, item := range (c.Items) { if ((item > limit)) { continue }; sum += item; }
  switch (sum) { case 1,2: fmt.Println(os.Args[1 : ], strings.ToUpper("a"), rate,) }
  return sum
}
"""


def measured(repo, before, after):
    [file] = repo.change({"shop.go": before}, {"shop.go": after}).measure().files
    return file


def in_function(statement):
    return f"package shop\nfunc f() {{\n{statement}\n}}\n"


def test_gofmt_changes_nothing(repo):
    tidy = subprocess.run([require("gofmt")], input=UNTIDY.encode(), capture_output=True, check=True).stdout
    file = measured(repo, UNTIDY, tidy)
    assert file.lines_added > 10
    assert (file.language, file.churn, file.cosmetic) == ("go", 0, True)


@pytest.mark.parametrize(
    "after",
    [
        UNTIDY.replace("func (c", "// Total adds up.\nfunc /* in cents */ (c"),
        UNTIDY.replace("\n", "\r\n"),
        "\ufeff" + UNTIDY,
        UNTIDY.rstrip(),
        UNTIDY.replace('"a"', "`a`").replace("0X1F", "31"),
        UNTIDY.replace('import "strings"\nimport (', 'import ( "strings";'),
    ],
    ids=["comments", "CRLF", "BOM", "no last line break", "literals", "imports regrouped"],
)
def test_spelling_is_cosmetic(repo, after):
    file = measured(repo, UNTIDY, after.encode())
    assert (file.churn, file.cosmetic) == (0, True)


@pytest.mark.parametrize(
    ("before", "after", "added", "deleted"),
    [
        ("", "if len(a) > 0 { g(a.b) }", 12, 0),
        ("x = a + b", "x = a - b", 1, 1),
        ("x = 1", "x := 1", 1, 1),
        ("g(a)", "defer g(a)", 1, 0),
        ("g('a')", 'g("a")', 1, 1),
        ("g(new(1 + 2))", "g(new(1 + h(3)))", 3, 1),
    ],
)
def test_an_edit_has_its_units(repo, before, after, added, deleted):
    file = measured(repo, in_function(before), in_function(after))
    assert (file.units_added, file.units_deleted) == (added, deleted)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (in_function("g(a[1:])"), in_function("g(a[:1])")),
        (in_function("g(h(a), b)"), in_function("g(h(a, b))")),
        (in_function(""), "//go:build linux\n\n" + in_function("")),
        ("package a\n//go:embed a.txt\nvar a string", "package a\n//go:embed b.txt\nvar a string"),
        ('package a\n// int n = 1;\nimport "C"', 'package a\n// int n = 2;\nimport "C"'),
        ("package a\nfunc Example() {\n// Output: 1\n}", "package a\nfunc Example() {\n// Output: 2\n}"),
    ],
)
def test_an_edit_without_units_is_still_an_edit(repo, before, after):
    file = measured(repo, before, after)
    assert (file.churn, file.cosmetic) == (0, False)


def test_definitions_are_functions_methods_types_and_variables_with_functions(repo):
    source = """
        package shop
        type (
            Cart[T any] struct{}
            ID = int
        )
        var limit = 3
        var command = Command{Run: func() {}}
        func (c *Cart[T]) Total() int { if a && b { return 1 }; return 0 }
    """
    file = measured(repo, "package shop", source)
    lines = {definition.name: definition.line for definition in file.definitions}
    assert lines.keys() - {"<module>"} == {"Cart", "ID", "command", "Cart.Total"}
    assert (lines["ID"], lines["Cart.Total"], file.complexity_delta) == (4, 8, 4)


@pytest.mark.parametrize(
    "source",
    [
        UNTIDY,
        "package a\nvar code = `\nfunc f() {}\n`\nfunc g() {}\n",
        "package a\n/*\nfunc f() {}\nvar a = 1 */\nfunc g() {}\n",
        "package a\nfunc g() {\nvar a int\n}\n\n//go:noinline\nfunc h() {}\n",
    ],
)
def test_reading_by_declaration_equals_reading_the_whole(source):
    assert Go().outline(source.encode(), "a.go") == Go().outline(source.encode(), "a.go", whole=True)


def test_only_a_change_to_code_that_does_not_parse_is_unmeasured(repo):
    broken = "package a\nfunc f() { x := := 1 }\n"
    repo.change({"a.go": broken, "b.go": "package a"}, {"a.go": broken + "func g() {}\n", "b.go": broken})
    assert [file.unmeasured is None for file in repo.measure().files] == [True, False]


def test_roles_and_totals(repo):
    library = "package a\n"
    roles = {
        "cart.go": "implementation",
        "cart_test.go": "test",
        "cart/testdata/input.go": "test",
        "cart/testdata/want.txt": "test",
        "vendor/example.com/a/a.go": "vendored",
        "api/cart.pb.go": "generated",
        "api/zz_generated.deepcopy.go": "generated",
        "marked.go": "generated",
        "_examples/hello.go": "docs",
        "docs/tool.go": "docs",
        "doc/man.go": "implementation",
        "internal/benchmark/run.go": "implementation",
        "go.sum": "config",
    }
    before = {
        **dict.fromkeys(roles, library),
        "go.mod": "module example.com/shop\n",
        "cart.go": 'package a\nimport (\n\t"example.com/shop/internal/benchmark"\n)\n',
        "marked.go": "// Code generated with care. DO NOT EDIT.\n\n" + library,
        "docs/tool.go": "package main\n",
    }
    measurement = repo.change(before, {path: before[path] + "var a = 1\n" for path in roles}).measure()
    assert {file.path: file.role for file in measurement.files} == roles
    assert measurement.totals["go"].net_units == 3 * 3


def test_a_large_change_is_an_outlier_among_go_changes(repo):
    source = "package a\n"
    for number in range(25):
        source += f"var a{number} = 1\n"
        repo.commit({"a.go": source})
    repo.branch()
    repo.commit({"a.go": source + "".join(f"var b{number} = 1\n" for number in range(40))})
    outliers = repo.review(tests=False).outliers
    assert ("go", "growth") in [(outlier.language, outlier.kind) for outlier in outliers]
