import sysconfig
import venv
from pathlib import Path

import pytest


@pytest.fixture
def make_environment():
    def make(folder, with_pytest=True):
        """Create a virtual environment, and return its site-packages."""
        venv.create(folder, symlinks=True)
        (folder / ".gitignore").write_text("*")
        packages = next(Path(folder).glob("lib/*/site-packages"))
        if with_pytest:
            (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        return packages

    return make


@pytest.fixture
def outcome_of(repo):
    def review(files, **options):
        return repo.change({}, files).review(history=False, **options).tests

    return review
