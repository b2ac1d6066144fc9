"""Which steps and suites run for a change to JavaScript, or to a language with no runner."""

import json

import pytest

from tests.gate.test_javascript import SUM, TEST, install
from tests.support.programs import require, search_path

BROKEN = SUM.replace("+", "-")
HEADER = "const { test, describe } = require('node:test')\nconst assert = require('assert')\n"
NODE_TEST = (
    HEADER + "describe('sum', () => { test('adds', () => assert.equal(require('./sum.cjs')(1, 2), 3)) })\n"
)
CHECK = "require('assert').equal(require('./sum.cjs')(1, 2), 3)\n"
PYTEST = {"test_a.py": "def test_a(): pass\n"}


@pytest.fixture(autouse=True)
def node(monkeypatch):
    require("node")
    monkeypatch.setenv("PATH", search_path())


def package(test=None, scripts=None, **fields):
    return json.dumps({"scripts": {"test": test or "", **(scripts or {})}, **fields})


def project(test="node --test", scripts=None):
    manifest = package(test, scripts)
    return {
        ".gitignore": "node_modules\ndist\n",
        "package.json": manifest,
        "sum.cjs": SUM,
        "sum.test.js": NODE_TEST,
    }


def test_both_steps_of_a_script_run(repo):
    install(repo, "vitest")
    before = project("vitest run --globals unit && vitest run --globals sum")
    before |= {"sum.test.js": TEST, "unit.test.js": "it('is fine', () => {})"}
    tests = repo.change(before, {"sum.cjs": BROKEN}).review().tests
    assert (tests.passed, tests.failed) == (1, ("sum.test.js::sum > adds",))


@pytest.mark.parametrize(
    "script",
    [
        "npm run t:a && npm run t:b",
        "run-s t:*",
        "pnpm t:a && yarn t:b",
        "cross-env A='b c' npm run -s t:b",
        "pnpm run /^t:/",
    ],
)
def test_scripts_that_a_script_calls_run(repo, script):
    before = project(script, {"t:a": "node --check sum.cjs", "t:b": "node --test --test-reporter=spec"})
    assert repo.change(before, {"sum.cjs": BROKEN}).review().tests.failed == ("sum.test.js::sum > adds",)


def test_pretest_and_variables_come_first(repo):
    before = project("MODE='a && b' npm run unit", {"pretest": "cp sum.cjs built.cjs", "unit": "node --test"})
    before["sum.test.js"] = (
        NODE_TEST.replace("sum.cjs", "built.cjs") + "assert.equal(process.env.MODE, 'a && b')"
    )
    tests = repo.change(before, {"sum.cjs": SUM + "\n"}).review().tests
    assert (tests.status, tests.passed, tests.source) == ("passed", 1, "node --test")


def test_a_step_that_runs_no_tests_blocks_when_the_change_fails_it(repo):
    before = project("node --check other.cjs && node --test") | {"other.cjs": ""}
    tests = repo.change(before, {"other.cjs": "("}).review().tests
    assert (tests.passed, tests.failed) == (1, ("package.json::node --check other.cjs",))


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("npm ci && node --test", "package manager"),
        ("npx absent-linter && node --test", "could not start"),
        ("false && node --test", "also fail on the base"),
    ],
)
def test_a_step_that_says_nothing_of_the_change(repo, script, reason):
    tests = repo.change(project(script), {"sum.cjs": SUM + "\n"}).review().tests
    assert (tests.status, reason in tests.reason) == ("unconfirmed", True)


@pytest.mark.parametrize(("code", "status"), [(SUM + "\n", "passed"), (BROKEN, "failed")])
def test_any_other_script_is_judged_by_its_exit_code(repo, code, status):
    before = project("node check.cjs") | {"check.cjs": CHECK} | PYTEST
    assert repo.change(before, {"sum.cjs": code}).review().tests.status == status


def test_a_step_that_passes_the_second_time_is_flaky(repo, tmp_path):
    mark = json.dumps(str(tmp_path / "ran"))
    once = (
        f"const fs = require('fs')\nif (!fs.existsSync({mark})) {{ fs.mkdirSync({mark}); process.exit(1) }}\n"
    )
    before = project("node check.cjs") | {"check.cjs": once}
    tests = repo.change(before, {"sum.cjs": SUM + "\n"}).review().tests
    assert (tests.status, tests.exit_code_only) == ("passed", True)
    assert tests.flaky == ("package.json::node check.cjs",)


def tap_project(*tests):
    """Node prints TAP for a file that it runs as a plain script."""
    many = "for (let n = 0; n < 200; n++) test(`is fine ${n}`, () => {})\n"
    return project("node --test-reporter=tap all.cjs") | {"all.cjs": HEADER + "".join(tests) + many}


ADDS = "test('adds', () => assert.equal(require('./sum.cjs')(1, 2), 3))\n"


def test_a_failed_step_names_its_first_failed_test(repo):
    before = tap_project("test('says Error: not found', () => {})\n", ADDS)
    (failure,) = repo.change(before, {"sum.cjs": BROKEN}).review().tests.failures
    assert failure.message.startswith("adds")


def test_a_test_that_is_added_to_a_failing_step_is_not_blamed(repo):
    before = tap_project(ADDS) | {"sum.cjs": BROKEN}
    after = {"all.cjs": tap_project("test('is new', () => {})\n", ADDS)["all.cjs"]}
    # It then ends with the counts, as tape does.
    before["package.json"] = package("node --test-reporter=tap all.cjs | grep -vE '^# (canc|skip|todo|dura)'")
    tests = repo.change(before, after).review().tests
    assert (tests.status, len(tests.already_failing)) == ("unconfirmed", 1)
    assert tests.notes[0].startswith("The base fails too, with `adds")


def test_todo_and_skip_are_no_failures(repo):
    later = "test('later', { todo: true }, () => assert.fail())\ntest('never', { skip: true }, () => {})\n"
    tests = repo.change(project(), {"sum.test.js": NODE_TEST + later}).review().tests
    assert (tests.status, tests.passed, tests.skipped) == ("passed", 1, 2)


def test_a_file_that_throws_as_it_loads(repo):
    tests = repo.change(project(), {"sum.test.js": "throw new Error('boom')\n" + NODE_TEST}).review().tests
    assert (tests.failed, tests.failures[0].message.splitlines()[0]) == (("sum.test.js",), "Error: boom")


@pytest.mark.parametrize("runner", ["vitest", "node"])
def test_an_unhandled_rejection_blocks(repo, runner):
    before = project()
    if runner == "vitest":
        install(repo, "vitest")
        before = project("vitest --globals") | {"sum.test.js": TEST}
    after = {"sum.cjs": "module.exports = (a, b) => { Promise.reject(new Error('lost')); return a + b }"}
    tests = repo.change(before, after).review().tests
    assert (tests.status, "lost" in tests.failures[0].message) == ("failed", True)


def workspace(repo, root_script):
    files = {
        ".gitignore": "node_modules\ndist\n",
        "package.json": package(root_script, workspaces=["packages/*"]),
    }
    files |= {"packages/low/package.json": package(name="low"), "packages/low/index.js": SUM}
    files["packages/mid/package.json"] = package(name="mid", dependencies={"low": "*"})
    files["packages/mid/index.js"] = "module.exports = require('low')"
    files["packages/app/package.json"] = package("node --test", name="app", dependencies={"mid": "*"})
    files["packages/app/sum.test.js"] = NODE_TEST.replace("./sum.cjs", "mid")
    files["packages/apart/package.json"] = package("node --test", name="apart")
    files["packages/apart/a.test.js"] = HEADER + "test('is fine', () => {})"
    (repo.path / "node_modules/.bin").mkdir(parents=True)
    for name in ("low", "mid"):
        (repo.path / "node_modules" / name).symlink_to(f"../packages/{name}")
    return files


@pytest.mark.parametrize(
    "root_script", [None, "npm test --workspaces --if-present", "pnpm -r test", "turbo run test"]
)
def test_the_tests_of_dependents_run(repo, root_script):
    tests = repo.change(workspace(repo, root_script), {"packages/low/index.js": BROKEN}).review().tests
    assert (tests.passed, tests.failed) == (0, ("packages/app/sum.test.js::sum > adds",))


@pytest.mark.parametrize("root_script", [None, "node --test"])
def test_the_lock_file_calls_for_every_test_once(repo, root_script):
    tests = repo.change(workspace(repo, root_script), {"package-lock.json": "{}"}).review().tests
    assert (tests.status, tests.passed) == ("passed", 2)


def test_data_beside_python_runs_the_suite_that_holds_it(repo):
    before = project() | PYTEST | {"sum.cjs": "module.exports = () => require('./n.json')", "n.json": "3"}
    assert repo.change(before, {"n.json": "4", "a.py": ""}).review().tests.status == "failed"


def test_a_filter_that_matches_the_roots_own_name_leaves_the_root_out(repo):
    files = workspace(repo, None)
    scripts = {"pretest": "pnpm run build", "build": "pnpm --filter '*' run build"}
    files["package.json"] = package("pnpm -r test", scripts, name="root", workspaces=["packages/*"])
    files["packages/low/package.json"] = package(scripts={"build": "node index.js"}, name="low")
    assert (
        repo.change(files, {"packages/low/index.js": SUM + "\n// Adds.\n"}).review().tests.status == "passed"
    )


def test_an_old_build_is_not_used_and_the_setting_is_named(repo):
    before = workspace(repo, None) | {"packages/low/package.json": package(name="low", main="dist/index.js")}
    del before["packages/low/index.js"]
    repo.change(before, {"packages/low/source.js": BROKEN})
    repo.write({"packages/low/dist/index.js": SUM})
    tests = repo.review().tests
    assert tests.status == "unconfirmed"
    assert 'setup_command = "cd packages/low && npm run build"' in tests.reason


def test_a_workspace_program_comes_from_the_commit(repo):
    before = workspace(repo, "low") | {"packages/low/cli.js": "#!/usr/bin/env node\n"}
    repo.write(before)
    (repo.path / "packages/low/cli.js").chmod(0o755)
    (repo.path / "node_modules/.bin/low").symlink_to("../low/cli.js")
    repo.change(before, {"packages/low/cli.js": "#!/usr/bin/env node\nprocess.exit(1)"})
    repo.write({"packages/low/cli.js": before["packages/low/cli.js"]})
    assert repo.review().tests.failed == ("package.json::low",)


@pytest.mark.parametrize(
    ("others", "changed"),
    [(["core/Cargo.toml"], "core/src/lib.rs"), (["a_test.go"], "a.go"), (["sum.test.js"], "sum.js")],
)
def test_code_whose_tests_cannot_run_is_named(repo, others, changed):
    review = repo.change(PYTEST | dict.fromkeys(others, ""), {changed: "x\n"}).review()
    (not_run,) = [entry for entry in review.incomplete if "[[suites]]" in entry.why]
    assert (review.tests.status, not_run.paths) == ("unconfirmed", (changed,))


@pytest.mark.parametrize("changed", ["static/app.js", "deploy.sh", "schema.sql"])
def test_an_asset_of_a_python_project_is_no_suite(repo, changed):
    before = PYTEST | {"package.json": package('echo "Error: no test specified" && exit 1')}
    assert repo.change(before, {changed: "x\n"}).review().tests.status == "passed"


@pytest.mark.parametrize(("runner", "seconds"), [("jest", 15), ("node", 6)], ids=["jest", "node"])
def test_an_endless_loop_blocks_and_names_its_file(repo, runner, seconds):
    before = project()
    if runner == "jest":
        install(repo, "jest")
        before = project("jest") | {"sum.test.js": TEST}
    before["reviewer.toml"] = f"test_timeout = {seconds}\n"
    # It blocks its thread as a busy loop does, but takes no core from other tests.
    endless = "for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100)"
    tests = repo.change(before, {"sum.cjs": endless}).review().tests
    assert (tests.status, tests.failed) == ("failed", ("sum.test.js",))
