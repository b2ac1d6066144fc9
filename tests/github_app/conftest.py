from contextlib import ExitStack, closing

import pytest

from tests.support.app import App, InstalledProject, supply_delivery_log
from tests.support.git_server import GitServer


@pytest.fixture(scope="module")
def shared(emulator, tmp_path_factory):
    """One App for a module's tests, since it takes seconds to start."""
    folder = tmp_path_factory.mktemp("app")
    supply_delivery_log(emulator)
    with closing(GitServer(folder / "served")) as git_server, App(folder, emulator, git_server) as app:
        yield app.start(), git_server


@pytest.fixture
def app(shared):
    return shared[0]


@pytest.fixture
def project(shared, repo, hosted, emulator):
    supply_delivery_log(emulator)
    return InstalledProject(repo, hosted, emulator, shared[1], shared[0])


@pytest.fixture
def own_app(repo, hosted, emulator, git_server, tmp_path):
    """Gives a project whose App has these settings, and is not started."""
    supply_delivery_log(emulator)
    with ExitStack() as stack:

        def install(**settings):
            app = stack.enter_context(App(tmp_path, emulator, git_server, **settings))
            return InstalledProject(repo, hosted, emulator, git_server, app)

        yield install
