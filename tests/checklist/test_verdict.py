import sys

import pytest

CODE = "def double(x):\n    return x * 2\n"
TEST = "from calc import double\n\n\ndef test_double():\n    assert double(2) == 4\n"


@pytest.fixture
def project(repo):
    repo.commit({"calc.py": CODE, "test_calc.py": TEST})
    return repo


def branch_with(project, files):
    project.branch()
    project.commit(files)
    return project


def test_a_failing_test_blocks(project):
    review = branch_with(project, {"calc.py": CODE.replace("2", "3")}).review()
    assert review.verdict == "blocked"
    assert (review.checklist[0].title, review.checklist[0].path) == ("Failing test", "test_calc.py")


def test_an_outlier_needs_close_review(project):
    project.history([2] * 25)
    large = "".join(f"name{n} = {n}\n" for n in range(30))
    assert branch_with(project, {"large.py": large}).review(tests=False).verdict == "close-review"


def test_a_change_below_the_median_is_light(project):
    project.history([5] * 25)
    assert (
        branch_with(project, {"calc.py": CODE.replace("x * 2", "x + x")}).review().verdict == "light-review"
    )


def test_a_change_above_the_median_is_standard(project):
    project.history([1] * 25)
    assert branch_with(project, {"calc.py": CODE + "a = b = c = 1\n"}).review().verdict == "standard-review"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [(CODE + "# Twice.\n", "light-review"), (CODE.replace("x * 2", "x + x"), "standard-review")],
)
def test_without_a_baseline_only_a_cosmetic_change_is_light(project, code, verdict):
    assert branch_with(project, {"calc.py": code}).review().verdict == verdict


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({}, {"tests": False}),
        ({}, {"test_command": f'"{sys.executable}" -c pass'}),
        ({"setup.cfg": "[metadata]\n"}, {}),
        ({"native.rs": "fn main() {}\n"}, {}),
    ],
    ids=["tests not run", "exit code only", "config changed", "source not measured"],
)
def test_what_rules_out_a_light_review(project, files, options):
    review = branch_with(project, {"calc.py": CODE + "# Twice.\n", **files}).review(**options)
    assert review.verdict == "standard-review"


SMALL_EDIT = {"calc.py": CODE.replace("x * 2", "x + x")}


def test_a_flaky_test_rules_out_a_light_review(project, tmp_path):
    once = f"import os\ndef test_b(p={str(tmp_path / 'ran')!r}): assert os.path.exists(p) or os.mkdir(p)"
    project.commit({"test_b.py": once})
    project.history([5] * 25)
    review = branch_with(project, SMALL_EDIT).review()
    assert (review.tests.status, review.verdict) == ("passed", "standard-review")


def test_a_stage_that_was_not_done_rules_out_a_light_review(project):
    project.commit({"reviewer.toml": "coverage = false"})
    project.history([5] * 25)
    review = branch_with(project, SMALL_EDIT).review()
    assert (review.tests.status, review.verdict) == ("passed", "standard-review")


def test_source_that_no_suite_covers_rules_out_a_light_review(project):
    project.commit({"static/menu.js": "let a = 1\n"})
    project.history([5] * 25)
    review = branch_with(project, {"static/menu.js": "let a = 1;\n"}).review()
    assert (review.tests.status, review.verdict) == ("passed", "standard-review")
    assert [entry.paths for entry in review.incomplete] == [("static/menu.js",)]
