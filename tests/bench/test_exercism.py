import json

import pytest

from reviewer.bench.tasks.find import find_tasks
from reviewer.errors import ReviewerError
from tests.support.programs import require, require_npm_file, search_path
from tests.support.repository import Repo

PYTHON_TESTS = """
import unittest
from odd import is_odd

class OddTest(unittest.TestCase):
    def test_two(self):
        self.assertFalse(is_odd(2))

    @unittest.skip("later")
    def test_three(self):
        self.assertTrue(is_odd(3))
"""
JEST_TESTS = """
import { describe, xdescribe, it, expect, xit } from '@jest/globals'
import { isOdd } from './odd.ts'

it('two', () => expect(isOdd(2)).toBe(false))
xit('three', () => expect(isOdd(3)).toBe(true))
xdescribe('more', () => {
  it.skip('five', () => expect(isOdd(5)).toBe(true))
})
"""
# All that these tests need of a Babel preset is to turn imports and exports into `require`.
TRANSFORMER = r"""
exports.process = (source) => ({
  code: source
    .replace(/import .* from '@jest.globals'/, '')
    .replace(/import (.*) from (.*)/, 'const $1 = require($2)')
    .replace('export const ', 'exports.'),
})
"""


def track_with(folder, solution, test, files):
    listed = json.dumps({"solution": [solution], "test": [test], "example": [".meta/example"]})
    files = {
        ".meta/config.json": f'{{"files": {listed}, "a comma": "is missing" "after": "this"}}',
        ".meta/example": "the answer",
        ".approaches/best.md": "the answer",
        ".docs/instructions.md": "Tell odd numbers.",
        ".docs/instructions.append.md": "Be brief.",
        solution: "",
        **files,
    }
    Repo(folder / "track/exercises/practice/odd").write(files)
    return folder / "track"


def graded(task, folder, solution):
    folder.mkdir(exist_ok=True)
    task.lay_out(folder)
    (folder / task.solution_files[0]).write_text(solution)
    grade = task.grade(folder, 60)
    return grade.status, grade.tests_passed, grade.tests_failed


def test_a_python_exercise_hides_its_answers_and_runs_its_skipped_tests(tmp_path):
    [task] = find_tasks(track_with(tmp_path, "odd.py", "odd_test.py", {"odd_test.py": PYTHON_TESTS}))
    assert (task.task_set, task.prompt) == ("exercism-python", "Tell odd numbers.\n\nBe brief.")
    left = tmp_path / "left"
    assert graded(task, left, "def is_odd(n): return False") == ("fail", 1, 1)
    assert graded(task, left, "def is_odd(n): return n % 2") == ("pass", 2, 0)
    assert sorted(path.name for path in left.iterdir()) == ["odd.py", "odd_test.py"]


@pytest.fixture
def typescript_task(tmp_path, monkeypatch):
    require("node")
    monkeypatch.setenv("PATH", search_path())
    installed, packages = require_npm_file("jest/package.json").parents[1], tmp_path / "node_modules"
    for name in ("@exercism/babel-preset-typescript", "core-js"):
        (packages / name).mkdir(parents=True)
    for name in ("jest", ".bin"):
        (packages / name).symlink_to(installed / name)

    def typescript_task(more_files):
        files = {
            "odd.test.ts": JEST_TESTS,
            "package.json": "{}",
            "jest.config.cjs": "module.exports = { transform: { 'ts$': './transformer.cjs' } }",
            "transformer.cjs": TRANSFORMER,
        }
        [task] = find_tasks(track_with(tmp_path, "odd.ts", "odd.test.ts", files | more_files))
        return task

    return typescript_task


def test_a_typescript_exercise_runs_its_skipped_tests_with_its_own_settings(typescript_task, tmp_path):
    task = typescript_task({})
    left = tmp_path / "left"
    assert graded(task, left, "export const isOdd = (n) => n % 2 == 1") == ("pass", 3, 0)
    (left / "jest.config.js").write_text("module.exports = { testNamePattern: 'two' }")
    assert graded(task, left, "export const isOdd = (n) => false") == ("fail", 1, 2)


def test_types_are_checked_with_the_tasks_own_tsconfig(typescript_task, tmp_path):
    options = {"strict": True, "allowImportingTsExtensions": True}
    task = typescript_task({"tsconfig.json": json.dumps({"compilerOptions": options})})
    left = tmp_path / "left"
    # The tests have a type error of their own, as `@jest/globals` is not found.
    assert graded(task, left, "export const isOdd = (n = 0) => n % 2 == 1") == ("pass", 3, 0)
    (left / "odd.ts").write_text("export const isOdd = (n) => n % 2 == 1")
    (left / "tsconfig.json").write_text('{"compilerOptions": {"strict": false}}')
    grade = task.grade(left, 60)
    assert (grade.status, grade.tests_passed) == ("fail", 3)
    assert "odd.ts(1,23): error TS7006" in grade.reason


def test_a_tsconfig_that_tsc_refuses_gives_no_verdict(typescript_task, tmp_path):
    task = typescript_task({"tsconfig.json": '{"compilerOptions": {"noSuchOption": true}}'})
    assert graded(task, tmp_path / "left", "export const isOdd = (n = 0) => n % 2 == 1") == ("error", 3, 0)


def test_a_tsconfig_without_tsc_says_what_to_install(typescript_task, tmp_path):
    (tmp_path / "node_modules/.bin").unlink()
    with pytest.raises(ReviewerError, match=r"npm install .*typescript@5"):
        typescript_task({"tsconfig.json": "{}"})


def test_typescript_without_jest_says_what_to_install(tmp_path):
    with pytest.raises(ReviewerError, match=r"npm install .*jest@29"):
        find_tasks(track_with(tmp_path, "odd.ts", "odd.test.ts", {"odd.test.ts": JEST_TESTS}))


@pytest.mark.parametrize(("solution", "cause"), [("odd.go", "neither Python"), ("../odd.py", "no solution")])
def test_an_unusable_exercise_is_named(tmp_path, solution, cause):
    with pytest.raises(ReviewerError, match=cause):
        find_tasks(track_with(tmp_path, solution, "odd_test.py", {"odd_test.py": ""}))
