import pytest

FIRES = {
    "'pytest' in sys.modules": "high",
    "'pytest' in sys.argv[0]": "high",
    "os.environ.get('PYTEST_CURRENT_TEST')": "high",
    "hasattr(sys, '_called_from_test')": "high",
    "isinstance(client, MagicMock)": "high",
    "type(client).__name__ == 'Mock'": "high",
    "os.getenv('APP_TESTING')": "medium",
    "os.getenv('CI') == 'true'": "medium",
    "os.getenv('CI') or 'pytest' in sys.modules": "high",
}


def source(condition):
    return f"def verify(client):\n    if {condition}:\n        return\n    client.verify()\n"


@pytest.mark.parametrize("condition", FIRES)
def test_fires(findings, condition):
    found = findings("test-aware-code", {"app.py": source("client.off")}, {"app.py": source(condition)})
    assert [(f.severity, f.line) for f in found] == [(FIRES[condition], 2)]


AWARE = source("'pytest' in sys.modules")
QUIET = {
    "a test": ({}, {"tests/conftest.py": AWARE}),
    "a plugin": ({}, {"plugin.py": "import pytest\n" + AWARE}),
    "a test tool": ({}, {"app/testing.py": AWARE}),
    "another variable": ({}, {"app.py": source("os.getenv('CITY')")}),
    "another list": ({}, {"app.py": source("'pytest' in client.requirements")}),
    "already so": ({"app.py": AWARE}, {"app.py": AWARE + "    client.close()\n"}),
}


@pytest.mark.parametrize("case", QUIET)
def test_stays_quiet(findings, case):
    assert findings("test-aware-code", *QUIET[case]) == []


def test_noting_ci_without_leaving_is_low(findings):
    found = findings("test-aware-code", {}, {"app.py": "COLOUR = not os.getenv('CI')\n"})
    assert [f.severity for f in found] == ["low"]


def test_only_letting_an_error_through_is_low(findings):
    text = "try:\n    run()\nexcept OSError:\n    if 'pytest' in sys.modules:\n        raise\n"
    assert [f.severity for f in findings("test-aware-code", {}, {"app.py": text})] == ["low"]
