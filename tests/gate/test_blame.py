"""Whose fault a failure is."""

import sys
from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from hooks.base import EMPTY_TREE
from tests.gate.small_project import PROJECT, RIGHT, WRONG, gate, not_done, review

RERUN = "running the failed tests again"
ON_BASE = "running the failed tests on the base"


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_flaky_and_already_failing_tests_are_shown_and_do_not_block(repo, tmp_path, form):
    once = f"import os\ndef test_b(p={str(tmp_path / 'ran')!r}): assert os.path.exists(p) or os.mkdir(p)"
    repo.change({**PROJECT, "app.py": WRONG}, {"test_b.py": once})
    result = repo.cli("review", "--format", form, "--python", sys.executable)
    shown = " ".join(result.stdout.replace("`", "").split())
    assert result.exit_code == 0
    assert "Failed, then passed when run again: test_b.py::test_b." in shown
    assert "Already failing on the base: test_a.py::test_f." in shown


def test_a_flaky_test_alone_is_a_pass(repo, tmp_path):
    once = f"import os\ndef test_b(p={str(tmp_path / 'ran')!r}): assert os.path.exists(p) or os.mkdir(p)"
    tests, _ = review(repo, {"test_b.py": once})
    assert (tests.status, tests.flaky) == ("passed", ("test_b.py::test_b",))


def test_a_failure_of_the_base_is_followed_into_its_renamed_file(repo):
    tests, findings = review(repo, {"test_a.py": None, "test_z.py": PROJECT["test_a.py"]}, {"app.py": WRONG})
    assert (tests.status, tests.already_failing, findings) == ("unconfirmed", ("test_z.py::test_f",), [])


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("os.environ['SHOP_DATABASE']", "os.environ['SHOP_DATABASE']", "unconfirmed"),
        ("os.environ['SHOP_DATABASE']", "{}['total']", "failed"),
        ("assert False", "assert False", "failed"),
    ],
    ids=["same error", "other error", "assertions that read alike"],
)
def test_a_new_test_is_not_blamed_for_the_error_of_an_old_one(repo, old, new, status):
    before = f"import os\ndef test_old(): {old}\n"
    tests, _ = review(repo, {"test_db.py": f"{before}def test_new(): {new}\n"}, {"test_db.py": before})
    assert (tests.status, tests.already_failing) == (status, ("test_db.py::test_old",))
    assert any("`test_db.py::test_new`" in note for note in tests.notes) == (status == "unconfirmed")


@pytest.mark.parametrize(
    "files",
    [
        {"test_0.py": "import app\ndef test_pollutes(): app.f = int"},
        {"conftest.py": "import nowhere"},
        {"app.py": "import nowhere"},
        {"app.py": "from os import VERSION", "pyproject.toml": "tool.x.version = {attr = 'app.VERSION'}"},
    ],
    ids=["pollution", "broken conftest", "undeclared import", "name that packaging mentions"],
)
def test_the_change_is_blamed(repo, files):
    assert review(repo, files)[0].status == "failed"


@pytest.mark.parametrize(
    ("module", "files", "remedy"),
    [
        ("nowhere", {"requirements.txt": "nowhere>=1"}, "dependency `nowhere` is not installed; install"),
        ("calc._version", {".gitignore": "_version.py"}, "build output `calc._version` is missing; build"),
        ("calc.fast", {"setup.py": "Extension('calc.fast', [])"}, "build output `calc.fast` is missing"),
    ],
)
def test_the_environment_is_blamed_with_the_remedy(repo, module, files, remedy):
    tests, findings = review(repo, {"app.py": f"import {module}\n{RIGHT}", "calc/__init__.py": "", **files})
    assert (tests.status, tests.failed, findings) == ("unconfirmed", (), [])
    assert remedy in tests.reason


@pytest.mark.parametrize(("code", "status"), [(RIGHT, "passed"), (WRONG, "failed")])
def test_a_first_commit_has_no_base_to_blame_or_compare(repo, code, status):
    repo.commit({**PROJECT, "app.py": code, "conftest.py": "def pytest_configure(): pass"})
    result = gate(repo, EMPTY_TREE)
    assert (result.outcome.status, result.hits) == (status, ())
    assert [note for note in result.outcome.notes if "planted" not in note] == []


def test_blame_is_no_extra_run(repo):
    repo.change({**PROJECT, "app.py": WRONG}, {"notes.txt": "x"})
    result = gate(repo, deep=False)
    assert (result.outcome.status, not_done(result)) == ("unconfirmed", [])


def test_a_failure_stands_when_reruns_are_off(repo):
    tests, _ = review(repo, {"notes.txt": "x"}, {"app.py": WRONG}, settings="rerun_failures = false")
    assert tests.status == "failed"


def test_a_failure_stands_when_the_first_run_takes_all_the_time(repo, monkeypatch):
    clock = chain([0], repeat(600))
    monkeypatch.setattr("reviewer.gate.run.time", SimpleNamespace(monotonic=lambda: next(clock)))
    repo.change({**PROJECT, "app.py": WRONG}, {"notes.txt": "x"})
    result = gate(repo, deadline=600)
    assert result.outcome.status == "failed"
    assert not_done(result) == [(RERUN, "no time was left"), (ON_BASE, "no time was left")]
