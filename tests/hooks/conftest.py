import pytest

from tests.support.pushing import Pusher
from tests.support.quick import needs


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
def hooked(request):
    needs("a git hook")
    project = request.getfixturevalue("project")
    assert project.door("install").exit_code == 0
    return project
