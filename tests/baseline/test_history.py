import shutil

from reviewer.baseline import history


def test_the_command_shows_what_is_usual(project, baseline):
    found = baseline(project)
    assert found["quantiles"]["churn"] == {"min": 3, "p25": 15, "median": 30, "p75": 45, "p95": 57, "max": 60}
    assert found["flagged_from"] == {"growth": 61, "rewrite": 50, "deletion": None}
    shown = project.cli("baseline").stdout
    assert "20 past python changes (20 single commits)" in shown
    assert "growth from 61, rewrite from 50." in shown
    assert baseline(project, "--base", "main~5")["samples"] == 15


def test_the_command_in_a_new_repository(repo):
    assert repo.cli("baseline").exit_code == 2
    repo.commit({"app.py": "x = 1"})
    assert "There is no baseline: 0 past" in repo.cli("baseline").stdout


def test_a_merge_is_one_change(repo, baseline):
    repo.commit({})
    repo.branch()
    for name in "abc":
        repo.commit({f"{name}.py": f"{name} = 1"})
    repo.git("checkout", "main")
    repo.commit({"d.py": "d = 1"}, "Add d (#7)")
    repo.git("merge", "--no-edit", "feature")
    found = baseline(repo)
    assert found["description"] == "2 past python changes (1 merge and 1 squashed pull request)"
    assert found["quantiles"]["net_units"]["max"] == 9


def test_only_complete_changes_to_implementation_count(repo, baseline):
    repo.commit({"app.py": "x = 1"})
    repo.commit({"app.py": "x = 1  # one", "README.md": "Words"})
    repo.commit({"tests/test_app.py": "y = 1"})
    repo.commit({"more.py": "z = 1", "broken.py": "def ("})
    assert baseline(repo)["samples"] == 0
    repo.commit({"last.py": "w = 1", "tests/test_broken.py": "def ("})
    assert baseline(repo)["samples"] == 1


def test_the_change_under_review_is_never_in_its_baseline(project):
    project.branch()
    for name in "ab":
        project.commit({f"{name}.py": f"{name} = 1\n" * 15})
    before = project.review(tests=False)
    assert "History is mostly single commits, so these 2 together look large beside it." in before.notes
    project.git("checkout", "main")
    project.git("merge", "feature")
    project.cli("baseline")
    after = project.review(base="main~2", head="main", tests=False)
    assert [(o.path, o.value, o.samples) for o in after.outliers] == [(None, 90, 20)]
    assert (after.baselines, after.outliers) == (before.baselines, before.outliers)


def test_history_is_the_latest_changes_within_the_latest_commits(project, baseline, monkeypatch):
    project.commit({"README.md": "More words"})
    monkeypatch.setattr(history, "MAX_CHANGES", 5)
    assert baseline(project)["quantiles"]["churn"]["min"] == 48
    monkeypatch.setattr(history, "MAX_COMMITS", 3)
    assert baseline(project)["samples"] == 2


def test_a_shallow_clone_is_deepened_and_no_ref_moves(project, baseline, tmp_path):
    expected = baseline(project)
    clone = project.clone(tmp_path / "clone", "--depth=1")
    project.commit({"later.py": "x = 1"})
    refs = clone.git("for-each-ref")
    assert baseline(clone) == expected
    assert clone.git("for-each-ref") == refs


def test_a_shallow_clone_that_cannot_be_deepened_names_the_command(project, baseline, tmp_path):
    clone = project.clone(tmp_path / "clone", "--depth=3")
    shutil.rmtree(project.path)
    found = baseline(clone)
    # Its oldest commit would look like one that added every file.
    assert (found["samples"], found["quantiles"]["churn"]["max"]) == (2, 60)
    assert "`git fetch --unshallow origin`" in found["notes"][0]


def test_a_partial_clone_gives_the_same_baseline(project, baseline, tmp_path):
    assert baseline(project.clone(tmp_path / "clone", "--filter=blob:none")) == baseline(project)


def test_a_partial_clone_is_still_reviewed_when_its_remote_is_gone(project, tmp_path):
    clone = project.clone(tmp_path / "clone", "--filter=blob:none")
    shutil.rmtree(project.path)
    clone.branch()
    clone.commit({"new.py": "x = 1"})
    review = clone.review(tests=False)
    assert (review.totals["python"].churn, review.baselines[0].usable) == (3, False)
    assert "Make the remote reachable" in review.notes[0]
