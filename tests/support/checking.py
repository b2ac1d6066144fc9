"""Runs the checks on a real change."""

import pytest


@pytest.fixture(autouse=True)
def crashes_fail_the_test(request, monkeypatch):
    """A review outlives a check that crashes. A test must not, or it would pass as a quiet case."""

    def fail(error):
        raise error

    if not request.node.get_closest_marker("survives_crashes"):
        monkeypatch.setattr("reviewer.findings.incomplete.describe_crash", fail)


@pytest.fixture
def findings(repo):
    """`findings("check", before, after)`: what one check says of a change between two sets of files."""

    def findings(check, before, after):
        repo.change({"README": "", **before}, after)
        review = repo.review(base="main", tests=False, history=False)
        assert [entry for entry in review.incomplete if entry.what == f"the check `{check}`"] == []
        return [finding for finding in review.findings if finding.check == check]

    return findings
