"""Finding where a change starts."""

import pytest

from reviewer import ReviewerError
from reviewer.git.history import commits_of
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change


def paths(measurement):
    return [file.path for file in measurement.files]


def test_later_work_on_the_base_is_no_part_of_the_change(repo):
    start = repo.commit({"a.py": "a = 1"})
    repo.commit({"later.py": "b = 1"})
    repo.branch(start=start)
    repo.commit({"mine.py": "c = 1"})
    assert (repo.measure().base_commit, paths(repo.measure())) == (start, ["mine.py"])
    repo.git("merge", "-q", "--no-edit", "main")
    assert paths(repo.measure()) == ["mine.py"]


def test_an_annotated_tag_is_a_revision(repo):
    repo.change({}, {"a.py": "a = 1"}).git("tag", "-am", "One", "v1", "main")
    assert repo.measure(base="v1").base_commit == repo.git("rev-parse", "main")


def test_the_remotes_default_branch_is_the_default_base(repo, tmp_path):
    repo.commit({})
    repo.branch("develop")
    repo.commit({"theirs.py": "a = 1"})
    clone = repo.clone(tmp_path / "clone")
    clone.commit({"mine.py": "b = 1"})
    assert paths(clone.measure()) == ["mine.py"]
    assert paths(clone.measure(base="main")) == ["mine.py", "theirs.py"]


def test_criss_cross_merges_leave_out_what_both_sides_share(repo):
    start = repo.commit({})
    left = repo.commit({"left.py": "a = 1"}, "Left")
    repo.branch(start=start)
    right = repo.commit({"right.py": "b = 1"}, "Right")
    repo.git("merge", "-q", "-m", "Catch up", left)
    repo.commit({"mine.py": "c = 1"}, "Mine")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-edit", right)
    change = find_change(Repository.open(repo.path), "main", "feature")
    assert paths(change) == ["mine.py"]
    assert [commit.message for commit in commits_of(change)] == ["Mine\n", "Catch up\n"]


def test_unrelated_histories(repo):
    repo.commit({"a.py": "a = 1"})
    repo.git("checkout", "-q", "--orphan", "pages")
    repo.commit({}, "Another root")
    with pytest.raises(ReviewerError, match=r"no common ancestor.*--base"):
        repo.measure()


@pytest.mark.parametrize("flag", ["--base", "--head"])
@pytest.mark.parametrize("revision", ["mian", "HEAD~9", "main..feature", "^main", "--all", "HEAD:a.py"])
def test_an_unknown_revision_is_exit_2(repo, flag, revision):
    result = repo.change({}, {"a.py": "a = 1"}).cli("measure", f"{flag}={revision}")
    assert result.exit_code == 2
    assert f"Unknown revision `{revision}`. Check the name given to {flag}." in result.stderr


def test_a_branch_without_commits_is_not_mistaken_for_the_remotes(repo, tmp_path):
    repo.commit({})
    clone = repo.clone(tmp_path / "clone")
    clone.git("checkout", "-q", "--orphan", "new")
    with pytest.raises(ReviewerError, match="no commits yet"):
        clone.measure()


def test_no_default_branch(repo):
    repo.commit({})
    repo.git("branch", "-m", "trunk")
    with pytest.raises(ReviewerError, match=r"no default branch.*--base"):
        repo.measure()
