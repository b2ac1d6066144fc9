"""What a review could not do is listed once, and shown."""

import pytest


def test_files_that_cannot_be_measured_are_listed_once_for_each_reason(repo):
    repo.change({"old.rs": "fn a() {}\n"}, {"old.rs": None, "b.rb": "puts 1\n", "vendor/c.rb": "puts 2\n"})
    (entry,) = repo.json("review", "--no-tests")["incomplete"]
    assert entry == {
        "what": "measuring and checking",
        "why": "language not supported",
        "paths": ["b.rb", "old.rs"],
    }


def test_a_complete_review_lists_nothing(repo):
    repo.change({"a.py": "a = 1\n"}, {"a.py": "a = 2\n"})
    assert repo.review(tests=False).incomplete == ()


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_every_format_says_what_was_not_done(repo, monkeypatch, form):
    monkeypatch.setattr("reviewer.reading.reading.MAX_CHECKED_FILES", 1)
    repo.change({"README": ""}, {"a.py": "a = 1\n", "b.py": "b = 1 + 2\n"})
    shown = repo.cli("review", "--no-tests", "--format", form).stdout
    assert shown.count("Not done: checking the code, for ") == 1


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_what_the_runner_rules_out_stands_in_the_small_print(repo, form):
    repo.change({"a.py": "a = 1\n"}, {"a.py": "a = 2\n"})
    shown = repo.cli("review", "--test-command", "true", "--format", form).stdout
    assert "Not done" not in shown
    # A terminal has no fold, and nothing may be left out in silence.
    assert "Left out: finding the changed lines" in (shown if form == "text" else shown.split("<details>")[1])


def test_the_limit_of_the_search_for_copies_is_routine(repo, monkeypatch):
    monkeypatch.setattr("reviewer.checks.copies.nearby.MAX_NEARBY_FILES", 1)
    function = "def f(a):\n" + "".join(f"    a = g{n}(a, {n}) + a.b[{n}]\n" for n in range(20))
    repo.change({"a.py": "a = 1\n", "b.py": "b = 1\n", "c.py": "c = 1\n"}, {"d.py": function})
    assert "Left out: looking for copied code" in repo.cli("review", "--no-tests").stdout
