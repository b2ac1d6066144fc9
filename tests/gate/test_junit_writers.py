"""Reports, read as the runners that write them mean them."""

import shutil

import pytest

from reviewer.gate.judge import judge
from reviewer.runners.junit import read_reports

PASSED = '<testcase classname="calc" name="sum"/>'
OTHER = '<testcase classname="calc" name="other"/>'


def case(inside):
    return f'<testcase classname="calc" name="sum">{inside}</testcase>'


def suite(*cases, attributes=""):
    return f"<testsuite {attributes}>{''.join(cases)}</testsuite>"


FAILED = case('<failure message="no"/>')
TODO = case('<skipped type="todo"/><failure/>')


@pytest.fixture
def read(tmp_path):
    def read(report, **options):
        (tmp_path / "report.xml").write_text(report)
        return read_reports([tmp_path / "report.xml"], **options)

    return read


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        pytest.param(suite(OTHER, TODO, attributes='failures="1"'), ("passed", 1, 0), id="todo"),
        pytest.param(suite(OTHER, TODO, attributes='failures="2"'), ("failed", 1, 1), id="todo and a crash"),
        pytest.param(suite(case("<skipped/><error/>")), ("failed", 0, 1), id="a skip's teardown fails"),
        pytest.param(suite(case("<skipped/><failure/>")), ("failed", 0, 1), id="subtests skip and fail"),
        pytest.param(suite('<testcase classname="" name=""/>'), ("passed", 1, 0), id="empty name"),
        pytest.param(suite(PASSED, '<testcase time="0"/>'), ("unconfirmed", 1, 0), id="cut short"),
        pytest.param(f'<testsuites errors="1">{suite(PASSED)}</testsuites>', ("failed", 1, 1), id="root"),
        pytest.param(suite(PASSED, "<error>crash</error>"), ("failed", 1, 1), id="the suite's own error"),
        pytest.param(suite('<testcase name="a" status="fail"/>'), ("failed", 0, 1), id="status alone"),
        pytest.param(suite(OTHER, FAILED, attributes='xmlns="urn:x"'), ("failed", 1, 1), id="xmlns"),
        pytest.param('\n<?xml version="1.0"?>' + suite(PASSED), ("passed", 1, 0), id="blank first line"),
        pytest.param(suite(case("<system-out>\x1b[1m\0&#27;</system-out>")), ("passed", 1, 0), id="escape"),
        pytest.param(suite(case("<failure/><rerunFailure/>")), ("failed", 0, 1), id="surefire gives up"),
        pytest.param(
            suite(PASSED, PASSED, FAILED, attributes='name="pytest"'), ("failed", 0, 1), id="reruns"
        ),
        pytest.param(suite(suite(FAILED), suite(PASSED)), ("failed", 1, 1), id="namesakes in two suites"),
        pytest.param(suite(PASSED, FAILED), ("failed", 1, 1), id="a pass and then a failure"),
    ],
)
def test_what_a_report_means(read, report, expected):
    tests = judge(read(report, run_succeeded=True))
    assert (tests.status, tests.passed, len(tests.failed)) == expected


@pytest.mark.parametrize(
    "report",
    [
        pytest.param(suite(case("<flakyFailure/>"), attributes='failures="1"'), id="surefire"),
        pytest.param(suite(PASSED, PASSED, attributes='name="pytest"'), id="pytest-rerunfailures"),
        pytest.param(suite(FAILED, FAILED, PASSED, attributes='failures="2"'), id="gotestsum"),
    ],
)
def test_a_pass_on_a_retry_is_flaky(outcome_of, report):
    tests = outcome_of({"a.xml": report}, test_command="cp a.xml b.xml", junit="b.xml")
    assert (tests.status, tests.passed) == ("passed", 1)
    assert tests.flaky == ("calc::sum",)


def test_without_an_exit_code_a_failure_and_a_pass_may_be_two_tests(read):
    record = read(suite(FAILED, PASSED))
    assert record.having("failed") == ["calc::sum"]
    assert "counts as a retry only when" in record.notes[0]


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_nodes_own_report(outcome_of):
    source = r"""
        const { test } = require("node:test");
        test("later", { todo: true }, () => { throw Error("not yet"); });
        test("red", () => { throw Error("\x1b[31mwrong"); });
    """
    command = "node --test --test-reporter=junit > out.xml"
    tests = outcome_of({"a.test.js": source}, test_command=command, junit="out.xml")
    assert (tests.failed, tests.skipped, tests.failures[0].message) == (("test::red",), 1, "wrong")


@pytest.mark.skipif(not shutil.which("ctest"), reason="needs ctest")
def test_ctests_own_report(outcome_of):
    listed = """
        add_test(passes true)
        add_test(unbuilt ./nowhere)
        add_test(skips false)
        set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 1)
    """
    command = "ctest --output-junit out.xml || true"
    tests = outcome_of({"CTestTestfile.cmake": listed}, test_command=command, junit="out.xml")
    assert (tests.failed, tests.passed, tests.skipped) == (("unbuilt::unbuilt",), 1, 1)
