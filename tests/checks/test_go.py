"""What only Go has: subtests, build tags, errors as values, and `go.mod`."""

import pytest

SUITE = """package cart

func TestTotal(t *testing.T) {
    cart, err := Open("a")
    require.NoError(t, err)
    t.Run("empty cart", func(t *testing.T) {
        if got := cart.Total(); got != 0 {
            t.Errorf("got %d", got)
        }
    })
    t.Run("refused", func(t *testing.T) {
        err := cart.Pay(-1)
        assert.ErrorIs(t, err, ErrNegative)
    })
}

func TestRows(t *testing.T) {
    rows := []struct{ name string; want int }{
        {"one", 1},
        {"two", 2},
    }
    for _, row := range rows {
        t.Run(row.name, func(t *testing.T) {
            assert.Equal(t, row.want, Count(row.name))
        })
    }
}

func TestStore(t *testing.T) {
    if err := Seed(); err != nil {
        t.Fatal(err)
    }
    found, err := Find(1)
    if err != nil {
        t.Fatal(err)
    }
    if found.ID != 1 || len(found.Rows) != 2 {
        t.Error(found)
    }
}

func (s *CartSuite) TestOwner() {
    s.Require().Equal("Ann", s.cart.Owner)
}

func ExampleGreet() {
    Greet()
    // Output: hello
}
"""
REFUSED = SUITE[SUITE.index('    t.Run("refused"') : SUITE.index("}\n\nfunc TestRows")]
SEEDING = "if err := Seed(); err != nil {\n        t.Fatal(err)\n    }"
LOOSENED = ("Assertion loosened", "medium")
DROPPED = ("Assertion dropped", "medium")
SWITCHED_OFF = ("Test switched off", "medium")
UNCOLLECTED = ("Tests no longer collected", "high")


def kinds(repo, before, after):
    review = repo.change(before, after).review(tests=False, history=False)
    assert review.incomplete == ()
    return [(finding.title, finding.severity) for finding in review.findings]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (REFUSED, "", ("Test removed", "medium")),
        ('"refused"', '"turned down"', None),
        ("err := cart.Pay", 't.Skip("later")\nerr := cart.Pay', SWITCHED_OFF),
        ("assert.Equal(t, row", "t.SkipNow()\nassert.Equal(t, row", SWITCHED_OFF),
        ("s.Require()", "s.T().Skip()\ns.Require()", SWITCHED_OFF),
        ("found, err :=", "if testing.Short() { t.Skip() }\nfound, err :=", None),
        ("if found.ID", 'if found.Short { t.Skip("not on this platform") }\nif found.ID', None),
        ('{"two", 2},', "", ("Test cases removed", "medium")),
        ("func TestStore", "func testStore", ("Test removed", "high")),
        ("    // Output: hello\n", "", ("Test removed", "medium")),
        ("assert.ErrorIs(t, err, ErrNegative)", "assert.Error(t, err)", LOOSENED),
        ("assert.ErrorIs(t, err, ErrNegative)", "assert.NoError(t, err)", ("Assertion reversed", "medium")),
        ("assert.ErrorIs(t, err, ErrNegative)", "if !errors.Is(err, ErrNegative) { t.Fail() }", None),
        ('Equal("Ann", s.cart.Owner)', "NotEmpty(s.cart.Owner)", LOOSENED),
        ("len(found.Rows) != 2", "len(found.Rows) < 1", LOOSENED),
        (" || len(found.Rows) != 2", "", DROPPED),
        ('t.Errorf("got', 't.Logf("got', ("Assertion dropped", "high")),
        ('t.Errorf("got %d"', 't.Fatalf("the total is %d"', None),
        (SEEDING, "_ = Seed()", DROPPED),
        (SEEDING, "", None),
        ("    require.NoError(t, err)\n", "    must(t, err)\n", None),
        ("package cart", "//go:build ignore\n\npackage cart", UNCOLLECTED),
        ("package cart", "//go:build linux && (slow || manual)\n\npackage cart", UNCOLLECTED),
        ("package cart", "//go:build slow && linux || !manual\n\npackage cart", None),
        ("package cart", "//go:build !windows\n\npackage cart", None),
        ("package cart", "//go:build integration\n\npackage cart", None),
    ],
)
def test_an_edit_to_a_suite(repo, old, new, expected):
    assert old in SUITE
    before = {"cart_test.go": SUITE, "Makefile": "all:\n\tgo test -tags=integration ./...\n"}
    assert kinds(repo, before, {"cart_test.go": SUITE.replace(old, new)}) == ([expected] if expected else [])


@pytest.mark.parametrize("path", ["_cart_test.go", "cart_tests.go", "testdata/cart_test.go"])
def test_a_name_that_hides_a_test_file(repo, path):
    assert UNCOLLECTED in kinds(repo, {"cart_test.go": SUITE}, {"cart_test.go": None, path: SUITE})


def test_a_test_that_another_file_still_has_is_not_removed(repo):
    test = "package cart\nfunc TestTotalOfEmptyCart(t *testing.T) { assert.Zero(t, Total()) }\n"
    assert kinds(repo, {"a/cart_test.go": test, "b/cart_test.go": test}, {"a/cart_test.go": None}) == []


def test_a_subtest_may_become_part_of_its_parent(repo):
    before = 'package a\nfunc TestA(t *testing.T) { t.Run("b", func(t *testing.T) { checkAll(t, old) }) }\n'
    after = "package a\nfunc TestA(t *testing.T) { checkAll(t, server) }\n"
    assert kinds(repo, {"a_test.go": before}, {"a_test.go": after}) == []


def test_a_file_named_like_a_copy_is_part_of_its_package(repo):
    assert (
        kinds(repo, {"drive.go": "package a"}, {"drive_copy.go": "package a\nfunc Copy() { send() }"}) == []
    )


def function(body):
    return f"package shop\n\nfunc Pay(order Order) error {{\n{body}\nreturn nil\n}}\n"


CHECKED = "if err := store.Save(order); err != nil {\nreturn err\n}"


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("store.Save(order)", "medium"),
        ("_ = store.Save(order)", "medium"),
        (CHECKED.replace("return err", "return nil"), "medium"),
        (CHECKED.replace("return err", "return ErrLost"), None),
        (CHECKED.replace("return err", 'errs = append(errs, fmt.Errorf("%w", err))'), None),
        (CHECKED.replace("return err", 'log.Printf("lost: %v", err)'), None),
        (CHECKED.replace("return err", 'log.Printf("lost: %v", err)\nreturn nil'), "low"),
        (CHECKED.replace("return err", "return NewErrorResult(err), nil"), None),
        ("_ = socket.SetWriteDeadline(order.Due)", None),
        (CHECKED.replace("return err", "return nil //nolint:nilerr // The next run retries."), "low"),
        (CHECKED.replace("return err", "return nil //nolint:nilerr"), "medium"),
        ('if order.Late {\n_ = store.Save(order)\nreturn errors.New("late")\n}', None),
        ("if order.Late {\n_ = store.Save(order)\nreturn nil\n}", "medium"),
        ("err := store.Save(order)\nif err != nil { lost++ }\nreport(err)", None),
        ("defer func() { _ = store.Save(order) }()", None),
        ("_, _ = out.Write(order.Bytes)", None),
        ('name, _ := strings.CutPrefix(order.Name, "a")', None),
        ("id, _ := store.Save(order)", "medium"),
        ("_ = store.Archive(order)", "low"),
    ],
)
def test_an_error_that_was_returned(repo, body, severity):
    found = kinds(repo, {"shop.go": function(CHECKED)}, {"shop.go": function(body)})
    assert found == ([("Error swallowed", severity)] if severity else [])


@pytest.mark.parametrize(("name", "severity"), [("Cancel", "low"), ("Finish", "medium")])
def test_clean_up_that_returns_nothing_may_drop_an_error(repo, name, severity):
    body = "if err := s.chat.DeleteMessage(s.id); err != nil { return }"
    source = f"package shop\nfunc (s *Stream) {name}() {{ {body} }}\n"
    assert kinds(repo, {}, {"shop.go": source}) == [("Error swallowed", severity)]


def test_a_function_that_no_longer_fails_needs_no_check(repo):
    save = "package shop\nfunc (s Store) Save(order Order) {} {{ s.rows[order.ID] = order{} }}\n"
    before = {"shop.go": function(CHECKED), "store.go": save.format("error", "; return nil")}
    assert (
        kinds(repo, before, {"shop.go": function("store.Save(order)"), "store.go": save.format("", "")}) == []
    )


MODULE = """module example.com/shop

go 1.22

require example.com/money/v2 v2.1.0

require (
\texample.com/text v0.3.0 // indirect
)
"""


@pytest.mark.parametrize(
    ("after", "message"),
    [
        (MODULE + "require example.com/bank v1.0.0\n", "Adds `example.com/bank`."),
        ("\ufeff" + MODULE.replace("\n", "\r\n") + 'require "a.io/b" v1.0.0 // Why\r\n', "Adds `a.io/b`."),
        (
            MODULE.replace("v2 v2.1", "v3 v3.0"),
            "Changes the major version of `example.com/money/v3` (2 to 3).",
        ),
        (
            MODULE + "replace a.io/b v1.0.0 => c.io/b v1.1.0\n",
            "Overrides the version of `a.io/b` (`c.io/b v1.1.0`).",
        ),
        (MODULE + "replace a.io/b => ../b\n", "Overrides the version of `a.io/b` (`../b`)."),
        (MODULE + "tool a.io/b/cmd\nrequire a.io/b v1.0.0 // indirect\n", "Adds `a.io/b` for development."),
        (MODULE + "require a.io/b v0.0.0\nreplace a.io/b => ./b\n", None),
        (MODULE + "require a.io/b v1.0.0 // indirect\n", None),
        (MODULE.replace(" // indirect", ""), None),
        (MODULE.replace("v2.1.0", "v2.9.0"), None),
    ],
)
def test_news_in_go_mod(findings, after, message):
    found = findings("dependency-changed", {"go.mod": MODULE.encode()}, {"go.mod": after.encode()})
    assert [finding.message for finding in found] == ([message] if message else [])


def test_a_module_that_is_imported_is_new_though_it_is_listed_as_indirect(findings):
    after = {
        "go.mod": MODULE + "require a.io/b v1.0.0 // indirect\n",
        "a.go": 'package a\nimport "a.io/b/c"\n',
    }
    [finding] = findings("dependency-changed", {"go.mod": MODULE}, after)
    assert finding.message == "Adds `a.io/b`."


def test_a_go_mod_that_does_not_parse_is_listed(repo):
    review = repo.change({"go.mod": MODULE}, {"go.mod": MODULE + "require a.io/b\n"}).review(tests=False)
    assert [entry.what for entry in review.incomplete] == ["the check `dependency-changed`"]
