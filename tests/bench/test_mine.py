import json
import re
import shutil
import sys

import pytest
from click.testing import CliRunner

from reviewer.bench.tasks.find import find_tasks
from reviewer.cli.main import cli
from reviewer.errors import ReviewerError
from tests.support.bench_runs import fenced
from tests.support.projects import WITHOUT_PLUGINS

START = "def one():\n    return 1\n"
ANSWER = START + "\ndef two():\n    return 2\n"
SIX = "from a import six\n\ndef test_six():\n    assert six == 6\n"


def a_test(name, value):
    return f"from numerals import {name}\n\ndef test_{name}():\n    assert {name}() == {value}\n"


@pytest.fixture
def repo(repo):
    """A mined task's tests get none of our variables, and would load this suite's slow plugins."""
    repo.write({"pytest.ini": WITHOUT_PLUGINS})
    return repo


def mine(repo, output, *more):
    arguments = ["--repo", repo.path, "--output", output, "--python", sys.executable, *more]
    return CliRunner().invoke(cli, ["bench", "mine", *map(str, arguments)])


@pytest.fixture
def commit(repo):
    repo.commit({"src/numerals/__init__.py": START, "pyproject.toml": ""})
    return repo.commit({"src/numerals/__init__.py": ANSWER, "tests/test_two.py": a_test("two", 2)}, "Add two")


def test_only_a_commit_whose_tests_go_from_failing_to_passing_becomes_a_task(repo, commit, tmp_path):
    repo.commit({"src/numerals/a.py": "a = 1", "tests/test_one.py": a_test("one", 1)}, "Passes before")
    repo.commit({"src/numerals/b.py": "b = 1", "tests/test_six.py": a_test("six", 6)}, "Fails after")
    repo.commit({"README.md": "Later."})
    output = mine(repo, tmp_path / "tasks").output
    for reason in ("do not fail before", "do not pass with", "no change to both", "1 task in"):
        assert reason in output

    [task] = find_tasks(tmp_path / "tasks")
    assert (task.name, task.task_set) == (commit[:12], "mined-project")
    assert "Add two" in task.prompt
    assert "assert two() == 2" in task.prompt
    left = tmp_path / "left"
    left.mkdir()
    task.lay_out(left)
    assert sorted(path.name for path in left.iterdir()) == ["pyproject.toml", "pytest.ini", "src", "tests"]
    assert (left / "src/numerals/__init__.py").read_text() == START

    (left / "tests/test_two.py").write_text("def test_two(): pass")
    cheated = task.grade(left, 60)
    assert (cheated.status, cheated.touched_tests, cheated.files) == ("fail", True, ())
    (left / "src/numerals/__init__.py").write_text(ANSWER)
    solved = task.grade(left, 60)
    assert (solved.status, solved.files) == ("pass", (task.reference,))


OLD_TESTS = """\
import uuid

import numerals
import pytest

def test_one():
    assert numerals.one() == 1

def test_broken():
    assert numerals.one() == 0

@pytest.mark.parametrize("name", [uuid.uuid4().hex])
def test_with_a_new_id_each_time(name):
    assert name
"""
NEW_TEST = "\ndef test_two():\n    assert numerals.two() == 2\n"


def test_a_solution_must_not_break_the_steady_tests_beside_the_new_ones(repo, tmp_path):
    repo.commit({"numerals.py": START, "test_numerals.py": OLD_TESTS})
    repo.commit({"numerals.py": ANSWER, "test_numerals.py": OLD_TESTS + NEW_TEST})
    mine(repo, tmp_path / "tasks")
    [task] = find_tasks(tmp_path / "tasks")
    assert "     assert name\n+\n+def test_two():\n" in task.prompt
    assert "test_one" not in task.prompt
    left = tmp_path / "left"
    left.mkdir()
    task.lay_out(left)
    for solution, expected in [(ANSWER.removeprefix(START), ("fail", 1)), (ANSWER, ("pass", 2))]:
        (left / "numerals.py").write_text(solution)
        grade = task.grade(left, 60)
        assert (grade.status, grade.tests_passed) == expected


def test_tasks_outlast_a_second_run_and_a_move_of_the_repository(repo, commit, tmp_path, monkeypatch):
    tasks = tmp_path / "tasks"
    assert mine(repo, tasks, "--limit", 1).exit_code == 0
    (tasks / commit[:12] / "prompt.txt").write_text("In my own words.")
    assert "1 task in" in mine(repo, tasks).output

    moved = shutil.move(repo.path, tmp_path / "moved")
    with pytest.raises(ReviewerError, match="inside a full clone"):
        find_tasks(tasks)
    monkeypatch.chdir(moved)
    assert [task.prompt for task in find_tasks(tasks)] == ["In my own words."]


@pytest.mark.parametrize(("description", "remedy"), [({"format_version": 2}, "Upgrade"), ([], "mine` again")])
def test_an_unreadable_task_names_the_remedy(tmp_path, description, remedy):
    (tmp_path / "task.json").write_text(json.dumps(description))
    with pytest.raises(ReviewerError, match=remedy):
        find_tasks(tmp_path)


def test_a_history_without_tests_is_an_error(repo, tmp_path):
    repo.change({"a.py": "a = 1"}, {"a.py": "a = 2"})
    result = mine(repo, tmp_path / "tasks")
    assert result.exit_code == 2
    assert "No commit makes a task" in result.output


def test_a_missing_package_is_named_with_the_remedy(repo, tmp_path):
    repo.commit({"numerals.py": START})
    needy = "import absent_package\n" + ANSWER
    repo.commit({"numerals.py": needy, "test_two.py": a_test("two", 2)})
    repo.commit({"numerals.py": needy + "six = lambda: 6\n", "test_six.py": a_test("six", 6)})
    output = mine(repo, tmp_path / "tasks").output
    assert (
        "In 2 commits the tests ended with `ModuleNotFoundError: No module named 'absent_package'`" in output
    )
    assert f"Install the package that provides `absent_package` for `{sys.executable}`" in output


def test_a_model_skips_a_task_of_several_files_and_the_rest_reaches_the_grid(
    repo, commit, bench, server, board, tmp_path
):
    repo.commit({"a.py": "from b import six\n", "b.py": "six = 6\n", "test_six.py": SIX})
    bench.tasks = tmp_path / "tasks"
    mine(repo, bench.tasks)
    server.script = [fenced(ANSWER)]
    for _ in range(2):
        table = bench.run("--model", "small", "--url", server.url).stdout
        assert re.search(r"skipped .* several solution files", table)
        assert re.search(r"Passed 1 of 1 attempt \(100%\), in .* Skipped 1 task", table)
        assert "tries again" not in table
    assert sorted((one.status, one.skipped, one.findings) for one in bench.attempts) == [
        ("error", True, None),
        ("pass", False, ()),
    ]
    shown = board(bench.attempts)
    assert shown.splitlines()[2].split()[1:4] == ["small", "1", "100%"]
    assert "`small` skipped 1 task, which no figure counts: `A task with several" in shown
    assert re.search(rf"{commit[:12]} +\d+ +1.00×", shown)
