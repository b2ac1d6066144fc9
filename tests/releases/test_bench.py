"""Benchmark results and mined tasks that a release wrote are still of use."""

import json
import shlex
import sys

import pytest

from tests.releases.shapes import assert_keys_kept, key_types
from tests.support.bench_runs import RIGHT, Bench

# The fewest solved attempts that make a baseline.
ENOUGH = 19


def agent(answer, target):
    """An agent that copies `answer`, and leaves a line beside it each time."""
    return f"cp {shlex.quote(str(answer))} {target} && echo >> {shlex.quote(f'{answer}.runs')}"


def runs_of(answer):
    return len(answer.with_name(f"{answer.name}.runs").read_text().splitlines())


@pytest.fixture
def answer(tmp_path):
    (tmp_path / "answer.py").write_text(RIGHT)
    return tmp_path / "answer.py"


@pytest.fixture
def bench(release, answer, tmp_path):
    """Results of the release: one task solved, and one failed."""
    bench = Bench(tmp_path).task("double").task("impossible", tests="def test_no():\n    assert False\n")
    attempts = release.json(*arguments(bench, answer))
    assert [attempt["status"] for attempt in attempts] == ["pass", "fail"]
    return bench


def arguments(bench, answer, *more):
    return bench.arguments("--python", sys.executable, "--agent-command", agent(answer, "solution.py"), *more)


def test_results_give_the_same_board_and_a_run_resumes_from_them(release, new, bench, answer):
    before = release.json("bench", "board", bench.results)
    after = new.json("bench", "board", bench.results)
    assert_keys_kept(key_types(before), key_types(after))
    assert only_keys_of(before, after) == before

    stored = bench.results.read_text()
    attempts = new.json(*arguments(bench, answer, "--task=double", "--attempts=2"))
    assert runs_of(answer) == 3
    assert [attempt["status"] for attempt in attempts] == ["pass", "pass"]
    assert bench.results.read_text().startswith(stored)

    old_line, _, new_line = map(json.loads, bench.results.read_text().splitlines())
    assert only_keys_of(old_line, attempts[0]) == old_line
    assert_keys_kept(key_types(old_line), key_types(new_line))


def only_keys_of(before, after):
    """`after`, without the keys that were added since `before`."""
    if isinstance(before, dict) and isinstance(after, dict):
        return {key: only_keys_of(before[key], after[key]) for key in before if key in after}
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return list(map(only_keys_of, before, after))
    return after


def test_results_serve_as_a_baseline(release, new, answer, repo, tmp_path):
    bench = Bench(tmp_path).task("double")
    release.run(*arguments(bench, answer))
    # Copies of the one attempt, since grading each anew would take a pytest run.
    solved = json.loads(bench.results.read_text())
    copies = [json.dumps(solved | {"task": f"double-{number}"}) + "\n" for number in range(ENOUGH)]
    bench.results.write_text("".join(copies))
    repo.change({"calc.py": "a = 1\n"}, {"table.py": "".join(f"v{n} = {n}\n" for n in range(200))})

    review = ["review", "--no-tests", "--no-history", "--baseline", bench.results]
    before = release.json(*review, cwd=repo.path)
    after = new.json(*review, cwd=repo.path)
    assert before["outliers"][0]["source"] == "benchmark"
    assert only_keys_of(before["outliers"], after["outliers"]) == before["outliers"]
    assert after["baselines"][0]["samples"] == ENOUGH
    assert after["checklist"][0]["id"] == before["checklist"][0]["id"]


def test_mined_tasks_run_and_grade(release, new, answer, repo, tmp_path):
    repo.commit({"calc.py": "def double(n):\n    return n\n"})
    test = "from calc import double\n\ndef test_two():\n    assert double(2) == 4\n"
    repo.commit({"calc.py": RIGHT, "tests/test_calc.py": test}, "Double it")
    tasks = tmp_path / "tasks"
    release.run("bench", "mine", "--output", tasks, "--python", sys.executable, cwd=repo.path)

    agents = ["--agent-command", agent(answer, "calc.py"), "--agent-command", "echo 'x = 1' >> calc.py"]
    right, wrong = new.json("bench", "run", "--tasks", tasks, *agents, cwd=tmp_path)
    assert (right["status"], wrong["status"]) == ("pass", "fail")

    (description,) = tasks.glob("*/task.json")
    reference = json.loads(description.read_text())["reference"]
    assert right["churn"] == reference["added"] + reference["deleted"] > 0
