"""The commit is what gets tested, however the project is installed."""

import tempfile

import pytest

IMPORTS_THE_COMMIT = """
    import importlib.util, subprocess, sys

    def test_here():
        from calc import sums
        assert sums.SOURCE == "commit"

    def test_in_a_child(tmp_path):
        line = "from calc import sums; assert sums.SOURCE == 'commit'"
        subprocess.run([sys.executable, "-c", line], cwd=tmp_path, check=True)

    def test_an_uncommitted_module_is_absent():
        assert importlib.util.find_spec("calc.draft") is None
"""
# The two shapes of import hook that editable installs use.
FINDER = """
import os, sys
from importlib.util import spec_from_file_location

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        stem = os.path.join({root!r}, *name.split("."))
        for file in (stem + "/__init__.py", stem + ".py"):
            if os.path.exists(file):
                return spec_from_file_location(name, file)

sys.meta_path.append(Finder)
"""
NAMESPACE_FINDER = """
import sys
from importlib.machinery import ModuleSpec

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "calc":
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [{root!r} + "/calc"]
            return spec

sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize(
    ("root", "install"),
    [
        (".", "path"),
        ("src", "path"),
        ("lib", "path"),
        ("lib", "finder"),
        ("lib", "namespace"),
        ("src", "copy"),
        ("lib", "PYTHONPATH"),
    ],
)
def test_the_commit_is_imported_and_not_the_working_copy(repo, make_environment, monkeypatch, root, install):
    package = {} if install == "namespace" else {f"{root}/calc/__init__.py": ""}
    repo.change(package, {f"{root}/calc/sums.py": "SOURCE = 'commit'", "tests/test_a.py": IMPORTS_THE_COMMIT})
    repo.write({f"{root}/calc/sums.py": "SOURCE = 'working copy'", f"{root}/calc/draft.py": ""})
    packages, folder = make_environment(repo.path / "venv"), str(repo.path / root)
    if install == "path":
        (packages / "calc.pth").write_text(folder)
    elif install == "copy":
        (packages / "calc").mkdir()
        (packages / "calc/__init__.py").touch()
        (packages / "calc/sums.py").write_text("SOURCE = 'installed'")
    elif install == "PYTHONPATH":
        monkeypatch.setenv("PYTHONPATH", folder)
    else:
        hook = FINDER if install == "finder" else NAMESPACE_FINDER
        (packages / "calc_finder.py").write_text(hook.format(root=folder))
        (packages / "calc.pth").write_text("import calc_finder")

    tests = repo.review(python=None, history=False).tests

    assert (tests.failures, tests.passed) == ((), 3)


def test_an_uncommitted_fix_does_not_save_the_commit(repo):
    repo.change({}, {"test_a.py": "def test_a(): assert False"})
    repo.write({"test_a.py": "def test_a(): pass"})
    review = repo.review()
    assert review.tests.status == "failed"
    assert "Uncommitted changes are not part of this review. --uncommitted adds them." in review.notes


def test_build_outputs_are_borrowed_and_secrets_are_not(repo):
    repo.change({".gitignore": "_version.py\n*.so\n.env\n", "calc/__init__.py": ""}, {})
    repo.write({"calc/_version.py": "", "calc/fast.so": "", ".env": "KEY=1"})
    tests = repo.review(test_command="test -f calc/_version.py -a -f calc/fast.so -a ! -e .env").tests
    assert tests.status == "passed"
    assert tests.notes == (
        "The tests used `calc/fast.so` as built in the working copy, not from this commit.",
    )


def test_a_temporary_folder_inside_the_working_copy_is_not_redirected(repo, outcome_of, monkeypatch):
    source = """
        def test_a(tmp_path, monkeypatch):
            (tmp_path / "made.py").touch()
            monkeypatch.syspath_prepend(tmp_path)
            import made
    """
    (repo.path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(repo.path / "temporary"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    assert outcome_of({"test_a.py": source}).passed == 1
