"""Monorepos, submodules, unittest suites and pytest options."""

import shutil

import pytest

from tests.support.repository import Repo

CASE = """
    import unittest

    class Sums(unittest.TestCase):
        def test_sum(self):
            self.assertEqual(1 + 1, 2)
"""


def project(folder, name):
    return {
        f"{folder}/pyproject.toml": f'[project]\nname = "{name}"',
        f"{folder}/src/{name}/__init__.py": "",
        f"{folder}/tests/test_{name}.py": f"import {name}\ndef test_it(): open('src/{name}/__init__.py')",
    }


MONOREPO = {**project("libs/café one", "calc"), **project("libs/web", "web")}


def test_a_monorepos_package_runs_in_its_folder_with_its_environment(repo, make_environment):
    repo.change(MONOREPO, {"libs/café one/src/calc/__init__.py": "# Sums.", "README.md": "Two packages."})
    make_environment(repo.path / ".venv", with_pytest=False)
    make_environment(repo.path / "libs/café one/.venv")
    tests = repo.review(python=None, history=False).tests
    assert (tests.status, tests.passed) == ("passed", 1)
    assert tests.python == str(repo.path / "libs/café one/.venv/bin/python")
    assert tests.source.startswith("pytest in `libs/café one` on Python")


def test_the_base_is_tested_in_the_heads_project(repo):
    """On the base, `libs/web` is no project of its own yet."""
    before = {**MONOREPO, "libs/web/tests/test_old.py": "def test_old(): assert 0"}
    packaging = {"libs/web/pyproject.toml": before.pop("libs/web/pyproject.toml")}
    renamed = {"libs/web/tests/test_old.py": None, "libs/web/tests/test_kept.py": "def test_old(): assert 0"}
    tests = repo.change(before, {**packaging, **renamed}).review(history=False).tests
    assert (tests.status, tests.already_failing) == (
        "unconfirmed",
        ("libs/web/tests/test_kept.py::test_old",),
    )


def test_a_project_that_the_base_lacks_is_tested(repo):
    added = {**project("libs/web", "web"), "libs/web/src/web/__init__.py": "PAGES = 1"}
    tests = repo.change(project("libs/calc", "calc"), added).review(history=False).tests
    assert (tests.status, tests.passed) == ("passed", 1)
    assert "The new test uses new code, and so cannot run on the base." in tests.notes


def test_a_change_to_two_projects_runs_both(repo):
    repo.change(MONOREPO, {"libs/web/src/web/__init__.py": "# Pages.", "libs/café one/rates.json": "{}"})
    review = repo.review(history=False)
    assert (review.tests.status, review.tests.passed, review.incomplete) == ("passed", 2, ())


@pytest.mark.parametrize(
    ("folder", "settings"), [("examples/shop", ""), ("libs/shop", "[tool.pytest.ini_options]")]
)
def test_examples_and_packages_under_the_roots_settings_run_from_the_root(repo, folder, settings):
    files = {"pyproject.toml": settings, "test_root.py": CASE, f"{folder}/setup.py": ""}
    repo.change({**files, f"{folder}/test_shop.py": CASE}, {f"{folder}/notes.txt": ""})
    assert repo.review(history=False).tests.passed == 2


@pytest.fixture
def with_submodule(repo, tmp_path):
    """The branch records a library at "two", which has a submodule of its own. Neither origin is left."""
    inner, library = Repo.create(tmp_path / "inner"), Repo.create(tmp_path / "library")
    local = ("-c", "protocol.file.allow=always", "submodule")
    inner.commit({"deep.txt": ""})
    library.git(*local, "add", inner.path, "inner")
    library.commit({"value.txt": "one"})
    library.commit({"value.txt": "two"})
    repo.commit({})
    repo.branch()
    repo.git(*local, "add", "--name", "its.name", library.path, "vendor/my lib")
    repo.git(*local, "update", "--init", "--recursive")
    repo.commit({})
    shutil.rmtree(inner.path)
    shutil.rmtree(library.path)
    return repo


def test_submodules_are_at_the_recorded_commit(with_submodule):
    with_submodule.git("-C", "vendor/my lib", "checkout", "-q", "HEAD~1")
    command = "cd 'vendor/my lib' && grep two value.txt && test -f inner/deep.txt"
    tests = with_submodule.review(history=False, test_command=command).tests
    assert (tests.status, tests.notes) == ("passed", ())
    assert (with_submodule.path / "vendor/my lib/value.txt").read_text() == "one"


def test_a_submodule_that_is_not_checked_out_is_still_found(with_submodule):
    shutil.rmtree(with_submodule.path / "vendor")
    command = "grep two 'vendor/my lib/value.txt'"
    assert with_submodule.review(history=False, test_command=command).tests.status == "passed"


def test_a_missing_submodule_is_named_with_the_remedy(with_submodule, tmp_path):
    clone = with_submodule.clone(tmp_path / "clone")
    (note,) = clone.review(base="origin/main", history=False, test_command="true").tests.notes
    assert note.startswith("The tests ran without `vendor/my lib`")
    assert "git submodule update --init --recursive" in note


def test_unittests_file_names_are_collected_and_helpers_are_not(outcome_of):
    files = {"tests.py": CASE, "suite/testsums.py": CASE, "test_a.py": CASE, "testing.py": "raise OSError"}
    tests = outcome_of(files)
    assert (tests.status, tests.passed) == ("passed", 3)


def test_a_project_set_up_for_pytest_keeps_its_own_file_names(outcome_of):
    assert outcome_of({"tox.ini": "[pytest]", "tests.py": CASE, "test_a.py": CASE}).passed == 1


def test_a_unittest_suite_needs_no_pytest_of_its_own(repo, make_environment, outcome_of):
    packages = make_environment(repo.path / ".venv", with_pytest=False)
    tests = outcome_of({"tests.py": CASE, "test_ours.py": "import click"}, python=None)
    assert tests.passed == 1
    assert tests.status != "passed", "our other packages are not lent"
    assert list(packages.iterdir()) == []


@pytest.mark.parametrize("options", ["-x", "-x -n 2 --cov=. --cov-fail-under=100"])
def test_addopts_neither_stop_the_run_nor_decide_it(outcome_of, options):
    plugins = "-p xdist.plugin -p pytest_cov.plugin" if "-n" in options else ""
    source = "def test_a(): assert False\ndef test_b(): assert False\ndef test_c(): pass"
    tests = outcome_of({"pytest.ini": f"[pytest]\naddopts = {plugins} {options}", "test_a.py": source})
    assert (tests.status, len(tests.failures), tests.passed) == ("failed", 2, 1)


def test_a_missed_coverage_threshold_is_no_failure(outcome_of, monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    source = "def test_a(): pass\ndef unused():\n    return 1"
    files = {"pytest.ini": "[pytest]\naddopts = --cov=. --cov-fail-under=100", "test_a.py": source}
    assert outcome_of(files).status == "passed"
