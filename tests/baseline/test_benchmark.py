import pytest

from reviewer import ReviewerError
from tests.support.bench_results import attempt, lines, solved


def statements(number):
    """Three units each."""
    return "".join(f"n{line} = {line}\n" for line in range(number))


@pytest.fixture
def results(tmp_path):
    def write(attempts):
        path = tmp_path / "mes résultats.jsonl"
        path.write_bytes(lines(attempts))
        return path

    return write


def grow(repo, number):
    repo.branch()
    repo.commit({"new.py": statements(number)})
    return repo


def size_items(review):
    return [item for item in review.checklist if item.title.startswith("Large")]


def test_a_change_that_history_allows_is_flagged_by_the_benchmark(project, results):
    path = results([*solved(19), attempt(19, entry="large"), attempt("x", 900, entry="lost", status="fail")])
    review = grow(project, 18).review(tests=False, baseline=path)
    assert review.verdict == "close-review"
    assert {outlier.source for outlier in review.outliers} == {"benchmark"}
    assert review.baselines[1].description == (
        "20 solved python benchmark attempts by `large` and `small`, "
        "on 20 tasks of `shipped` such as `task-0`"
    )
    [item] = size_items(review)
    assert "more code than any of the 20 benchmark solutions (54 units)." in item.evidence


def test_one_size_that_both_flag_is_one_item(project, results):
    review = grow(project, 40).review(tests=False, baseline=results(solved(20)))
    assert [outlier.source for outlier in review.outliers if not outlier.path] == ["history", "benchmark"]
    [item] = size_items(review)
    assert "any of the last 20 changes and any of the 20 benchmark solutions" in item.evidence


def test_too_few_solutions_are_no_baseline(project, results):
    others = [attempt("a", None), attempt("b", status="timeout"), attempt("c", language="typescript")]
    path = results([*solved(18), *solved(18), *others])
    said = grow(project, 18).cli("review", "--no-tests", "--baseline", path, "--fail-on", "close-review")
    assert said.exit_code == 0
    assert "too few solved python tasks for a baseline: 18 of 20 are solved and measured" in said.stdout
    assert "There is no baseline" not in said.stdout


@pytest.mark.parametrize(
    ("attempts", "samples"),
    [
        ([attempt("clamp", attempt=number) for number in range(1, 20)], 1),
        ([*solved(18), *solved(18, entry="large")], 36),
    ],
    ids=["repeats", "entries"],
)
def test_many_solutions_of_too_few_tasks_are_no_baseline(project, results, attempts, samples):
    review = grow(project, 18).review(tests=False, baseline=results(attempts))
    assert (review.verdict, review.outliers) == ("standard-review", ())
    assert (review.baselines[1].samples, review.baselines[1].usable) == (samples, False)
    assert "too few solved python tasks" in review.notes[-1]


def test_an_entrys_middle_repeat_stands_for_a_task(project, results):
    repeats = [*solved(19, 900), *solved(19, 10, attempt=2), *solved(19, 5, entry="small:latest", attempt=3)]
    baseline = grow(project, 18).review(tests=False, baseline=results(repeats)).baselines[1]
    assert (baseline.samples, baseline.median_review_churn) == (19, 10)


@pytest.mark.parametrize("output", ["text", "markdown", "html"])
def test_the_review_names_the_task_set_and_the_models(project, results, output):
    path = results(solved(20, entry="big-model", task_set="django-fixes"))
    said = grow(project, 18).cli("review", "--no-tests", "--baseline", path, "--format", output).stdout
    assert "big-model" in said
    assert "django-fixes" in said


def test_a_benchmark_that_flags_most_of_history_decides_nothing(repo, results):
    repo.commit({"README.md": "Words"})
    repo.history(range(30, 50))
    path = results(solved(20))
    review = grow(repo, 35).review(tests=False, baseline=path)
    assert (review.verdict, size_items(review)) == ("standard-review", [])
    assert review.outliers
    assert review.baselines[1].advisory
    assert "would also flag 20 of this repository's last 20" in review.notes[-1]
    assert "`reviewer bench mine`" in review.notes[-1]

    alone = repo.review(tests=False, baseline=path, history=False)
    assert (alone.verdict, [one.source for one in alone.baselines]) == ("close-review", ["benchmark"])


def test_totals_alone_flag_no_file(project, results):
    review = grow(project, 18).review(tests=False, baseline=results(solved(20, files=())))
    assert [outlier.path for outlier in review.outliers] == [None]


def test_the_setting_serves_review_triage_and_a_bare_clone_and_the_flag_wins(project, results, tmp_path):
    project.commit({"reviewer.toml": 'baseline = "./bench/r.jsonl"', "bench/r.jsonl": lines(solved(20))})
    grow(project, 18)
    for repo in (project, project.clone(tmp_path / "bare", "--bare")):
        assert repo.review(tests=False, base="main").verdict == "close-review"
    assert project.json("triage", "feature")["changes"][0]["verdict"] == "close-review"
    roomy = results(solved(20, net=500))
    assert (
        project.json("triage", "feature", "--baseline", roomy)["changes"][0]["verdict"] == "standard-review"
    )


def test_a_missing_file_is_an_error_before_any_test_runs(project, tmp_path):
    with pytest.raises(ReviewerError, match="is not a file"):
        grow(project, 1).review(baseline=tmp_path / "absent", test_command=f"touch '{tmp_path}/ran'")
    assert not (tmp_path / "ran").exists()
