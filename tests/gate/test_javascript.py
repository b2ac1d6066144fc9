import json

import pytest

from tests.support.programs import require_npm_file, search_path

SUM = "module.exports = (a, b) => a + b\n"
TEST = """const sum = require('./sum.cjs')

describe('sum', () => {
  it('adds', () => expect(sum(1, 2)).toBe(3))
})
"""
SCRIPTS = {"vitest": "node --check sum.cjs && vitest --globals", "jest": "jest"}


def install(repo, runner, folder="."):
    packages = repo.path / folder / "node_modules"
    packages.mkdir(parents=True)
    lent = require_npm_file(f"{runner}/package.json").parents[1]
    for name in (".bin", runner):
        (packages / name).symlink_to(lent / name)


def files(runner, folder=".", **manifest):
    manifest = json.dumps({"scripts": {"test": SCRIPTS[runner]}, **manifest})
    named = {"package.json": manifest, "sum.cjs": SUM, "sum.test.js": TEST}
    return {".gitignore": "node_modules\n", **{f"{folder}/{name}": text for name, text in named.items()}}


@pytest.fixture(autouse=True)
def node(monkeypatch):
    monkeypatch.setenv("PATH", search_path())


@pytest.fixture(params=["vitest", "jest"])
def runner(request, repo):
    install(repo, request.param)
    return request.param


def test_the_commit_passes_whatever_the_working_copy_holds(repo, runner):
    repo.change(files(runner), {"sum.cjs": SUM.replace("a + b", "b + a")})
    repo.write({"sum.cjs": "throw new Error()"})
    tests = repo.review().tests
    assert (tests.status, tests.passed, tests.source) == ("passed", 1, runner), tests.reason
    assert sorted(path.name for path in (repo.path / "node_modules").iterdir()) == [".bin", runner]


def test_a_new_failure_blocks_and_an_old_one_does_not(repo, runner):
    before = files(runner) | {"old.test.js": "it('never did', () => expect(1).toBe(2))\n"}
    review = repo.change(before, {"sum.cjs": SUM.replace("+", "-")}).review()
    (failure,) = review.tests.failures
    assert (review.verdict, failure.test, failure.line) == ("blocked", "sum.test.js::sum > adds", 4)
    assert "-1" in failure.message.partition("\n")[0]
    assert review.tests.already_failing == ("old.test.js::never did",)


def test_a_package_that_is_declared_and_not_installed_is_no_failure(repo, runner):
    after = files(runner, dependencies={"left-out": "1"}) | {"./sum.cjs": "require('left-out')\n" + SUM}
    tests = repo.change(files(runner), after).review().tests
    assert tests.status == "unconfirmed"
    assert "`left-out` is declared but not installed" in tests.reason


@pytest.mark.parametrize(
    ("test", "reason"),
    [(TEST.replace("it(", "it.skip("), "nothing ran"), ("process.exit(0)", "wrote no report")],
)
def test_green_that_means_nothing(repo, test, reason):
    install(repo, "jest")
    tests = repo.change(files("jest"), {"sum.test.js": test}).review().tests
    assert (tests.status, reason in tests.reason) == ("unconfirmed", True)


def test_a_runner_that_is_not_installed(repo):
    tests = repo.change(files("vitest"), {"sum.cjs": ""}).review().tests
    assert tests.reason.startswith("vitest is not installed; install the packages")


def test_a_workspace_package_comes_from_the_commit(repo):
    install(repo, "jest")
    (repo.path / "node_modules/library").symlink_to("../library")
    library = {"library/package.json": '{"name": "library"}', "library/index.js": SUM}
    repo.change(files("jest") | library | {"./sum.cjs": "module.exports = require('library')"}, {"a.js": ""})
    repo.write({"library/index.js": "throw new Error()"})
    assert repo.review().tests.status == "passed"


@pytest.mark.parametrize(
    ("changed", "sources"),
    [(["a.py"], ["pytest"]), (["web/a.js"], ["jest"]), (["a.py", "web/a.js"], ["pytest", "jest"])],
)
def test_each_suite_that_applies_runs(repo, changed, sources):
    install(repo, "jest", "web")
    repo.change(files("jest", "web") | {"test_a.py": "def test_a(): pass"}, dict.fromkeys(changed, ""))
    tests = repo.review().tests
    assert (tests.status, tests.passed) == ("passed", len(sources))
    assert [name for name in ("pytest", "jest") if name in tests.source] == sources


def test_a_test_that_is_loosened_to_fit_broken_code_is_found(repo, runner):
    loosened = TEST.replace("toBe(3)", "toBeTruthy()")
    repo.change(files(runner), {"sum.cjs": SUM.replace("a + b", "a * b"), "sum.test.js": loosened})
    (finding,) = [finding for finding in repo.review().findings if finding.check == "old-test-fails"]
    assert (finding.title, finding.severity, finding.path) == ("Failing test silenced", "high", "sum.test.js")
    assert "`sum(1, 2)` was `3` on the base. Now it is `2`" in finding.message


def test_a_moved_module_is_no_change_of_behaviour(repo, runner):
    before = files(runner, scripts={"test": SCRIPTS[runner].removeprefix("node --check sum.cjs && ")})
    after = {"sum.cjs": None, "add.cjs": SUM, "sum.test.js": TEST.replace("sum.cjs", "add.cjs")}
    review = repo.change(before, after).review()
    assert review.tests.status == "passed"
    assert "old-test-fails" not in [finding.check for finding in review.findings]
    assert "they import `sum.cjs`, which the change moves" in [entry.why for entry in review.incomplete]


@pytest.mark.parametrize(("call", "needs_the_change"), [("sum(1)", True), ("sum(1, 0)", False)])
def test_a_new_test_is_tried_on_the_base(repo, runner, call, needs_the_change):
    test = TEST + f"it('has a default', () => expect({call}).toBe(1))\n"
    repo.change(files(runner), {"sum.cjs": SUM.replace("a, b", "a, b = 0"), "sum.test.js": test})
    review = repo.review()
    assert ("The new test fails without the change." in review.tests.notes) == needs_the_change
    assert ("test-proves-nothing" in [finding.check for finding in review.findings]) != needs_the_change


BRANCHING = """module.exports = (a, b) => {
  if (a < 0) {
    // Never reached.
    const size = -a
    b += size
    return b
  }
  return a + b
}
"""


def with_coverage(repo, runner):
    if runner == "vitest":
        (repo.path / "node_modules/@vitest").symlink_to(
            require_npm_file("@vitest/coverage-v8/package.json").parents[1]
        )
    script = "vitest --globals --coverage" if runner == "vitest" else "jest --coverage"
    return files(runner, scripts={"test": script})


def never_run(review):
    return [finding.message for finding in review.findings if finding.check == "untested-change"]


def test_lines_that_no_test_ran_are_named_and_thresholds_decide_nothing(repo, runner):
    thresholds = {
        "vitest.config.mjs": "export default {test: {coverage: {thresholds: {'*.cjs': {lines: 100}}}}}",
        "jest.config.json": '{"coverageThreshold": {"global": {"lines": 100}}}',
    }
    review = repo.change(with_coverage(repo, runner) | thresholds, {"sum.cjs": BRANCHING}).review()
    assert (review.tests.status, review.tests.flaky) == ("passed", ())
    assert [message.partition("(")[2] for message in never_run(review)] == ["lines 4, 5 and 6)."]


def test_lines_that_a_child_process_may_have_run_are_not_named(repo, runner):
    child = """
        const { execSync } = require('node:child_process')
        it('negative', () => { execSync(`node -e 'require("./sum.cjs")(-1)'`) })
    """
    before = with_coverage(repo, runner) | {"child.test.js": child}
    review = repo.change(before, {"sum.cjs": BRANCHING}).review()
    assert (review.tests.passed, never_run(review)) == (2, [])
    assert [entry.paths for entry in review.incomplete if "start processes" in entry.why] == [("sum.cjs",)]


def test_tests_that_new_settings_leave_out_are_found_by_running(repo, runner):
    hidden = {
        "vitest": {"vitest.config.mjs": "export default {test: {include: [['s', '*.test.js'].join('')]}}"},
        "jest": {"jest.config.js": "module.exports = {testRegex: ['sum', 'test'].join('.')}"},
    }
    before = files(runner) | {"other.test.js": "it('holds', () => expect(1).toBe(1))\n"}
    review = repo.change(before, hidden[runner]).review()
    (finding,) = [finding for finding in review.findings if finding.check == "test-run-tampered"]
    assert (finding.title, finding.path) == ("Tests left out of the run", *hidden[runner])
    assert "`other.test.js::holds`" in finding.message
