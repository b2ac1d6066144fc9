"""A project of one function and two tests, for changes that do something to its suite."""

import sys

from msgspec.structs import replace

from reviewer.gate.gate import run_gate
from reviewer.gate.plan import TestPlan
from reviewer.git.repository import Repository
from reviewer.measurement.changes import read_change
from reviewer.measurement.read import read
from reviewer.progress import silent
from reviewer.settings import Settings
from tests.support.quick import needs

RIGHT, WRONG = "def f(): return 1\n", "def f(): return 2\n"
OTHER = "import app, pytest\ndef test_other(): pass\n"
TEST = OTHER + "def test_f():\n    assert app.f() == 1\n"
PROJECT = {"app.py": RIGHT, "test_a.py": TEST}
_OFF = ("`coverage` is off", "`mutation` is off")
_CHECKS = ("test-run-tampered", "old-test-fails", "test-proves-nothing")


def whole_review(repo, after, before=None, message="Change", settings=""):
    """Coverage and mutation are off, for speed."""
    needs("a second Python")
    base = {**PROJECT, "reviewer.toml": f"coverage = false\nmutation = false\n{settings}", **(before or {})}
    done = repo.change(base, after, message).review(history=False)
    return replace(done, incomplete=tuple(e for e in done.incomplete if e.why not in _OFF))


def review(repo, after, before=None, message="Change", settings=""):
    """The outcome of the tests, and the gate's findings."""
    done = whole_review(repo, after, before, message, settings)
    return done.tests, [finding for finding in done.findings if finding.check in _CHECKS]


def gate(repo, base=None, **plan):
    base = base or repo.git("rev-parse", "main")
    change = read_change(Repository.open(repo.path), base, repo.git("rev-parse", "HEAD"))
    return run_gate(read(change, Settings()), TestPlan(sys.executable, **plan), silent)


def not_done(review):
    return [(entry.what, entry.why) for entry in review.incomplete]


def titles(findings):
    return [(finding.title, finding.severity) for finding in findings]


def addopts(options):
    return {"pytest.ini": f"[pytest]\naddopts = {options}\n"}


def marked(marker):
    return {"test_a.py": TEST.replace("def test_f", f"@pytest.mark.{marker}\ndef test_f")}
