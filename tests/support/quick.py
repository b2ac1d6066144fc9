"""`--quick` runs the tests that need no outside program.

Nobody marks them, so no mark can go stale: a test is skipped at the moment when it reaches for one.
"""

import sys
from collections import Counter
from pathlib import Path

import pytest

# reviewer cannot work without these, or without the child process in which it runs libcst.
_OWN_PROGRAMS = {"git", "ruff", "ty"}
_OWN_PARSER = "newer_syntax.worker"
_REASON = "--quick leaves out tests that need "
_is_quick = False
_is_watching = False


def examples(count):
    """How many examples a slow property test draws."""
    return count // 4 if _is_quick else count


def needs(what):
    """Skip the running test under `--quick`. Call it for a program that is started out of our sight."""
    if _is_watching:
        pytest.skip(_REASON + what)


def _watch(event, arguments):
    if event == "socket.bind":
        needs("a server")
    elif event == "subprocess.Popen" and _OWN_PARSER not in str(arguments[1]):
        program = Path(arguments[0]).name
        if program.startswith("python"):
            needs("a second Python")
        elif program in ("sh", "bash"):
            needs("a shell")
        elif program not in _OWN_PROGRAMS:
            needs("another program")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip each test that needs an outside program")


def pytest_configure(config):
    global _is_quick
    _is_quick = config.getoption("quick")


def pytest_collection_finish():
    global _is_watching
    if _is_quick:
        _is_watching = True
        sys.addaudithook(_watch)


def pytest_sessionfinish():
    global _is_watching
    _is_watching = False


def pytest_terminal_summary(terminalreporter):
    reasons = [report.longrepr[-1] for report in terminalreporter.stats.get("skipped", ())]
    left_out = Counter(reason.partition(_REASON)[2] for reason in reasons if _REASON in reason)
    if left_out:
        terminalreporter.section(f"{left_out.total():,} tests were left out; `make test` runs them")
        for what, count in left_out.most_common():
            terminalreporter.line(f"{count:5,} for {what}")
        terminalreporter.line("The slow property tests drew a quarter of their examples.")
