"""Trees whose tests have passed, a file each. Losing or damaging one costs only a test run."""

import os
import subprocess
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import msgspec

from reviewer.gate.interpreter import find_interpreter
from reviewer.gate.workspace import working_copies
from reviewer.git.cache import cache_folder
from reviewer.git.repository import Repository
from reviewer.model.results import TestOutcome
from reviewer.runners.environment import for_tests
from reviewer.settings import Settings

_FORMAT_VERSION = 1
_MAX_ENTRIES = 200
# The time stamp tells apart two builds that have one version.
_DESCRIBE_ENVIRONMENT = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import os
print(ascii([sys.executable, sys.version, sys.path]))
for folder in filter(os.path.isdir, sys.path):
    for name in sorted(os.listdir(folder)):
        if name.endswith((".dist-info", ".egg-info", ".egg-link", ".egg", ".pth")):
            print(ascii(name), os.lstat(os.path.join(folder, name)).st_mtime_ns)
"""


class PassedTrees:
    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository, self._settings = repository, settings
        self._folder = cache_folder(repository) / f"passed-{_FORMAT_VERSION}"

    def recall(self, tree: str) -> TestOutcome | None:
        with suppress(OSError, ValueError, msgspec.DecodeError, subprocess.CalledProcessError):
            outcome = msgspec.json.decode(self._path(tree).read_bytes(), type=TestOutcome)
            if outcome.status == "passed":
                return outcome
        return None

    def remember(self, tree: str, outcome: TestOutcome) -> None:
        if outcome.status != "passed":
            return
        with suppress(OSError, subprocess.CalledProcessError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(tree).write_bytes(msgspec.json.encode(outcome))
            for old in sorted(self._folder.iterdir(), key=lambda path: path.stat().st_mtime)[:-_MAX_ENTRIES]:
                old.unlink()

    def _path(self, tree: str) -> Path:
        key = ascii([tree, self._settings.test_command, self._environment, self._node_packages])
        return self._folder / blake2b(key.encode(), digest_size=16).hexdigest()

    @property
    def _node_packages(self) -> list[int]:
        """Every package manager rewrites a dotted file there when it installs."""
        folders = [copy / "node_modules" for copy in working_copies(self._repository)]
        return sorted(
            path.stat().st_mtime_ns for folder in folders for path in folder.glob(".*") if path.is_file()
        )

    @cached_property
    def _environment(self) -> bytes:
        environ = for_tests(os.environ)
        interpreter = find_interpreter(None, working_copies(self._repository), environ)
        if interpreter is None:
            return b""
        command = [str(interpreter.path), "-B", "-c", _DESCRIBE_ENVIRONMENT]
        return subprocess.check_output(
            command, env=environ, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
