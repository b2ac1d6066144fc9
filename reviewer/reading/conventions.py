"""How a language's projects name their files, and how one file comes to run another."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from reviewer.git.snapshot import Snapshot

_NO_PATH = re.compile(r"(?!)")

# import: loaded whenever its user is. mention: loaded later or elsewhere, as by a function, a script or a
# manifest. route: a file that a framework serves. app: a folder that a framework loads.
UseKind = Literal["import", "mention", "route", "app"]


class Use(NamedTuple):
    """One file's reference to other code."""

    # With slashes between its steps. It starts with "/" if it is known to count from the repository's top.
    name: str
    kind: UseKind
    whole_folder: bool = False


class Wiring(NamedTuple):
    """How to tell which files a program runs. It is read from text, since whole trees go through it."""

    # The names of the files that declare entry points.
    manifests: tuple[str, ...]
    # Given the path and content of a source file or a manifest.
    uses: Callable[[str, bytes], Iterable[Use]]
    # Given a use and the path that holds it, the files that it loads.
    resolve: Callable[[Use, str, Snapshot], Iterable[str]]
    # Whether this content defines tests, or needs a test framework.
    holds_tests: Callable[[bytes], bool]
    # Paths that a framework may load unasked. The group `project` is the part that it does not choose.
    framework_file: re.Pattern[str]
    # Given a match of `framework_file`, what the framework loads, if there is a framework.
    framework_use: Callable[[re.Match[str], Snapshot], Use | None]


class Conventions(NamedTuple):
    """Each pattern is searched for in the paths of this language's source files."""

    test_file: re.Pattern[str] = _NO_PATH
    generated_file: re.Pattern[str] = _NO_PATH
    config_file: re.Pattern[str] = _NO_PATH
    # The files that tell a runner which tests to collect. It is searched for in every path.
    collection_file: re.Pattern[str] = _NO_PATH
    # The file that makes its folder a package, all of which ships.
    package_file: str | None = None
    # Whether every file of a folder is built, so that nothing has to name one.
    builds_whole_folders: bool = False
    # Without it, names alone decide.
    wiring: Wiring | None = None
