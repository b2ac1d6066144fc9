import pytest

CODE = "print(1)\n"

# The base, the change, the severity, and words from the message.
FIRES = {
    "a debug script": ({}, {"debug_login.py": CODE}, "medium", "`debug_login.py`"),
    "a backup": ({}, {"shop/cart.py.bak": CODE}, "medium", "cart.py.bak"),
    "an old copy": ({"shop/cart.py": "x = 1\n"}, {"shop/cart_old.py": CODE}, "medium", "cart_old.py"),
    "a summary": ({}, {"IMPLEMENTATION_SUMMARY.md": "Done.\n"}, "medium", "SUMMARY"),
    "a summary among others": (
        dict.fromkeys(["LOGIN_FIX.md", "PHASE_1_SUMMARY.md", "QA_REPORT.md"], "Done.\n"),
        {"IMPLEMENTATION_SUMMARY.md": "Done too.\n"},
        "low",
        "SUMMARY",
    ),
    "probes beside the tests": (
        {"tests/test_a.py": ""},
        {"test_x.py": CODE, "test_y.py": CODE},
        "medium",
        "`test_x.py` looks like a working file that nothing in the project refers to. Likewise `test_y.py`.",
    ),
}
QUIET = {
    "referred to": ({}, {"debug_login.py": CODE, "Makefile": "run:\n\tpython debug_login.py\n"}),
    "imported": ({}, {"debug_tools.py": CODE, "a.py": "import debug_tools\n"}),
    "a module": ({"shop/__init__.py": ""}, {"shop/debug.py": CODE}),
    "tests live at the root": ({}, {"test_x.py": CODE}),
    "ordinary docs": ({}, {"CHANGELOG.md": "New.\n", "docs/summary.md": "Hello.\n"}),
    "already there": ({"debug_login.py": CODE}, {"debug_login.py": CODE * 2}),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("scratch-file", before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("scratch-file", before, after) == []
