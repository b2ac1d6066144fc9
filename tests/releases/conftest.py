import sys
from pathlib import Path

import pytest

from tests.releases.versions import Version
from tests.support.programs import ROOT, released_commits, require_release


@pytest.fixture(scope="session", params=released_commits())
def release(request):
    folder = require_release(request.param)
    return Version(folder / "venv/bin/python", folder / "source")


@pytest.fixture(scope="session")
def new():
    return Version(Path(sys.executable), ROOT)
