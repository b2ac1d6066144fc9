"""The shipped hook definition under the real pre-commit, with this installation in place of a new one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pre_commit.clientlib import load_manifest

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


@pytest.fixture(autouse=True)
def offline_pre_commit(tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def use_pre_commit(project, stage="pre-push", **overrides):
    [hook] = [hook for hook in load_manifest(str(MANIFEST)) if hook["stages"] == [stage]]
    hooks = [{**hook, "language": "system", **overrides}]
    project.commit({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})})
    subprocess.run(["pre-commit", "install", "-t", stage], cwd=project.path, check=True)


def test_new_forced_and_other_branches_are_reviewed(project):
    use_pre_commit(project)
    project.commit({"b.py": "b = 1\n"})
    assert "net +3 units" in project.push("feature").stdout
    project.write({"broken": ""})
    project.git("add", "broken")
    project.git("commit", "--amend", "-m", "Broken")
    project.branch("elsewhere", "feature~1")
    pushed = project.push("--force", "feature")
    assert pushed.returncode == 1
    assert "feature: Blocked" in pushed.stdout


def test_a_first_push_is_reviewed(unpublished):
    use_pre_commit(unpublished)
    unpublished.commit({"broken": ""})
    assert "main: Blocked" in unpublished.push("main").stdout
    assert unpublished.published == []


def test_tags_notes_and_deletions_pass(project):
    use_pre_commit(project)
    project.publish("feature")
    project.commit({"broken": ""})
    project.git("tag", "v1")
    project.git("notes", "add", "-m", "Note")
    assert [project.push(ref).returncode for ref in ("v1", "refs/notes/commits", ":feature")] == [0, 0, 0]
    assert project.runs == 0


def test_the_environment_that_pre_commit_made_is_not_the_projects(project, tmp_path):
    use_pre_commit(project, entry="reviewer hook run")
    own = tmp_path / "py_env-python3"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", own], check=True)
    project.commit({"reviewer.toml": None, "test_it.py": "def test_it():\n    assert True\n"})
    pushed = project.push("feature", VIRTUAL_ENV=str(own), PATH=f"{own / 'bin'}:{os.environ['PATH']}")
    assert "1 test passes" in pushed.stdout


def test_the_installed_hook_and_pre_commit_may_each_be_installed_over_the_other(project):
    use_pre_commit(project, entry="true")
    project.door("install")
    use_pre_commit(project, entry="true")
    assert project.door("install").exit_code == 0
    assert (project.push("feature").returncode, project.runs) == (0, 1)


def test_the_projects_own_packages_do_not_shadow_ours(project):
    use_pre_commit(project)
    project.commit({"broken": "", "hooks/__init__.py": "", "reviewer/__init__.py": ""})
    assert "Blocked" in project.push("feature", PYTHONPATH=".").stdout


def test_what_is_being_committed_is_reviewed_without_tests(project):
    use_pre_commit(project, "pre-commit")
    project.write({"calc.py": "a = missing\n"})
    done = subprocess.run(["git", "commit", "-am", "Edit"], cwd=project.path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "Tests were not run with the staged work." in done.stderr
    assert "[undefined-name]" in done.stderr
