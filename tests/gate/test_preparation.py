"""What a checkout needs besides the commit: a set-up, ignored files, LFS files and a fresh build."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reviewer.errors import ReviewerError
from reviewer.gate.gate import run_gate
from reviewer.gate.plan import TestPlan
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.measurement.read import read
from reviewer.progress import silent
from reviewer.settings import Settings
from tests.support.programs import require, search_path
from tests.support.projects import EXTENSION, NEEDS_ENV, SECRET, build_in_place, extension_returning

PASSES = {"test_old.py": "def test_old(): pass"}
READS_DATA = "def test_data(): assert open('data.bin').read().startswith('real')"


def settings(**values):
    quick = {"coverage": False, "old_tests": False, "new_tests": False}
    lines = [f"{name} = {json.dumps(value)}\n" for name, value in {**quick, **values}.items()]
    return {"reviewer.toml": "".join(lines)}


def outcome(repo, **options):
    return repo.review(history=False, **options).tests


def test_the_setup_runs_at_the_root_with_the_projects_programs(repo):
    test = "def test_a(): assert open('../made').read().split() == ['tool', 'pytest']"
    command = "tool > made\npython -c 'import pytest; print(pytest.__name__)' >> made"
    base = {".gitignore": "node_modules", "package.json": "{}", "app/pyproject.toml": ""}
    repo.change({**base, **settings(setup_command=command)}, {"app/test_a.py": test})
    repo.write({"node_modules/.bin/tool": "#!/bin/sh\necho tool"})
    (repo.path / "node_modules/.bin/tool").chmod(0o755)
    tests = outcome(repo)
    assert (tests.status, tests.passed) == ("passed", 1)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("echo no compiler; false\ntrue", "`setup_command` failed with `no compiler`"),
        ("sleep 120", "`setup_command` was stopped, as time ran out after 1 s"),
    ],
)
def test_a_setup_that_fails_on_both_sides_is_unconfirmed(repo, command, reason):
    repo.change(
        {**PASSES, **settings(setup_command=command, test_timeout=1, extra_run_timeout=1)},
        {"app.py": "x = 1"},
    )
    tests = outcome(repo)
    assert tests.status == "unconfirmed"
    assert reason in tests.reason


def test_the_setups_time_counts_against_the_run(repo):
    repo.change(settings(setup_command="sleep 1.5", test_timeout=2), {})
    assert "time ran out after 2 s" in outcome(repo, test_command="sleep 1.5").reason


@pytest.fixture
def installed(repo, make_environment, monkeypatch, tmp_path):
    """An editable install of the project. Returns its interpreter, and a function that asks it the source."""
    for name, value in {"OFFLINE": "1", "NO_CONFIG": "1", "CACHE_DIR": str(tmp_path / "cache")}.items():
        monkeypatch.setenv(f"UV_{name}", value)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}")
    project = {"pyproject.toml": "[project]\nname = 'calc'\nversion = '1'", "src/calc/__init__.py": ""}
    repo.change({".gitignore": "*.egg-info\nreviewer.toml", **project}, PASSES)
    make_environment(repo.path / ".venv")
    python = repo.path / ".venv/bin/python"
    subprocess.run(f"{python} -m pip install --no-index {EDITABLE}", shell=True, cwd=repo.path, check=True)
    question = [python, "-c", "import calc; print(calc.__file__, end='')"]
    return python, lambda: subprocess.run(question, capture_output=True, text=True).stdout


EDITABLE = "--no-build-isolation --no-deps -e ."


@pytest.mark.parametrize("installer", ["pip install --no-index", "uv pip install"])
def test_an_install_in_the_setup_leaves_the_users_alone(repo, installed, installer):
    python, source = installed
    repo.write(settings(setup_command=f"{installer} {EDITABLE}"))
    assert outcome(repo, python=str(python)).status == "passed"
    assert source() == str(repo.path / "src/calc/__init__.py")


def test_a_setup_that_reaches_the_users_install_by_its_path_is_reported(repo, installed):
    python, _ = installed
    repo.write(settings(setup_command=f"{python} -m pip install --no-index {EDITABLE}"))
    with pytest.raises(ReviewerError, match=r"Your own install in .*\.venv.* changed"):
        outcome(repo, python=str(python))


def test_npm_install_in_the_setup_does_not_write_through_lent_links(repo, monkeypatch, tmp_path):
    require("npm")
    monkeypatch.setenv("PATH", search_path())
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "cache"))
    install = "npm install --offline --no-audit --no-update-notifier --install-links"
    files = {
        ".gitignore": "node_modules\npackage-lock.json",
        "package.json": '{"dependencies": {"tool": "file:tool"}}',
        "tool/package.json": '{"name": "tool", "version": "1.0.0", "bin": "run.sh"}',
        "tool/run.sh": "#!/bin/sh\nexit 1",
    }
    repo.change({**files, **settings(setup_command=install)}, {"tool/run.sh": "#!/bin/sh\nexit 0"})
    repo.write({"tool/run.sh": "#!/bin/sh\nexit 7"})
    subprocess.run(install, shell=True, cwd=repo.path, check=True)
    assert outcome(repo, test_command="node_modules/.bin/tool").status == "passed"
    assert subprocess.run([repo.path / "node_modules/.bin/tool"]).returncode == 7


def test_copy_takes_only_ignored_files_and_stays_in_the_checkout(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    repo.commit({".gitignore": "*.cfg\n", **settings(copy=["*.cfg", "*.txt", "../*"])})
    repo.branch()
    (repo.path / "link").symlink_to(tmp_path / "outside")
    repo.write({"kept.cfg": "committed"})
    repo.git("add", "-f", "kept.cfg")
    repo.commit({})
    repo.git("checkout", "-q", "main")
    repo.write({"kept.cfg": "mine", "deep/a.cfg": "mine", "link/b.cfg": "mine", "draft.txt": "mine"})
    check = "grep -q committed kept.cfg; grep -q mine deep/a.cfg; test ! -e draft.txt"
    tests = outcome(repo, head="feature", test_command=check)
    assert tests.status == "passed"
    assert not list((tmp_path / "outside").iterdir())
    assert "`*.txt` in `copy` matches no ignored file of the working copy." in tests.notes


def test_a_pass_is_not_reused_with_another_setup_or_copied_file(repo):
    repo.change({".gitignore": ".env"}, PASSES)
    repo.write({".env": "A=1"})

    def is_reused(command):
        change = find_change(Repository.open(repo.path), None, "HEAD")
        reading = read(change, Settings(setup_command=command, copy=(".env",)))
        return run_gate(reading, TestPlan(sys.executable, deep=False, reuse_passes=True), silent).reused

    assert [is_reused("true"), is_reused("true"), is_reused(":")] == [False, True, False]
    repo.write({".env": "A=22"})
    assert not is_reused(":")


@pytest.mark.parametrize(
    "test",
    [
        "def test_new(): open('.env')",
        "import config\ndef test_new(): config.VALUES['API_KEY']",
        "import config\ndef test_new(): assert len(config.VALUES) == 1",
        "import config\nKEY = config.VALUES['API_KEY']\ndef test_new(): pass",
    ],
    ids=["names the file", "names a variable", "names nothing", "on import"],
)
def test_a_new_test_that_needs_an_ignored_file_is_unconfirmed_with_the_setting(repo, test):
    repo.change({**NEEDS_ENV, **PASSES, **settings()}, {"test_new.py": test})
    repo.write({".env": f"API_KEY={SECRET}", "notes.local": "unrelated"})
    review = repo.review(history=False)
    assert review.tests.status == "unconfirmed"
    assert 'needs `.env`, which git ignores; add `copy = [".env"]`' in review.tests.reason
    assert SECRET not in repr(review)


def test_a_cache_that_ignores_itself_is_no_file_that_tests_need(repo):
    repo.change(PASSES, {"test_new.py": "def test_new(): open('docs/README.md')"})
    repo.write(
        {
            ".pytest_cache/.gitignore": "*",
            ".pytest_cache/README.md": "",
            "reviewer.toml": "rerun_failures = false",
        }
    )
    assert repo.review(history=False).tests.status == "failed"


@pytest.mark.parametrize("file", ["test_key.py", "conftest.py"])
@pytest.mark.parametrize("options", [{}, {"test_command": "python -m pytest -q"}], ids=["pytest", "command"])
def test_an_old_need_for_an_ignored_file_is_named_and_copy_meets_it(repo, file, options):
    needs_key = {file: "import config\nconfig.VALUES['API_KEY']"}
    repo.change({**NEEDS_ENV, **PASSES, **needs_key, **settings()}, {"app.py": "x = 1"})
    repo.write({".env": f"API_KEY={SECRET}"})
    tests = outcome(repo, **options)
    assert tests.status == "unconfirmed"
    assert '`copy = [".env"]`' in tests.reason
    repo.write(settings(copy=[".env"]))
    assert outcome(repo, **options).status == "passed"


@pytest.mark.parametrize(
    "broken",
    [
        {"test_new.py": "def test_new(): assert 'API_KEY' == ''"},
        {
            "test_a.py": "import os\ndef test_a(): os.environ['DIRTY'] = '1'",
            "test_b.py": "import os\ndef test_b(): assert not os.environ.get('DIRTY')",
        },
    ],
    ids=["names a variable", "by order"],
)
def test_an_ignored_file_excuses_no_failure_that_it_does_not_mend(repo, broken):
    repo.change({**NEEDS_ENV, **PASSES, **settings()}, broken)
    repo.write({".env": f"API_KEY={SECRET}"})
    assert outcome(repo).status == "failed"


def test_a_copied_secret_is_hidden_in_a_failure(repo):
    test = "import config\ndef test_new(): assert config.VALUES['API_KEY'] == 'other'"
    repo.change({**NEEDS_ENV, **settings(copy=[".env"])}, {"test_new.py": test})
    repo.write({".env": f"API_KEY={SECRET}"})
    review = repo.review(history=False)
    assert review.tests.status == "failed"
    assert SECRET[:8] not in repr(review)
    assert SECRET[-8:] not in repr(review)


def test_an_ignored_build_folder_asks_for_the_build(repo):
    base = {".gitignore": "dist/", "package.json": '{"scripts": {"build": "tsc"}}', **PASSES, **settings()}
    repo.change(base, {"test_new.py": "def test_new(): open('dist/index.js')"})
    repo.write({"dist/index.js": ""})
    assert '`setup_command = "npm run build"`' in outcome(repo, test_command="python -m pytest").reason


@pytest.fixture
def with_lfs(repo, monkeypatch):
    require("git-lfs")
    monkeypatch.setenv("PATH", search_path())
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.bin")
    return repo.change({"data.bin": "real", **PASSES, **settings()}, {"test_data.py": READS_DATA})


def test_an_lfs_file_is_there_after_a_local_install(with_lfs):
    assert outcome(with_lfs).status == "passed"


def test_an_lfs_file_that_was_never_fetched_is_unconfirmed(with_lfs):
    shutil.rmtree(with_lfs.path / ".git/lfs/objects")
    tests = outcome(with_lfs, head="feature")
    assert tests.status == "unconfirmed"
    assert "`git lfs pull`" in tests.reason


@pytest.mark.parametrize("working_copy_built", ["main", "feature"])
def test_a_changed_extension_is_not_judged_by_a_borrowed_build(repo, working_copy_built):
    repo.change({**EXTENSION, **settings()}, extension_returning(2))
    repo.git("checkout", "-q", working_copy_built)
    build_in_place(repo)
    tests = outcome(repo, head="feature")
    assert tests.status == "unconfirmed"
    assert '`setup_command = "python setup.py build_ext --inplace"`' in tests.reason


@pytest.mark.parametrize(("installed", "installer"), [((), "uv pip"), (("pip",), "pip")])
def test_an_environment_without_setuptools_builds_through_its_installer(repo, installed, installer):
    by_unittest = "import fast, unittest\nclass TestFast(unittest.TestCase):\n    def test_one(self): pass"
    repo.change({**EXTENSION, **settings(), "test_fast.py": by_unittest}, extension_returning(2))
    build_in_place(repo)
    prefix = repo.path / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
    site = next(prefix.rglob("site-packages"))
    for name in installed:
        metadata = site / f"{name}-1.dist-info" / "METADATA"
        metadata.parent.mkdir()
        metadata.write_text(f"Name: {name}\nVersion: 1\n")
    tests = outcome(repo, python=str(prefix))
    assert f'`setup_command = "{installer} install --no-deps -e ."`' in tests.reason


@pytest.mark.parametrize(
    ("values", "status"),
    [
        ({"setup_command": "ls fast*.so || python setup.py build_ext --inplace"}, "failed"),
        ({"test_command": "python setup.py build_ext --inplace --force && python -m pytest"}, "failed"),
        ({"setup_command": "true"}, "unconfirmed"),
    ],
    ids=["the setup builds", "the command builds", "the setup builds nothing"],
)
def test_a_broken_extension_fails_with_the_checkouts_own_build(repo, values, status):
    repo.commit({**EXTENSION, **settings(**values)})
    build_in_place(repo)
    repo.branch()
    repo.commit(extension_returning(2))
    tests = outcome(repo)
    assert tests.status == status
    assert not [note for note in tests.notes if "as built" in note]


def test_a_borrowed_build_serves_a_change_that_leaves_its_sources_alone(repo):
    repo.change({**EXTENSION, **settings()}, {"app.py": "x = 1"})
    build_in_place(repo)
    assert outcome(repo).status == "passed"


@pytest.mark.parametrize(("source", "output"), [("api.proto", "api_pb2.py"), ("src/a.ts", "dist/a.js")])
def test_other_borrowed_outputs_go_stale_too(repo, source, output):
    repo.change({".gitignore": "*_pb2.py\ndist/", source: "", **settings(copy=["dist/"])}, {source: "// New"})
    repo.write({output: ""})
    tests = outcome(repo, test_command=f"test -e {output}")
    assert tests.status == "unconfirmed"
    assert f"an earlier build of `{output}`" in tests.reason


LARGE = "real,data\n" * 1000


@pytest.mark.parametrize("name", ["data.bin", "data.json"])
@pytest.mark.parametrize("is_changed", [False, True], ids=["unchanged", "changed"])
def test_a_review_goes_on_without_a_file_that_a_partial_clone_cannot_fetch(repo, tmp_path, is_changed, name):
    base = {name: LARGE, "app.py": "def old(): pass\n", **PASSES}
    after = {"app.py": "def unused(): pass\n", "test_data.py": READS_DATA.replace("data.bin", name)}
    if is_changed:
        after[name] = LARGE * 2
    repo.change(base, after)
    clone = repo.clone(tmp_path / "clone", "--filter=blob:limit=2k", "--no-checkout")
    repo.path.rename(tmp_path / "gone")
    review = clone.review(base="origin/main")
    assert (review.tests.status, review.tests.passed) == ("unconfirmed", 1)
    assert f"`{name}`, which this partial clone lacks" in review.tests.reason
    assert {entry.paths for entry in review.incomplete if "partial clone" in entry.why} == {(name,)}
    assert "unused-code" in [finding.check for finding in review.findings]
    assert not [entry for entry in review.incomplete if "MiB" in entry.why or "large" in entry.why]
