import pytest

BROKEN = "def total(:\n    pass\n"

# The base, the change, the severity, and words from the message.
FIRES = {
    "broken by the change": ({"a.py": "x = 1\n"}, {"a.py": BROKEN}, "high", "`a.py` does not parse"),
    "several new files": ({}, {"a.py": BROKEN, "b.py": BROKEN}, "high", "Likewise `b.py`"),
    "settings": ({}, {"pyproject.toml": "[project\n"}, "high", "pyproject.toml"),
    "a workflow": ({}, {".github/workflows/a.yml": "run: |\n  echo 'a\nb'\non: push\n"}, "high", "a.yml"),
    "a fragment in the docs": ({}, {"docs/a.py": BROKEN}, "low", "docs/a.py"),
}
QUIET = {
    "already broken": ({"a.py": BROKEN}, {"a.py": BROKEN + "x = 1\n"}),
    "mended": ({"a.py": BROKEN}, {"a.py": "x = 1\n"}),
    "a tag of GitLab": ({}, {".gitlab-ci.yml": "test:\n  script: !reference [.setup, script]\n"}),
    "a fixture": ({}, {"tests/fixtures/a.py": BROKEN}),
    "newer syntax": ({}, {"a.py": "type Pair[T] = tuple[T, T]\n"}),
    "a byte order mark": ({}, {"a.toml": "\ufeffa = 1\r\n"}),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("unparsable", before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("unparsable", before, after) == []


@pytest.mark.parametrize(("fence", "lines"), [("", [3]), ("```", [])])
def test_conflict_markers_in_any_text(findings, fence, lines):
    conflict = f"Intro\n{fence}\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n{fence}\n"
    assert [f.line for f in findings("unparsable", {"a.md": "Intro"}, {"a.md": conflict})] == lines
