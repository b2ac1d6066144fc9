"""Runs the checks on a real change."""

import pytest


@pytest.fixture
def findings(repo):
    """`findings("check", before, after)`: what one check says of a change between two sets of files."""

    def findings(check, before, after):
        review = repo.change({"README": "", **before}, after).review(tests=False, history=False)
        assert [note for note in review.notes if note.startswith(f"The check `{check}` stopped")] == []
        return [finding for finding in review.findings if finding.check == check]

    return findings
