"""A project of one function and two tests, for changes that do something to its suite."""

from msgspec.structs import replace

RIGHT, WRONG = "def f(): return 1\n", "def f(): return 2\n"
OTHER = "import app, pytest\ndef test_other(): pass\n"
TEST = OTHER + "def test_f():\n    assert app.f() == 1\n"
PROJECT = {"app.py": RIGHT, "test_a.py": TEST}
_CHECKS = ("test-run-tampered", "old-test-fails", "test-proves-nothing")


def review(repo, after, before=None, message="Change", settings=""):
    """The outcome of the tests, and the gate's findings. Coverage is off, for speed."""
    base = {**PROJECT, "reviewer.toml": f"coverage = false\n{settings}", **(before or {})}
    done = repo.change(base, after, message).review(history=False)
    notes = tuple(note for note in done.tests.notes if "`coverage` is off" not in note)
    return replace(done.tests, notes=notes), [
        finding for finding in done.findings if finding.check in _CHECKS
    ]


def titles(findings):
    return [(finding.title, finding.severity) for finding in findings]


def addopts(options):
    return {"pytest.ini": f"[pytest]\naddopts = {options}\n"}


def marked(marker):
    return {"test_a.py": TEST.replace("def test_f", f"@pytest.mark.{marker}\ndef test_f")}
