import pytest

from tests.support.pushing import Pusher


@pytest.fixture
def unpublished(tmp_path):
    return Pusher.create(tmp_path / "mon café" / "project").start()


@pytest.fixture
def project(unpublished):
    """Main is on the remote, and `feature` is checked out."""
    unpublished.publish("main")
    unpublished.branch()
    return unpublished


@pytest.fixture
def hooked(project):
    assert project.door("install").exit_code == 0
    return project
