import pytest

from reviewer.bench.tasks.find import find_tasks
from tests.bench.shipped_answers import RIGHT, SLIPS

TASKS = {task.name: task for task in find_tasks(None)}


def test_there_are_24_and_a_third_are_repairs():
    assert TASKS.keys() == RIGHT.keys()
    assert (len(TASKS), len(TASKS.keys() - SLIPS.keys())) == (24, 8)


@pytest.mark.parametrize("name", TASKS)
def test_a_wrong_answer_fails_and_the_right_one_passes(name, tmp_path):
    task, solution = TASKS[name], tmp_path / "solution.py"
    task.lay_out(tmp_path)
    if name in SLIPS:
        solution.write_text(RIGHT[name].replace(*SLIPS[name]))
    wrong = task.grade(tmp_path, 60)
    assert wrong.status == "fail"
    assert wrong.tests_passed, "a near miss, which only the edges of the specification tell apart"
    solution.write_text(RIGHT[name])
    assert task.grade(tmp_path, 60).status == "pass"
