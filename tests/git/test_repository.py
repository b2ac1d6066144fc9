"""Opening a repository, however it is laid out."""

import pytest

import reviewer
from reviewer.git.repository import Repository
from tests.support.programs import require
from tests.support.repository import Repo


@pytest.fixture
def project(repo):
    return repo.change({"app/a.py": "x = 1\n", "other/b.py": "y = 1\n"}, {"app/a.py": "x = 1\nz = 2\n"})


def counts(measurement):
    return [(file.path, file.units_added, file.units_deleted) for file in measurement.files]


EXPECTED = [("app/a.py", 3, 0)]


def test_a_subfolder_stands_for_its_repository(project):
    assert Repository.open(project.path / "other").work_tree == project.path
    assert counts(reviewer.measure(project.path / "other")) == EXPECTED


def test_a_bare_repository(project, tmp_path):
    bare = project.clone(tmp_path / "bare.git", "--bare")
    assert Repository.open(bare.path).work_tree is None
    assert counts(bare.measure(head="feature")) == EXPECTED


def test_a_linked_worktree_has_its_own_head(project, tmp_path):
    project.git("checkout", "-q", "main")
    project.git("worktree", "add", tmp_path / "linked tréé", "feature")
    assert counts(reviewer.measure(tmp_path / "linked tréé")) == EXPECTED
    assert counts(project.measure()) == []


def test_a_clone_that_borrows_its_objects(project, tmp_path):
    project.git("clone", "-q", "--shared", ".", tmp_path / "borrower")
    assert counts(reviewer.measure(tmp_path / "borrower", base="main")) == EXPECTED


@pytest.mark.parametrize(
    "command",
    [("sparse-checkout", "set", "--cone", "--sparse-index", "other"), ("update-index", "--split-index")],
    ids=["sparse", "split"],
)
def test_an_index_that_libgit2_cannot_read(project, command):
    project.git("mv", "other/b.py", "other/c.py")
    project.commit({})
    project.git(*command)
    assert counts(project.measure()) == [*EXPECTED, ("other/c.py", 0, 0)]


def test_refs_kept_in_a_reftable(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(require("newer-git").resolve().parent), prepend=":")
    clone = project.clone(tmp_path / "clone", "--ref-format=reftable")
    assert counts(clone.measure(base="main")) == EXPECTED


def test_git_dir_names_the_repository_unless_a_path_is_given(project, tmp_path, monkeypatch):
    other = Repo.create(tmp_path / "other").change({}, {"c.py": "pass\n"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_DIR", "project/.git")
    assert counts(reviewer.measure()) == EXPECTED
    assert counts(other.measure()) == [("c.py", 1, 0)]


def test_diff_settings_change_nothing(project):
    project.commit({"other/b.py": None, "other/c.py": "y = 1\n"})
    plain = project.measure()
    for setting in ("diff.noprefix true", "color.ui always", "diff.renames false", "diff.external false"):
        project.git("config", *setting.split())
    assert project.measure() == plain
    assert plain.files[1].status == "renamed"


def test_sha256_is_refused(tmp_path):
    Repo(tmp_path).git("init", "-q", "--object-format=sha256")
    with pytest.raises(reviewer.ReviewerError, match="SHA-256"):
        reviewer.measure(tmp_path)


@pytest.mark.parametrize(("name", "cause"), [(".", "is not a git repository"), ("gone", "is not a folder")])
def test_no_repository_is_exit_2_with_the_remedy(tmp_path, name, cause):
    result = Repo(tmp_path / name).cli("measure")
    assert result.exit_code == 2
    assert "--repo" in result.stderr
    with pytest.raises(reviewer.ReviewerError, match=cause):
        reviewer.measure(tmp_path / name)


def test_another_users_repository_names_the_command_that_trusts_it(project, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(reviewer.ReviewerError, match=r"another user.*--add safe\.directory"):
        project.measure()


def test_git_is_not_installed(project, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(reviewer.ReviewerError, match="git was not found"):
        project.measure()


@pytest.mark.parametrize("content", [None, b"rubbish"], ids=["missing", "damaged"])
def test_a_lost_object_is_named(project, content):
    oid = project.git("rev-parse", "HEAD:app/a.py")
    stored = f".git/objects/{oid[:2]}/{oid[2:]}"
    project.write({stored: None})
    if content:
        project.write({stored: content})
    with pytest.raises(reviewer.ReviewerError, match=f"{oid} is missing or damaged"):
        project.measure()
