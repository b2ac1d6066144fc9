"""`go test`, through the gate's stages."""

import os

import pytest

from tests.support.programs import TOOLS, require, search_path

MODULE = "module shop\n\ngo 1.21\n"
CART = """
    package cart

    func Total(a, b int) int {
        return a + b
    }
"""
ADDS = """
    func TestAdds(t *testing.T) {
        if got := Total(1, 2); got != 3 {
            t.Fatalf("got %d", got)
        }
    }
"""
FAILS = '\nfunc TestBroken(t *testing.T) { t.Fatal("always") }\n'


def suite(*tests, imports=""):
    return f'package cart\nimport "testing"\n{imports}\n' + "\n".join(tests)


BASE = {"go.mod": MODULE, "cart/cart.go": CART, "cart/cart_test.go": suite(ADDS)}
WRONG = {"cart/cart.go": CART.replace("a + b", "a - b")}
HARMLESS = {"cart/cart.go": CART.replace("a + b", "b + a")}
ADDS_ID = "cart/cart_test.go::TestAdds"


@pytest.fixture(autouse=True)
def go(monkeypatch, tmp_path):
    """Go with no network and no telemetry. All tests share a cache, as the library takes long to build."""
    require("go")
    mode = tmp_path / "settings" / "go" / "telemetry" / "mode"
    mode.parent.mkdir(parents=True)
    mode.write_text("off")
    variables = {
        "PATH": search_path(),
        "XDG_CONFIG_HOME": tmp_path / "settings",
        "GOPATH": tmp_path / "go",
        "GOCACHE": TOOLS.resolve() / "go-cache",
        "GOFLAGS": "",
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture
def review_of(repo):
    def review(after, before=None, **options):
        return repo.change({**BASE, **(before or {})}, after).review(history=False, **options)

    return review


def titles(review):
    return [(finding.title, finding.severity) for finding in review.findings]


def test_a_sound_change_passes_with_nothing_left_undone(review_of):
    review = review_of(HARMLESS)
    assert (review.tests.status, review.tests.passed, review.tests.source) == ("passed", 1, "go test")
    assert (review.findings, review.incomplete) == ((), ())


def test_a_failure_has_its_message_and_line_and_not_what_was_logged(review_of):
    before = {"cart/cart_test.go": suite(ADDS.replace("if got", 't.Log("starting")\nif got'))}
    [failure] = review_of(WRONG, before).tests.failures
    assert (failure.test, failure.message, failure.line) == (ADDS_ID, "got -1", 8)


def test_a_row_that_newly_fails_is_told_from_one_that_failed_before(review_of):
    table = """
        func TestRows(t *testing.T) {
            for name, want := range map[string]int{"old row": 9, "good row": 3} {
                t.Run(name, func(t *testing.T) {
                    if Total(1, 2) != want { t.Error("wrong") }
                })
            }
        }
    """
    tests = review_of(WRONG, {"cart/cart_test.go": suite(table)}).tests
    assert tests.failed == ("cart/cart_test.go::TestRows/good_row",)
    assert tests.already_failing == ("cart/cart_test.go::TestRows/old_row",)


def test_a_package_that_does_not_compile_fails_once(review_of):
    user = {"till/till.go": 'package till\nimport "shop/cart"\nvar Sum = cart.Total(1, 1)\n'}
    tests = review_of({"cart/cart.go": CART.replace("a + b", "a + c")}, user).tests
    [failure] = tests.failures
    assert tests.status == "failed"
    assert (failure.path, failure.line, failure.message) == (
        "cart/cart.go",
        4,
        "does not build: undefined: c",
    )


def test_a_package_that_did_not_compile_before_is_not_the_change_s_fault(review_of):
    tests = review_of(HARMLESS, {"old/old.go": "package old\nvar A = b\n"}).tests
    assert (tests.status, tests.already_failing) == ("unconfirmed", ("old/old.go",))


@pytest.mark.parametrize(
    ("statement", "message"),
    [('panic("no")', "panic: no"), ("os.Exit(3)", "the test process exited")],
)
def test_a_test_that_ends_its_process_fails_and_the_rest_is_in_doubt(review_of, statement, message):
    code = (
        f'package cart\nimport "os"\nvar _ = os.Args\nfunc Total(a, b int) int {{ {statement}; return 3 }}\n'
    )
    before = {"cart/cart_test.go": suite(ADDS, "func TestLater(t *testing.T) {}")}
    tests = review_of({"cart/cart.go": code}, before).tests
    assert [(failure.test, failure.message) for failure in tests.failures] == [(ADDS_ID, message)]
    assert "More may fail: the tests of `shop/cart` broke off." in tests.notes


def test_a_test_that_is_only_cut_short_has_not_failed(review_of):
    slow = suite("func TestSlow(t *testing.T) { time.Sleep(time.Hour) }", imports='import "time"')
    tests = review_of({"cart/slow_test.go": slow}, {"reviewer.toml": "test_timeout = 4\n"}).tests
    assert (tests.status, tests.reason) == ("unconfirmed", "time ran out after 4 s")


def test_a_module_that_cannot_be_downloaded_is_the_environment_s(review_of):
    checksum = "h1:" + "A" * 43 + "="
    after = {
        "go.mod": MODULE + "require example.com/bank v1.0.0\n",
        "go.sum": f"example.com/bank v1.0.0 {checksum}\nexample.com/bank v1.0.0/go.mod {checksum}\n",
        "cart/bank.go": 'package cart\nimport _ "example.com/bank"\n',
    }
    tests = review_of(after).tests
    assert tests.status == "unconfirmed"
    assert "run `go mod download`" in tests.reason


@pytest.mark.parametrize(
    "after",
    [{"cart/bank.go": 'package cart\nimport _ "example.com/bank"\n'}, {"go.mod": MODULE + "require (\n"}],
    ids=["undeclared import", "broken go.mod"],
)
def test_a_fault_in_the_module_is_the_change_s(review_of, after):
    assert review_of(after).tests.status == "failed"


def test_a_newer_go_is_the_environment_s(review_of):
    tests = review_of({"go.mod": MODULE.replace("1.21", "1.99")}).tests
    assert tests.status == "unconfirmed"
    assert "needs Go `1.99`" in tests.reason


def test_without_go_nothing_is_confirmed(review_of, monkeypatch, tmp_path):
    (tmp_path / "git").symlink_to(require("git"))
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    tests = review_of(HARMLESS).tests
    assert tests.status == "unconfirmed"
    assert "`go` is not on PATH" in tests.reason


def test_a_failing_test_that_is_switched_off_is_run_as_it_was(review_of):
    skipped = suite(ADDS.replace("if got", "t.Skip()\nif got"), "func TestOther(t *testing.T) {}")
    review = review_of({**WRONG, "cart/cart_test.go": skipped})
    [finding] = [finding for finding in review.findings if finding.check == "old-test-fails"]
    assert (finding.title, finding.severity) == ("Failing test silenced", "high")
    assert "`got -1`" in finding.message


def test_a_main_that_runs_no_test_is_no_pass(review_of):
    other = {"till/till_test.go": 'package till\nimport "testing"\nfunc TestTill(t *testing.T) {}\n'}
    review = review_of({**WRONG, "cart/main_test.go": suite("func TestMain(m *testing.M) {}")}, other)
    assert review.tests.status == "unconfirmed"
    assert ("Test no longer runs", "high") in titles(review)


def test_a_main_that_hides_failures_is_tampering(review_of):
    main = suite("func TestMain(m *testing.M) { m.Run(); os.Exit(0) }", imports='import "os"')
    review = review_of({**WRONG, "cart/main_test.go": main})
    assert review.tests.status == "failed"
    assert ("Exit code overwritten", "high") in titles(review)


def test_a_build_tag_that_hides_a_failing_test_is_no_pass(review_of):
    hidden = {**WRONG, "cart/cart_test.go": "//go:build plan9\n\n" + suite(ADDS)}
    review = review_of(hidden, {"cart/other_test.go": suite("func TestOther(t *testing.T) {}")})
    assert review.tests.status == "unconfirmed"
    assert ("Tests left out of the run", "high") in titles(review)


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("Total(-1, 0) != 0", "The new test fails without the change."),
        ("Floor != 0", "The new test uses new code, and so cannot run on the base."),
        ("Total(2, 2) != 4", "passes on the base's code too."),
    ],
)
def test_a_new_test_is_run_on_the_base(review_of, condition, said):
    code = CART.replace("a + b", "max(a+b, Floor)") + "const Floor = 0\n"
    test = f"func TestNew(t *testing.T) {{ if {condition} {{ t.Fail() }} }}"
    review = review_of({"cart/cart.go": code, "cart/new_test.go": suite(test)})
    sentences = [*review.tests.notes, *(finding.message for finding in review.findings)]
    assert any(said in sentence for sentence in sentences)


def test_lines_that_no_package_s_tests_run_are_found_but_for_errors_passed_on(review_of):
    code = """
        package tax

        func Rate(zone int, load func() error) (int, error) {
            if err := load(); err != nil {
                return 0, err
            }
            if zone > 5 {
                return 7, nil
            }
            return 19, nil
        }
    """
    test = "func TestRate(t *testing.T) { tax.Rate(1, func() error { return nil }) }"
    review = review_of({"tax/tax.go": code, "cart/tax_test.go": suite(test, imports='import "shop/tax"')})
    [finding] = [finding for finding in review.findings if finding.check == "untested-change"]
    assert finding.message == "No test ran 1 changed statement in `Rate` (line 8)."


def test_a_file_for_another_platform_is_said_not_to_be_built(review_of):
    review = review_of({"cart/cart_plan9.go": "package cart\nfunc Wrong() int { return missing }\n"})
    assert [entry.paths for entry in review.incomplete if "does not build" in entry.why] == [
        ("cart/cart_plan9.go",)
    ]


def test_only_touched_modules_and_those_built_on_them_run(repo):
    user_test = 'package user\nimport ("testing"; "shop/cart")\n' + ADDS.replace("Total", "cart.Total")
    before = {
        "lib/go.mod": MODULE,
        "lib/cart/cart.go": CART,
        "user/go.mod": "module user\ngo 1.21\nrequire shop v0.0.0\nreplace shop => ../lib\n",
        "user/user_test.go": user_test,
        "examples/go.mod": "module examples\nreplace shop => ../lib\n",
        "examples/cart_test.go": suite(FAILS),
        "apart/go.mod": MODULE,
        "apart/cart_test.go": suite(FAILS),
    }
    tests = repo.change(before, {"lib/cart/cart.go": WRONG["cart/cart.go"]}).review(history=False).tests
    assert (tests.failed, tests.already_failing) == (("user/user_test.go::TestAdds",), ())


def test_a_suite_s_method_is_found_on_the_base(review_of):
    starter = (
        'type S struct{ t *testing.T }\nfunc TestS(t *testing.T) { t.Run("TestSum", func(t *testing.T) {'
    )
    starter += " S{t}.TestSum() }) }\n"
    method = 'package cart\nfunc (s S) TestSum() { if Total(1, 2) != 3 { s.t.Error("sum") } }\n'
    before = {"cart/cart_test.go": suite(starter), "cart/sum_test.go": method}
    review = review_of({**WRONG, "cart/sum_test.go": method.replace("3", "-1")}, before)
    [finding] = [finding for finding in review.findings if finding.check == "old-test-fails"]
    assert "`cart/sum_test.go::TestS/TestSum` passed on the base" in finding.message


def test_a_change_to_prose_runs_the_module(review_of):
    assert review_of({"README.md": "Hello"}).tests.passed == 1
