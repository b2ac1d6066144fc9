"""`--coverage`: a job's Cobertura or LCOV report, with nothing run."""

import subprocess
import sys

import pytest

from reviewer import ReviewerError
from tests.gate.test_untested_change import AFTER, BEFORE, POSITIVE

RUST = "use calc;\n\nfn sign(x: i32) -> i32 {\n\tif x < 0 {\n\t\treturn -1;\n\t}\n\t1\n}\n"


def lcov(path, hits):
    rows = [f"DA:{line},{times}" for line, times in hits.items()]
    return "\n".join(["TN:", f"SF:{path}", *rows, "end_of_record", ""])


def cobertura(path, hits, source=""):
    lines = "".join(f'<line number="{line}" hits="{times}"/>' for line, times in hits.items())
    classes = f'<class filename="{path}"><lines>{lines}</lines></class>'
    return f"<coverage><sources><source>{source}</source></sources><classes>{classes}</classes></coverage>"


@pytest.fixture
def review_with(repo, tmp_path):
    def review(*reports):
        for number, report in enumerate(reports):
            content = report if isinstance(report, bytes) else report.encode()
            (tmp_path / f"coverage-{number}").write_bytes(content)
        return repo.review(tests=False, history=False, coverage=tmp_path / "coverage-*")

    return review


def untested(review):
    return [(found.path, found.message) for found in review.findings if found.check == "untested-change"]


def left_out(review):
    return [(entry.why, entry.paths) for entry in review.incomplete if "changed lines" in entry.what]


@pytest.mark.parametrize("kind", ["xml", "lcov"])
def test_coverage_pys_reports_give_what_our_own_trace_does(repo, tmp_path, kind):
    before = {"src/calc.py": BEFORE, "test_calc.py": POSITIVE, "pytest.ini": "[pytest]\npythonpath = src\n"}
    repo.change(before, {"src/calc.py": AFTER})
    report = tmp_path / "report"
    job = [sys.executable, "-m", "pytest", "-p", "pytest_cov", "--cov=src", f"--cov-report={kind}:{report}"]
    subprocess.run(job, cwd=repo.path, capture_output=True, check=True)
    expected = [("src/calc.py", "No test ran 3 changed statements in `sign` (lines 3, 4 and 5).")]
    assert untested(repo.review(tests=False, coverage=report)) == untested(repo.review()) == expected


@pytest.mark.parametrize(
    "report",
    [
        lcov("a/calc/sign.rs", {4: 1, 5: 0}),
        lcov("/home/runner/work/shop/shop/a/calc/sign.rs", {4: 1, 5: 0}),
        lcov("example.com/shop/a/calc/sign.rs", {4: 1, 5: 0}),
        "\ufeff" + lcov("D:\\a\\shop\\a\\calc\\sign.rs", {4: 1, 5: 0}).replace("\n", "\r\n"),
        cobertura("calc/sign.rs", {4: 1, 5: 0}, source="/work/shop/a"),
        cobertura("./calc/sign.rs", {4: 1, 5: 0}, source="a"),
    ],
    ids=["relative", "absolute", "module path", "Windows", "source", "relative source"],
)
def test_a_file_in_any_language_is_found_beside_its_namesake(repo, review_with, report):
    repo.change({}, {"a/calc/sign.rs": RUST, "b/calc/sign.rs": RUST})
    assert untested(review_with(report)) == [("a/calc/sign.rs", "No test ran 1 changed line (5).")]


def test_a_line_ran_if_any_report_says_so(repo, review_with):
    repo.change({}, {"sign.rs": RUST})
    review = review_with(lcov("sign.rs", {5: 0, 7: 0}), cobertura("sign.rs", {5: 2, 7: 0}))
    assert untested(review) == [("sign.rs", "No test ran 1 changed line (7).")]


@pytest.mark.parametrize(
    ("report", "why"),
    [
        (lcov("other.py", {1: 0}), "does not have that file"),
        (lcov("calc.py", {3: 0}), "does not have that file"),
        (lcov("a/calc.py", {3: 0, 90: 0}), "longer version"),
    ],
    ids=["absent", "ambiguous", "stale"],
)
def test_a_file_that_the_report_does_not_settle_is_unknown(repo, review_with, report, why):
    repo.change({"a/calc.py": BEFORE, "b/calc.py": BEFORE}, {"a/calc.py": AFTER})
    review = review_with(report)
    ((reason, paths),) = left_out(review)
    assert (untested(review), paths) == ([], ("a/calc.py",))
    assert why in reason


@pytest.mark.parametrize(
    ("reports", "cause"),
    [
        ([], "There is no coverage report"),
        ([""], "holds no file"),
        (["<testsuite/>"], "holds no file"),
        (["<coverage>"], "cannot be read"),
        (["SF:a.py\nDA:1"], "cannot be read"),
        ([lcov("calc.py", {3: 0}).encode("utf-16")], "is not UTF-8"),
    ],
)
def test_a_bad_report_is_refused_with_its_cause(repo, review_with, reports, cause):
    repo.change({"calc.py": BEFORE}, {"calc.py": AFTER})
    with pytest.raises(ReviewerError, match=cause):
        review_with(*reports)
