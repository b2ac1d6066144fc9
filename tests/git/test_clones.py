"""Clones that lack history, branches or files."""

import re

import pytest

from reviewer import ReviewerError
from reviewer.git.checkout import check_out
from reviewer.git.repository import Repository
from tests.support.repository import Repo

SHALLOW = ("--depth=1", "--no-single-branch")
BLOBLESS = ("--filter=blob:none", "--no-checkout")
TREELESS = ("--filter=tree:0", "--no-checkout")


@pytest.fixture
def origin(repo):
    repo.commit({"pkg/a.py": "a = 1\n", "pkg/old.py": "kept = 1\n", "same/s.py": "s = 1\n"})
    repo.git("tag", "v1")
    repo.branch()
    repo.commit({"pkg/a.py": "a = 2\n"})
    repo.commit({"pkg/old.py": None, "pkg/new.py": "kept = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"later.py": "b = 1\n"})
    return repo


@pytest.mark.parametrize("options", [SHALLOW, BLOBLESS, TREELESS, SHALLOW + BLOBLESS], ids=" ".join)
def test_a_thin_clone_measures_as_a_full_one_and_no_ref_moves(origin, tmp_path, options):
    clone = origin.clone(tmp_path / "clone", *options)
    origin.commit({"newer.py": "c = 1\n"})
    refs = clone.git("for-each-ref")
    assert clone.measure(head="feature") == origin.measure(head="feature")
    assert clone.git("for-each-ref") == refs


def test_a_shallow_clone_does_not_settle_for_an_older_merge_base(repo, tmp_path):
    root = repo.commit({})
    start = repo.commit({"shared.py": "a = 1"})
    for branch in ("feature", "trunk"):
        repo.branch(f"old-{branch}", root)
        repo.commit({}, f"Old work for {branch}")
        repo.branch(branch, start)
        for number in range(4):
            repo.commit({f"{branch}.py": f"b = {number}"})
        repo.git("merge", "-q", "--no-edit", f"old-{branch}")
    repo.git("branch", "-D", "main", "old-feature", "old-trunk")
    clone = repo.clone(tmp_path / "clone", "--depth=3", "--no-single-branch")
    assert clone.git("merge-base", "origin/trunk", "origin/feature") == root
    assert clone.measure(base="trunk", head="feature").base_commit == start


def test_a_revision_past_a_shallow_clones_end(origin, tmp_path):
    clone = origin.clone(tmp_path / "clone", "--depth=1", "--branch=feature")
    assert clone.measure(base="HEAD~2") == origin.measure(head="feature")


@pytest.mark.parametrize(
    ("options", "remedy"), [(SHALLOW, "git fetch --unshallow origin"), (BLOBLESS, "clone without --filter")]
)
def test_a_thin_clone_whose_remote_is_gone_says_what_to_do(origin, tmp_path, options, remedy):
    clone = origin.clone(tmp_path / "clone", *options)
    origin.path.rename(tmp_path / "elsewhere")
    with pytest.raises(ReviewerError, match=remedy):
        clone.measure(head="feature")


@pytest.mark.parametrize("base", [None, "main", "origin/main"])
@pytest.mark.parametrize("depth", [(), ("--depth=1",)])
def test_a_single_branch_clone_is_given_a_command_that_works(origin, tmp_path, base, depth):
    clone = origin.clone(tmp_path / "clone", "--single-branch", "--branch=feature", *depth)
    with pytest.raises(ReviewerError) as refusal:
        clone.measure(base=base)
    clone.git(*re.search("`git (fetch .*)`", str(refusal.value))[1].split())
    assert clone.measure(base=base) == origin.measure(head="feature")


@pytest.mark.parametrize("options", [("--bare",), SHALLOW, BLOBLESS, TREELESS], ids=" ".join)
def test_a_throwaway_checkout_of_a_thin_clone_has_every_file(origin, tmp_path, options):
    clone = origin.clone(tmp_path / "clone", *options)
    head = origin.git("rev-parse", "feature")
    check_out(Repository.open(clone.path), head, tmp_path / "out")
    assert (tmp_path / "out/pkg/a.py").read_text() == "a = 2\n"
    assert Repo(tmp_path / "out").git("status", "--porcelain") == ""


def test_a_throwaway_checkout_has_the_tags_and_leaves_the_users_work_alone(origin, tmp_path):
    origin.write({"pkg/a.py": "staged = 1\n"})
    origin.git("add", "-A")
    index = (origin.path / ".git/index").read_bytes()
    check_out(Repository.open(origin.path), origin.git("rev-parse", "feature"), tmp_path / "out")
    assert Repo(tmp_path / "out").git("describe", "--tags").startswith("v1-2-")
    assert (origin.path / ".git/index").read_bytes() == index
    assert (origin.path / "pkg/a.py").read_text() == "staged = 1\n"
