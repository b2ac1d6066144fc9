"""Suites written for `python -m unittest`, which pytest can run with a little help."""

import importlib.util
import re
import shlex
from collections.abc import Collection
from pathlib import Path

from reviewer.git.repository import Repository
from reviewer.runners.python.project import has_pytest_settings

# Found by unittest's discovery, and not by pytest's.
_OVERLOOKED = re.compile(r"(^|/)test(?!_)\w*\.py$")
_PYTEST_AND_ITS_NEEDS = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")


def collection_options(
    repository: Repository, commit: str, files: Collection[str], checkout: Path, folder: str
) -> str:
    """Return options that collect files such as `tests.py`, unless the project is set up for pytest."""
    own = [path for path in files if folder == "." or path.startswith(f"{folder}/")]
    names = {Path(path).name for path in own if _OVERLOOKED.search(path) and _has_cases(checkout / path)}
    # Django's `tests.py` files run only under Django's runner.
    if not names or any(Path(path).name in ("conftest.py", "manage.py") for path in own):
        return ""
    if has_pytest_settings(repository, commit, files, folder):
        return ""
    return shlex.join(["-o", " ".join(["python_files=test_*.py *_test.py", *sorted(names)])])


def _has_cases(path: Path) -> bool:
    source = path.read_bytes() if path.is_file() else b""
    return bool(re.search(rb"\bunittest\b|TestCase\b", source) and re.search(rb"[ \t]def test", source))


def needs_only_unittest(repository: Repository, commit: str, folder: str) -> bool:
    def imports(module: str, name: str) -> bool:
        pattern = f"(import|from) {module}"
        paths = f":(glob){folder}/**/{name}"
        return bool(repository.ask("grep", "-lE", pattern, commit, "--", paths))

    return imports("unittest", "test*.py") and not imports("pytest", "*test*.py")


def lend_pytest(folder: Path) -> None:
    """Link our pytest into a folder, without our other packages."""
    for name in _PYTEST_AND_ITS_NEEDS:
        spec = importlib.util.find_spec(name)
        if spec and spec.origin:
            source = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
            for path in (source, *source.parent.glob(f"{name}-*.dist-info")):
                (folder / path.name).symlink_to(path)
