"""The test cases in one JUnit XML file, as the runner that wrote it means them."""

import codecs
import re
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from reviewer.runners.record import Result

# XML forbids these, and runners write them all the same: colour codes above all.
_FORBIDDEN = re.compile(
    rb"(?:\x1b|&#27;|&#x0*1[bB];)(?:\[[0-9;]*[A-Za-z])?|[\x00-\x08\x0b\x0c\x0e-\x1f]",
)
_SUITES = ("testsuites", "testsuite")
_PROBLEMS = ("failure", "error")
# Surefire's record of a failed attempt, in a test that then passed.
_FAILED_ATTEMPTS = ("flakyFailure", "flakyError")
# ctest counts these as failures, and yet writes them as skipped.
_CTEST_COULD_NOT_RUN = (
    "Unable to find executable",
    "Required Files Missing",
    "Fixture dependency failed",
    "Missing Configuration",
    "Failed to change working directory",
    "Insufficient resources",
)


class ReportedCase(NamedTuple):
    # Its class and its name, either of which may be empty.
    name: str
    result: Result
    # Whether it passed only after a failed attempt.
    is_flaky: bool = False
    # Whether a later case of the same name and suite passed. Only the exit code tells if that was a retry.
    has_passing_twin: bool = False


class Report(NamedTuple):
    cases: list[ReportedCase]
    is_cut_short: bool = False
    # The sum of its tests' times, if it gives them.
    seconds: float | None = None


def parse_report(content: bytes, run_succeeded: bool) -> Report:
    """Read a report, or raise ValueError. `run_succeeded` says that its command exited with 0."""
    if not content.strip():
        return Report([])
    root = _parse_xml(content)
    cases = []
    is_cut_short = False
    # Some runners nest suites, and some put cases straight under the root.
    for suite in root.iter():
        namesakes: dict[tuple[str, str | None], list[ReportedCase]] = {}
        for element in suite.findall("testcase"):
            case = _read_case(element)
            # pytest leaves such a case for the test that it was stopped in.
            if "name" not in element.attrib and not case.name and case.result.outcome == "passed":
                is_cut_short = True
                continue
            namesakes.setdefault((case.name, element.get("file")), []).append(case)
        for group in namesakes.values():
            cases += _merge_attempts(group, suite, run_succeeded)
    if not any(case.result.outcome == "failed" for case in cases):
        cases += _unlisted_failures(root)
    return Report(cases, is_cut_short, _seconds_of(root))


def _seconds_of(root: Element) -> float | None:
    try:
        return sum(float(case.attrib["time"]) for case in root.iter("testcase"))
    except (KeyError, ValueError):
        return None


def _parse_xml(content: bytes) -> Element:
    is_utf_16 = b"\0" in content[:4]
    if not is_utf_16:
        content = _FORBIDDEN.sub(b"", content.removeprefix(codecs.BOM_UTF8).lstrip())
    try:
        root = ElementTree.fromstring(content)
    except (SyntaxError, LookupError) as error:
        raise ValueError(str(error)) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in _SUITES:
        raise ValueError(f"its root is <{root.tag}>, not <testsuites> or <testsuite>")
    return root


def _read_case(element: Element) -> ReportedCase:
    name = "::".join(filter(None, [element.get("classname"), element.get("name")]))
    result = _result_of(element)
    is_flaky = result.outcome == "passed" and bool(_children(element, _FAILED_ATTEMPTS))
    return ReportedCase(name, result, is_flaky)


def _result_of(case: Element) -> Result:
    skipped = case.find("skipped")
    # node's `todo` is allowed to fail. Any other test that fails and is skipped too has failed.
    if skipped is not None and skipped.get("type") == "todo":
        return Result("skipped")
    problems = _children(case, _PROBLEMS)
    if problems:
        return Result("failed", _message_of(problems[0]), case.get("file"))
    status = case.get("status", "").lower()
    if status in ("fail", "failed", "failure", "error"):
        return Result("failed", f"its status is {status}", case.get("file"))
    if skipped is not None and status == "notrun" and _message_of(skipped).startswith(_CTEST_COULD_NOT_RUN):
        return Result("failed", case.findtext("system-out") or _message_of(skipped))
    if skipped is not None or status in ("notrun", "disabled", "skipped"):
        return Result("skipped")
    return Result("passed")


def _merge_attempts(namesakes: list[ReportedCase], suite: Element, run_succeeded: bool) -> list[ReportedCase]:
    """Return one case if these are attempts at one test, and all of them if they are different tests."""
    *earlier, last = namesakes
    if not earlier or not last.name:
        return namesakes
    outcomes = {case.result.outcome for case in earlier}
    last_passed = last.result.outcome == "passed"
    # pytest's plugins write a failed attempt as an empty case.
    if suite.get("name") == "pytest" and outcomes == {"passed"}:
        return [last._replace(is_flaky=last_passed)]
    # gotestsum writes each attempt as it ended.
    if outcomes == {"failed"} and last_passed:
        if run_succeeded:
            return [last._replace(is_flaky=True)]
        return [earlier[0]._replace(has_passing_twin=True), *namesakes[1:]]
    return namesakes


def _unlisted_failures(root: Element) -> list[ReportedCase]:
    """Find a suite that reports an error and lists no case for it, as one that crashed does."""
    suites = [element for element in root.iter() if element.tag in _SUITES]
    # The innermost first, since those around it repeat its counts.
    for suite in reversed(suites):
        name = suite.get("name") or "unnamed suite"
        problems = _children(suite, _PROBLEMS)
        if problems:
            return [ReportedCase(name, Result("failed", _message_of(problems[0])))]
        listed = sum(element.tag in (*_PROBLEMS, *_FAILED_ATTEMPTS) for element in suite.iter())
        if _count(suite, "errors") + _count(suite, "failures") > listed:
            return [ReportedCase(name, Result("failed", "the suite reports errors"))]
    return []


def _count(suite: Element, attribute: str) -> float:
    return float(suite.get(attribute) or 0)


def _children(element: Element, tags: tuple[str, ...]) -> list[Element]:
    return [child for child in element if child.tag in tags]


def _message_of(element: Element) -> str:
    return element.get("message") or element.text or ""
