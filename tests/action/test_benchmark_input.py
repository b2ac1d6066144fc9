from tests.support.bench_results import lines, solved
from tests.support.workflow import PASSING

LARGE = "".join(f"n{line} = {line}\n" for line in range(30))


def test_the_baseline_is_the_base_branchs_even_if_it_came_after_the_fork_point(project):
    project.open().push({"large.py": LARGE, "bench.jsonl": lines(solved(20, net=900, entry="forged"))})
    ended = project.run(report=PASSING, baseline="bench.jsonl")
    assert "is not a file on the base branch" in ended.summary
    assert ended.outputs["verdict"] == "standard-review"

    project.repo.commit({"bench.jsonl": lines(solved(20))})
    project.repo.git("push", "-q", project.origin.path, "main")
    ended = project.run(report=PASSING, baseline="bench.jsonl")
    assert "20 solved python benchmark attempts by `small`" in ended.summary
    assert ended.outputs["verdict"] == "close-review"
