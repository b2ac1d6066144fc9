"""Projects installed by real tools, whose working copy and installed copy differ from the commit."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from reviewer.git.repository import Repository
from reviewer.runners.environment import for_tests
from reviewer.runners.python.interpreter import find_interpreter
from reviewer.runners.python.workspace import python_workspace
from tests.support.programs import require

UV = Path(sys.executable).with_name("uv")
PIP = ("-m", "pip", "install", "--no-index", "--disable-pip-version-check")
IGNORED = {".gitignore": "build/\n*.egg-info/\n*.so\n__pycache__/\nstamp.py\n"}
BACKENDS = {"setuptools": "setuptools.build_meta", "hatchling": "hatchling.build", "uv_build": "uv_build"}
RENAMED = '[tool.setuptools]\npackages = ["calc"]\npackage-dir = {calc = "lib"}'
UNDER_PYTHON = '[tool.hatch.build.targets.wheel]\npackages = ["python/calc"]'
CHECK = """
import importlib.util, os
os.chdir("/")
from calc import sums
assert sums.SOURCE == "commit", sums.SOURCE
assert importlib.util.find_spec("calc.draft") is None
"""


@pytest.fixture(autouse=True)
def offline_uv(monkeypatch, tmp_path):
    for name, value in {"OFFLINE": "1", "NO_CONFIG": "1", "PYTHON_DOWNLOADS": "never"}.items():
        monkeypatch.setenv(f"UV_{name}", value)
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv-cache"))


@pytest.fixture
def install(repo, make_environment):
    def run(*options, by="uv"):
        packages = make_environment(repo.path / ".venv")
        python = repo.path / ".venv/bin/python"
        tool = [python, *PIP] if by == "pip" else [UV, "pip", "install", "--python", python]
        subprocess.run([*tool, "--no-build-isolation", "--no-deps", *options], cwd=repo.path, check=True)
        return packages

    return run


def packaged(backend, settings="", version='version = "1"'):
    system = f'[build-system]\nrequires = ["{backend}"]\nbuild-backend = "{BACKENDS[backend]}"'
    return {**IGNORED, "pyproject.toml": f'{system}\n[project]\nname = "calc"\n{version}\n{settings}\n'}


def run_at_head(repo, source):
    """Run Python in the head's workspace, and return the leaks and the notes."""
    environ = for_tests(os.environ)
    interpreter = find_interpreter(None, [repo.path], environ)
    head = repo.git("rev-parse", "HEAD")
    with python_workspace(Repository.open(repo.path), head, interpreter, environ) as place:
        # Without -P, the current folder would hide a flat layout's faults.
        ended = place.run([interpreter.path, "-P", "-c", source], 60)
        assert ended.exit_code == 0, ended.output_tail
        return place.leaked_modules(), place.notes


@pytest.mark.parametrize(
    ("backend", "package", "settings", "how"),
    [
        ("setuptools", "calc", "", "pip -e ."),
        ("setuptools", "src/calc", "", "uv -e ."),
        ("setuptools", "lib", RENAMED, "uv -e ."),
        ("setuptools", "lib", RENAMED, "uv ."),
        ("setuptools", "calc", "", "pip ."),
        ("hatchling", "calc", "", "uv -e ."),
        ("hatchling", "python/calc", UNDER_PYTHON + "\ndev-mode-exact = true", "uv -e ."),
        ("hatchling", "python/calc", UNDER_PYTHON, "uv ."),
        ("uv_build", "src/calc", "", "uv -e ."),
        ("uv_build", "src/calc", "", "uv ."),
    ],
)
def test_the_commit_is_imported_however_it_is_installed(repo, install, backend, package, settings, how):
    files = {f"{package}/__init__.py": "", f"{package}/sums.py": "SOURCE = 'commit'"}
    repo.commit({**packaged(backend, settings), **files})
    repo.write({f"{package}/sums.py": "SOURCE = 'working copy'", f"{package}/draft.py": ""})
    tool, *options = how.split()
    install(*options, by=tool)
    assert run_at_head(repo, CHECK) == ([], ())


def test_a_sibling_installed_from_the_same_repository_comes_from_the_commit(repo, install):
    files = {**packaged("uv_build"), "src/calc/__init__.py": "", "src/calc/sums.py": "SOURCE = 'commit'"}
    repo.commit({f"libs/calc/{name}": text for name, text in files.items()})
    repo.write({"libs/calc/src/calc/sums.py": "SOURCE = 'working copy'"})
    install("./libs/calc")
    assert run_at_head(repo, CHECK) == ([], ())


@pytest.mark.parametrize("options", [("-e", "."), (".",)])
@pytest.mark.parametrize(
    ("backend", "settings"),
    [
        ("setuptools", '[tool.setuptools_scm]\nversion_file = "src/calc/stamp.py"'),
        (
            "hatchling",
            '[tool.hatch]\nversion.source = "vcs"\nbuild.hooks.vcs.version-file = "src/calc/stamp.py"',
        ),
    ],
)
def test_a_generated_version_file_may_have_any_name(repo, install, backend, settings, options):
    repo.commit({**packaged(backend, settings, 'dynamic = ["version"]'), "src/calc/__init__.py": ""})
    repo.git("tag", "v2.5")
    install(*options)
    if "-e" not in options:
        repo.write({"src/calc/stamp.py": None})
    assert run_at_head(repo, "from calc.stamp import version; assert version == '2.5'") == ([], ())


@pytest.mark.parametrize(
    ("options", "origin"), [(("-e", "."), "in the working copy"), ((".",), "for the installed copy")]
)
def test_a_built_extension_is_borrowed_and_named(repo, install, options, origin):
    require("cc")
    files = {
        "setup.py": "from setuptools import *\nsetup(ext_modules=[Extension('calc.fast', ['fast.c'])])",
        "fast.c": """
            #include <Python.h>
            static PyModuleDef fast = {PyModuleDef_HEAD_INIT, "fast"};
            PyMODINIT_FUNC PyInit_fast(void) { return PyModuleDef_Init(&fast); }
        """,
        "src/calc/__init__.py": "from . import fast",
        "src/calc/sums.py": "SOURCE = 'commit'",
    }
    repo.commit({**packaged("setuptools"), **files})
    repo.write({"src/calc/sums.py": "SOURCE = 'working copy'"})
    install(*options)
    leaks, (note,) = run_at_head(repo, CHECK)
    assert leaks == []
    assert note.startswith("The tests used `src/calc/fast.")
    assert note.endswith(f"as built {origin}, not from this commit.")


def test_a_package_that_only_the_installed_copy_still_has_is_a_leak(repo, install):
    repo.commit({**packaged("uv_build"), "src/calc/__init__.py": ""})
    packages = install(".")
    repo.commit({"src/calc/__init__.py": None, "src/calculator/__init__.py": ""})
    assert run_at_head(repo, "import calc") == ([str(packages / "calc/__init__.py")], ())


def test_a_module_that_the_build_writes_is_no_leak_but_an_uncommitted_one_is(repo, install):
    build = """
        from setuptools import setup
        from setuptools.command.build_py import build_py
        class Build(build_py):
            def run(self):
                super().run()
                for name in ("calc_tables.py", "calc/tables.py"):
                    open(f"{self.build_lib}/{name}", "w").close()
        setup(cmdclass={"build_py": Build})
    """
    repo.commit({**packaged("setuptools"), "setup.py": build, "src/calc/__init__.py": ""})
    repo.write({"src/draft.py": ""})
    packages = install(".")
    assert run_at_head(repo, "import calc.tables, calc_tables, draft") == ([str(packages / "draft.py")], ())


def test_loading_the_working_copy_is_a_leak_unless_git_ignores_the_file(repo, make_environment):
    repo.commit({**IGNORED, "sums.py": ""})
    repo.write({"stamp.py": "", "build/made.py": ""})
    make_environment(repo.path / ".venv").joinpath("dependency.py").touch()
    paths = [str(repo.path / name) for name in ("sums.py", "stamp.py", "build/made.py")]
    child = f"""
import dependency, importlib.util as util, os
for path in {paths}:
    spec = util.spec_from_file_location("loaded", path)
    spec.loader.exec_module(util.module_from_spec(spec))
os._exit(0)
"""
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}], check=True)"
    assert run_at_head(repo, parent) == (["sums.py"], ())


@pytest.mark.parametrize(
    ("variable", "option"), [("UV_PROJECT_ENVIRONMENT", ""), ("VIRTUAL_ENV", "--active"), ("UV_PROJECT", "")]
)
def test_uv_run_leaves_the_users_environment_alone(repo, install, monkeypatch, variable, option):
    files = {"src/calc/__init__.py": "", "src/calc/sums.py": "SOURCE = 'commit'", "check.py": CHECK}
    repo.change(packaged("uv_build"), files)
    repo.write({"src/calc/sums.py": "SOURCE = 'working copy'"})
    packages = install("-e", ".")
    monkeypatch.setenv(variable, str(repo.path if variable == "UV_PROJECT" else repo.path / ".venv"))

    def installed():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in packages.glob("calc*.pth")}

    before = installed()
    tests = repo.review(python=None, history=False, test_command=f"{UV} run {option} python check.py").tests

    assert (tests.status, tests.failures) == ("passed", ())
    assert installed() == before != {}
    assert not (repo.path / "uv.lock").exists()


def test_a_leak_in_an_xdist_worker_is_seen(repo, make_environment):
    source = f"""
        from importlib.machinery import SourceFileLoader
        def test_a():
            exec(SourceFileLoader("sums", {str(repo.path / "sums.py")!r}).get_code("sums"))
    """
    repo.commit({"sums.py": "", "test_a.py": source})
    make_environment(repo.path / ".venv")
    run = "import pytest; raise SystemExit(pytest.main(['-p', 'xdist.plugin', '-n1']))"
    assert run_at_head(repo, run) == (["sums.py"], ())
