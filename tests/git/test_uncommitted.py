import subprocess
import sys

import pytest

from reviewer import ReviewerError
from tests.gate.small_project import PROJECT, WRONG


def paths(repo, **options):
    return {file.path: file.status for file in repo.measure(**options).files}


def state_of(repo):
    files = {path: path.read_bytes() for path in repo.path.iterdir() if path.is_file()}
    return files, (repo.path / ".git/index").read_bytes(), repo.git("for-each-ref"), repo.git("reflog")


@pytest.fixture
def working(repo):
    repo.change(
        {".gitignore": "*.log\n", "edited.py": "a = 1\n", "gone.py": "b = 1\n"}, {"committed.py": "c = 1\n"}
    )
    repo.write({"staged.py": "d = 1\n"})
    repo.git("add", "staged.py")
    repo.write({"edited.py": "a = 2\n", "gone.py": None, "café new.py": "import os\n", "ignored.log": ""})
    return repo


def test_the_working_copy_comes_on_top_of_the_branch_and_nothing_is_touched(working):
    before = state_of(working)
    added = dict.fromkeys(["committed.py", "staged.py", "café new.py"], "added")
    assert paths(working, uncommitted=True) == {**added, "edited.py": "modified", "gone.py": "deleted"}
    assert state_of(working) == before


def test_the_index_leaves_out_what_is_not_staged(working):
    assert set(paths(working, staged=True)) == {"committed.py", "staged.py"}
    assert working.json("measure", "--staged")["uncommitted"] == "staged"


def test_a_file_may_become_a_folder_and_the_reverse(repo):
    repo.commit({"a": "text", "b/c": "other text"})
    repo.write({"a": None, "a/x": "1", "b/c": None})
    (repo.path / "b").rmdir()
    repo.write({"b": "2"})
    assert paths(repo, uncommitted=True) == {"a": "deleted", "a/x": "added", "b": "added", "b/c": "deleted"}


def test_files_outside_a_sparse_checkout_are_not_deleted(repo):
    repo.commit({"in/a.py": "a = 1\n", "out/b.py": "b = 1\n"})
    repo.git("sparse-checkout", "set", "in")
    repo.write({"in/a.py": "a = 2\n"})
    assert paths(repo, uncommitted=True) == {"in/a.py": "modified"}


def test_broken_work_is_reviewed_when_there_are_no_commits_to_review(repo):
    repo.commit(PROJECT)
    repo.write({"app.py": WRONG})
    result = repo.cli("review", "--python", sys.executable)
    assert result.exit_code == 1
    assert "1 test fails with the uncommitted work" in result.stdout
    assert repo.cli("review", "--head", "HEAD").stdout.startswith("Nothing changed")


def test_with_nothing_at_all_no_test_runs(repo):
    repo.commit({**PROJECT, "app.py": WRONG})
    assert repo.review().tests.status == "not-run"


def test_before_the_first_commit_everything_is_new(repo):
    repo.write({"a.py": "a = missing\n"})
    review = repo.json("review", "--no-tests")
    assert [finding["check"] for finding in review["findings"]] == ["undefined-name"]


def test_a_merge_in_progress_brings_in_nothing_but_its_conflicts(repo):
    repo.change({"a.py": "a = 1\n"}, {"a.py": "a = 2\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": "a = 3\n", "theirs.py": "b = 1\n"})
    repo.git("checkout", "-q", "feature")
    assert subprocess.run(["git", "merge", "main"], cwd=repo.path, capture_output=True).returncode == 1
    review = repo.review(uncommitted=True, tests=False)
    assert [file.path for file in review.files] == ["a.py"]
    assert [finding.check for finding in review.findings] == ["unparsable"]
    with pytest.raises(ReviewerError, match=r"`a\.py` has a conflict"):
        repo.measure(staged=True)


def test_a_huge_new_file_is_left_out_and_named(repo):
    repo.commit({"a.py": "a = 1\n"})
    repo.write({"a.py": "a = 2\n", "dump.bin": bytes(11 * 2**20)})
    review = repo.review(uncommitted=True, tests=False)
    assert [file.path for file in review.files] == ["a.py"]
    assert [entry.paths for entry in review.incomplete] == [("dump.bin",)]


def test_a_flood_of_new_files_is_refused(repo, monkeypatch):
    monkeypatch.setattr("reviewer.git.uncommitted.MAX_NEW_FILES", 3)
    repo.write({f"node_modules/{n}.js": "" for n in range(4)})
    with pytest.raises(ReviewerError, match=r"node_modules.*\.gitignore"):
        repo.measure(uncommitted=True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--uncommitted", "--post", "--pr", "1"], "has no uncommitted work"),
        (["--uncommitted", "--staged"], "Give only one"),
        (["--staged", "--head", "main"], "Give only one"),
    ],
)
def test_flags_that_contradict_each_other_are_refused(working, flags, message):
    result = working.cli("review", *flags)
    assert result.exit_code == 2
    assert message in result.stderr
