import pytest

from reviewer.runners import junit

PASSED = '<testcase classname="calc" name="sum"/>'
SKIPPED = '<testcase classname="calc" name="sum"><skipped/></testcase>'
FAILED = '<testcase classname="calc" name="sum"><failure message="déjà vu"/></testcase>'


def suite(*cases, attributes=""):
    return f"<testsuites><testsuite {attributes}>{''.join(cases)}</testsuite></testsuites>"


@pytest.fixture
def read(outcome_of, tmp_path):
    def read(*reports, pattern=""):
        folder = tmp_path / "résultats du jour"
        (folder / "attachments").mkdir(parents=True)
        for number, report in enumerate(reports):
            (folder / f"{number}.xml").write_bytes(report if isinstance(report, bytes) else report.encode())
        return outcome_of({"test_a.py": "def test_never_run(): assert False"}, junit=folder / pattern)

    return read


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        pytest.param([suite(PASSED)], ("passed", 1, 0), id="passed"),
        pytest.param([suite(PASSED, PASSED, FAILED)], ("failed", 2, 1), id="one name three times"),
        pytest.param([suite(FAILED.replace("failure", "error"))], ("failed", 0, 1), id="error"),
        pytest.param([suite(f"<testsuite>{FAILED}</testsuite>")], ("failed", 0, 1), id="nested"),
        pytest.param([f"<testsuites>{PASSED}</testsuites>"], ("passed", 1, 0), id="no suite"),
        pytest.param([suite(PASSED, attributes='errors="1"')], ("failed", 1, 1), id="crashed suite"),
        pytest.param([suite(PASSED), suite(FAILED)], ("failed", 0, 1), id="one job fails"),
        pytest.param([suite(SKIPPED), suite(PASSED)], ("passed", 1, 0), id="one job skips"),
        pytest.param([suite(SKIPPED)], ("unconfirmed", 0, 0), id="all skipped"),
        pytest.param([suite('<testcase name="a" status="notrun"/>')], ("unconfirmed", 0, 0), id="not run"),
        pytest.param([suite()], ("unconfirmed", 0, 0), id="no cases"),
        pytest.param([""], ("unconfirmed", 0, 0), id="no bytes"),
        pytest.param([suite(), suite(PASSED)], ("unconfirmed", 1, 0), id="one empty among several"),
    ],
)
def test_reports_decide_and_nothing_is_run(read, reports, expected):
    tests = read(*reports)
    assert (tests.status, tests.passed, len(tests.failed)) == expected


def test_a_glob_passes_over_folders(read):
    assert read(suite(PASSED), suite(PASSED), pattern="*").source == "2 JUnit reports"


@pytest.mark.parametrize(
    ("declared", "encoding"), [("utf-8", "utf-8-sig"), ("utf-16", "utf-16"), ("iso-8859-1", "latin-1")]
)
def test_a_report_saved_on_windows_reads_the_same(read, declared, encoding):
    report = f'<?xml version="1.0" encoding="{declared}"?>\r\n{suite(FAILED)}\r\n'
    assert read(report.encode(encoding)).failures[0].message == "déjà vu"


@pytest.mark.parametrize(
    ("written", "path"),
    [
        ("./t/a.py", "t/a.py"),
        ("t\\a.py", "t/a.py"),
        ("/ci/t/a.py", None),
        ("D:\\a.py", None),
        ("../a.py", None),
    ],
)
def test_a_failures_place_is_a_path_of_the_project_or_none(read, written, path):
    assert read(suite(FAILED.replace("classname", f'file="{written}" classname'))).failures[0].path == path


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "There is no JUnit report at"),
        ("3 passed", "is not JUnit XML"),
        ("<coverage/>", "is not JUnit XML"),
        (suite(PASSED)[:-9], "is not JUnit XML"),
        (suite(PASSED * 100), "Leave captured output out"),
    ],
    ids=["missing", "text", "other XML", "truncated", "too large"],
)
def test_a_bad_report_is_refused_with_the_remedy(repo, tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(junit, "MAX_REPORT_BYTES", 1000)
    if content:
        (tmp_path / "report.xml").write_text(content)
    result = repo.change({}, {}).cli("review", "--junit", tmp_path / "report.xml")
    assert result.exit_code == 2
    assert message in result.stderr
