import pytest


@pytest.fixture
def project(repo):
    """Twenty past changes on main, of 3, 6, … 60 units."""
    repo.commit({"README.md": "Words"})
    repo.history(range(1, 21))
    return repo


@pytest.fixture
def baseline():
    return lambda repo, *arguments: repo.json("baseline", *arguments)["baselines"][0]
