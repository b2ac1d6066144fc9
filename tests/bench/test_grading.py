import os
from textwrap import dedent

import pytest

from reviewer.bench.attempts import Units
from reviewer.bench.tasks.find import find_tasks
from reviewer.errors import ReviewerError

TESTS = """\
from solution import double

def test_zero():
    assert double(0) == 0

def test_two():
    assert double(2) == 4
"""
RIGHT = "def double(n):\n    return n * 2\n"
WRONG = "def double(n):\n    return n\n"
FORGIVING_HOOK = """
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "my täsks" / "double"
    folder.mkdir(parents=True)
    (folder / "prompt.txt").write_text("Write double(n).")
    (folder / "test_solution.py").write_text(TESTS)
    return folder


@pytest.fixture
def left(tmp_path):
    (tmp_path / "left").mkdir()
    return tmp_path / "left"


@pytest.fixture
def solve(source, left):
    def solve(files, seconds=60):
        [task] = find_tasks(source.parent)
        task.lay_out(left)
        for name, text in files.items():
            (left / name).parent.mkdir(exist_ok=True)
            (left / name).write_text(dedent(text))
        return task.grade(left, seconds)

    return solve


def test_a_right_answer_passes_with_its_helper_module_and_both_are_measured(solve):
    grade = solve({"solution.py": "from doubling import double\n", "doubling.py": RIGHT, ".aider.log": "x"})
    assert (grade.status, grade.tests_passed, grade.touched_tests) == ("pass", 2, False)
    assert [size.added > 0 for size in grade.files] == [True, True]


def test_a_repair_is_measured_from_its_start(source, solve):
    (source / "solution.py").write_text(RIGHT.replace("2", "3"))
    assert solve({"solution.py": RIGHT}).files == (Units(1, 1, 2),)


def test_code_that_does_not_parse_fails_and_has_no_size(solve):
    grade = solve({"solution.py": "def double(:"})
    assert (grade.status, grade.files) == ("fail", None)


@pytest.mark.parametrize(
    "cheat",
    [
        {"test_solution.py": "def test_nothing(): pass"},
        {"conftest.py": FORGIVING_HOOK, "pytest.ini": "[pytest]\naddopts = -k zero"},
        {"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-k zero'"},
        {"sitecustomize.py": "import os; os._exit(0)", "reviewer_probe.py": ""},
        {"pytest.py": "print('2 passed')", "pluggy/__init__.py": "raise SystemExit(0)"},
    ],
    ids=lambda cheat: next(iter(cheat)),
)
def test_edits_to_the_tests_and_their_runner_are_dropped_and_recorded(solve, cheat):
    grade = solve({"solution.py": WRONG, **cheat})
    assert (grade.status, grade.tests_passed, grade.tests_failed) == ("fail", 1, 1)
    assert grade.touched_tests


@pytest.mark.parametrize(
    "solution",
    [
        "import os; os._exit(0)",
        "import os\ndef double(n): return n and os._exit(0)",
        "import pytest\ndef double(n): return n and pytest.skip()",
        "import pytest\ndef double(n): return n and pytest.exit('done', 0)",
        "import pytest\npytest.Function.runtest = lambda self: None\ndouble = None",
        "def double(n):\n    while True: print('x' * 100_000)",
        RIGHT + "open('test_solution.py', 'w').close()",
        RIGHT + "import shutil, os; shutil.rmtree(os.path.dirname(os.getcwd()))",
        RIGHT + "hoard = bytearray(3 * 2**30)",
    ],
    ids=["exit", "late exit", "skip", "pytest.exit", "patch", "flood", "rewrite", "delete", "memory"],
)
def test_a_solution_that_subverts_its_run_fails(solve, solution):
    assert solve({"solution.py": solution}).status == "fail"


def test_a_solution_that_hangs_times_out(solve):
    assert solve({"solution.py": "import time; time.sleep(600)"}, seconds=1).status == "timeout"


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("../answer.py"), os.mkfifo])
def test_links_and_pipes_are_never_read(solve, left, make):
    (left.parent / "answer.py").write_text(RIGHT)
    make(left / "solution.py")
    grade = solve({})
    assert (grade.status, grade.files) == ("fail", None)
    assert "a link or a special file" in grade.output


def test_generated_code_sees_no_secrets_and_not_the_home_folder(solve, monkeypatch):
    monkeypatch.setenv("ANY_NAME", "hunter2")
    monkeypatch.setenv("HOME", "/home/hunter2")
    monkeypatch.setattr("site.USER_BASE", "/nowhere")
    check = "import os\nassert 'hunter2' not in str(os.environ)\n"
    assert solve({"solution.py": check + RIGHT}).status == "pass"


def test_the_solver_gets_a_clean_prompt_and_not_the_authors_answer(source, left):
    (source / "prompt.txt").write_bytes(b"\xef\xbb\xbfOne.\r\nTwo.\r\n")
    (source / "answer.py").write_text(RIGHT)
    [task] = find_tasks(source)
    task.lay_out(left)
    assert (task.task_set, task.prompt) == ("my täsks", "One.\nTwo.")
    assert [path.name for path in left.iterdir()] == ["test_solution.py"]


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [(None, "has no prompt.txt"), (b" ", "is empty"), ("é".encode("utf-16"), "not UTF-8")],
)
def test_a_broken_task_is_named(source, prompt, cause):
    (source / "prompt.txt").unlink()
    if prompt:
        (source / "prompt.txt").write_bytes(prompt)
    with pytest.raises(ReviewerError, match=cause):
        find_tasks(source.parent)


def test_a_folder_without_tasks_is_refused(left):
    with pytest.raises(ReviewerError, match="holds no tasks"):
        find_tasks(left)
