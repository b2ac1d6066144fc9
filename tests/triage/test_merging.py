"""`merged` and `conflicts`."""

import os
import shutil

import pytest

LINES = [f"value_{number} = {number}\n" for number in range(20)]


def text(**edits):
    lines = list(LINES)
    for name, value in edits.items():
        lines[int(name.removeprefix("value_"))] = f"{name} = {value}\n"
    return "".join(lines)


@pytest.fixture
def project(repo):
    """On main, with a branch `fix` of two commits."""
    repo.commit({"values.py": text(), "other.py": "a = 1\n"})
    repo.branch("fix")
    repo.commit({"values.py": text(value_1=100)}, "First")
    repo.commit({"other.py": "a = 2\n"}, "Second")
    repo.git("checkout", "-q", "main")
    repo.commit({"values.py": text(value_15=150)}, "Elsewhere")
    return repo


def marks(repo, *flags):
    [row] = repo.json("triage", "fix", *flags)["changes"]
    return row["merged"], row["conflicts"]


def squash(repo):
    repo.git("merge", "--squash", "fix")
    repo.git("commit", "-m", "Squashed")


def rebase(repo):
    repo.git("cherry-pick", "fix~1", "fix")


def merge(repo):
    repo.git("merge", "--no-edit", "fix")


def test_a_change_that_merges_cleanly_has_no_mark(project):
    assert marks(project) == (False, False)


@pytest.mark.parametrize("land", [squash, rebase, merge])
def test_a_change_that_landed_is_merged(project, land):
    land(project)
    assert marks(project) == (True, False)


@pytest.mark.parametrize("land", [squash, rebase])
def test_it_stays_merged_when_the_base_edits_its_lines_again(project, land):
    land(project)
    project.commit({"values.py": text(value_1=101, value_15=150)})
    assert marks(project) == (True, True)
    assert "conflicts" not in project.cli("triage", "fix").stdout


def test_half_of_a_change_is_not_merged(project):
    project.git("cherry-pick", "fix~1")
    assert marks(project) == (False, False)


def test_a_reverted_change_is_not_merged(project):
    squash(project)
    assert marks(project) == (True, False)
    project.git("revert", "--no-edit", "HEAD")
    assert marks(project) == (False, False)
    project.commit({"values.py": text(value_1=101, value_15=150)})
    assert marks(project) == (False, True)


def test_a_conflict_is_marked_and_leaves_the_repository_as_it_was(project):
    project.commit({"values.py": text(value_1=7), "other.py": "a = 3\n"})
    project.write({"values.py": "uncommitted = 1\n"})
    before = project.git("count-objects"), project.git("status", "--porcelain")
    assert marks(project) == (False, True)
    assert "standard, conflicts" in project.cli("triage", "fix").stdout
    assert (project.git("count-objects"), project.git("status", "--porcelain")) == before


def test_a_blobless_clone_gets_the_same_marks(project, tmp_path):
    squash(project)
    clone = project.clone(tmp_path / "clone", "--filter=blob:none")
    assert marks(clone) == (True, False)


def test_conflicts_follow_the_rest_and_the_merged_go_last(project):
    for name, files in {
        "clean": {"new.py": "b = 1\n"},
        "clashes": {"other.py": "a = b = c = d = 9\n"},
    }.items():
        project.branch(name, "main")
        project.commit(files)
    project.git("checkout", "-q", "main")
    squash(project)
    arguments = ("fix", "missing", "clashes", "clean")
    rows = project.json("triage", *arguments)["changes"]
    assert [row["name"] for row in rows] == ["clean", "clashes", "missing", "fix"]
    assert rows[-1]["reason"] == "Already in the base"
    assert "Already merged: 1 change" in project.cli("triage", *arguments).stdout


def test_a_git_that_cannot_merge_without_a_checkout_is_named(project, tmp_path, monkeypatch):
    older = tmp_path / "older" / "git"
    older.parent.mkdir()
    older.write_text(
        f'#!/bin/sh\ncase "$*" in *merge-tree*) exit 129;; esac\nexec {shutil.which("git")} "$@"\n'
    )
    older.chmod(0o755)
    squash(project)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f"{older.parent}{os.pathsep}{os.environ['PATH']}")
        [note] = project.json("triage", "fix")["notes"]
    assert "No merge was tried for `fix`" in note
    assert "git 2.38" in note
    assert marks(project) == (True, False)
