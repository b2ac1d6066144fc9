import pytest

USE = "def area(r):\n    return math.pi * r * r\n"

# The base, the change, the severity, and words from the message.
FIRES = {
    "no import": ({}, {"a.py": USE}, "high", "`math`"),
    "import removed": ({"a.py": "import math\n" + USE}, {"a.py": USE}, "high", "`math`"),
    "imported in another function": ({}, {"a.py": "def f():\n    import math\n" + USE}, "high", "`math`"),
    "one name in two files": ({}, {"a.py": USE, "b é.py": USE}, "high", "in 2 files"),
    "two names": (
        {},
        {"a.py": "print(cost, tax)\n"},
        "high",
        "`cost` is used, but not defined there. Likewise `tax`.",
    ),
    "an annotation": ({}, {"a.py": "def f(x: 'Shape'):\n    return x\n"}, "medium", "`Shape`"),
    "whatever the project's settings": ({"ruff.toml": "exclude = ['*']\n"}, {"a.py": USE}, "high", "`math`"),
}
QUIET = {
    "already so": ({"a.py": USE}, {"a.py": "x = 1\n" + USE}),
    "moved": ({"a.py": USE, "b.py": "x = 1\n"}, {"a.py": "", "b.py": "x = 1\n" + USE}),
    "a star import": ({}, {"a.py": "from b import *\n" + USE}),
    "gettext": ({}, {"a.py": "title = _('Hello')\n"}),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("undefined-name", before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("undefined-name", before, after) == []


def test_ruff_settings_in_the_environment_are_ignored(findings, monkeypatch, tmp_path):
    monkeypatch.setenv("RUFF_OUTPUT_FILE", str(tmp_path / "report"))
    assert [finding.line for finding in findings("undefined-name", {}, {"a.py": USE})] == [2]


def test_a_ruff_that_fails_is_reported(repo, monkeypatch):
    monkeypatch.setattr("ruff.__main__.find_ruff_bin", lambda: "false")
    review = repo.change({"README": ""}, {"a.py": USE}).review(tests=False)
    [entry] = review.incomplete
    assert entry.what == "the check `undefined-name`"
    assert entry.why.startswith("ruff failed: `exit status 1`.")


@pytest.mark.parametrize("package", ["snippets", "templates", "shop/templates"])
def test_a_package_is_checked_whatever_it_is_called(findings, package):
    before = {"shop/__init__.py": "", f"{package}/__init__.py": ""}
    [finding] = findings("undefined-name", before, {f"{package}/a.py": USE})
    assert (finding.path, finding.severity) == (f"{package}/a.py", "high")
