import pytest

from reviewer.github import comment
from tests.support.workflow import Project


@pytest.fixture
def project(repo, hosted, emulator, git_server, monkeypatch):
    monkeypatch.setattr(comment, "_SETTLING_SECONDS", 0)
    return Project(repo, hosted, emulator, git_server)
