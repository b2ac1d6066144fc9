"""Changed code whose tests we cannot run. Another language's suite says nothing about it."""

import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.discovery import changed_paths
from reviewer.runners.runner import RunnerOptions


class _Ecosystem(NamedTuple):
    name: str
    suffixes: str
    # A pattern for the names of the files that make a folder a project.
    manifest: str
    command: str


_ECOSYSTEMS = (
    _Ecosystem("Rust", "rs", r"Cargo\.(toml|lock)", "cargo test"),
    _Ecosystem("Ruby", "rb", r".*\.gemspec|Rakefile|\.rspec", "bundle exec rake test"),
    _Ecosystem("JVM", "java kt scala groovy clj", r"pom\.xml|build\.(gradle(\.kts)?|sbt)", "./gradlew test"),
    _Ecosystem(".NET", "cs fs", r".*\.(csproj|fsproj|sln)", "dotnet test"),
    _Ecosystem("PHP", "php", r"composer\.(json|lock)", "vendor/bin/phpunit"),
    _Ecosystem("Swift", "swift", r"Package\.swift", "swift test"),
    _Ecosystem("Dart", "dart", r"pubspec\.yaml", "dart test"),
    _Ecosystem("Elixir", "ex exs", r"mix\.exs", "mix test"),
    _Ecosystem("Haskell", "hs", r".*\.cabal", "cabal test"),
    _Ecosystem("Zig", "zig", r"build\.zig", "zig build test"),
    # A build file alone may be that of a Python extension, which Python's tests run.
    _Ecosystem("C and C++", "c cc cpp cxx h hh hpp", "", "make test"),
)
_JAVASCRIPT = _Ecosystem("JavaScript", "js mjs cjs jsx ts mts cts tsx", "", "node --test")
_GO = _Ecosystem("Go", "go", "", "go test ./...")
_TEST_NAME = re.compile(r"test[_-].*|.*[._-](tests?|spec)|.*[a-z](Tests?|Spec)|tests?")


def find_suites(reading: Reading, options: RunnerOptions) -> list[Incomplete]:
    changed = changed_paths(reading)
    found = []
    for ecosystem in _ECOSYSTEMS:
        paths = [path for path in changed if _is_code(ecosystem, path) or _is_manifest(ecosystem, path)]
        found += _not_run(reading, ecosystem, paths)
    return found


def javascript_not_run(reading: Reading, paths: Sequence[str]) -> list[Incomplete]:
    """Name the JavaScript files that no suite covers, if they have tests."""
    return _not_run(reading, _JAVASCRIPT, paths)


def go_not_run(reading: Reading, paths: Sequence[str]) -> list[Incomplete]:
    """Name the Go files that belong to no module, if they have tests."""
    return _not_run(reading, _GO, paths)


def _not_run(reading: Reading, ecosystem: _Ecosystem, paths: Sequence[str]) -> list[Incomplete]:
    paths = [path for path in paths if _is_own(reading, path)]
    if not paths:
        return []
    tree = [path for path, _ in reading.change.head.blobs()]
    projects = {posixpath.dirname(path) for path in tree if _is_manifest(ecosystem, path)}
    has_tests = any(_is_test(ecosystem, path) and _is_own(reading, path) for path in tree)
    by_project: dict[str, list[str]] = {}
    for path in paths:
        folder = _nearest(projects, path)
        if folder is not None or has_tests:
            by_project.setdefault(folder or "", []).append(path)
    return [_incomplete(ecosystem, folder, held) for folder, held in by_project.items()]


def _incomplete(ecosystem: _Ecosystem, folder: str, paths: Sequence[str]) -> Incomplete:
    if folder:
        globs = [f"{folder}/**"]
        command = f"cd {folder} && {ecosystem.command}"
    else:
        globs = sorted(
            {f"*{PurePosixPath(path).suffix}" if _is_code(ecosystem, path) else path for path in paths}
        )
        command = ecosystem.command
    quoted = ", ".join(f'"{glob}"' for glob in globs)
    example = code(f"paths = [{quoted}]") + " with " + code(f'command = "{command}"')
    return Incomplete(
        what=f"running the {ecosystem.name} tests" + (f" in {code(folder)}" if folder else ""),
        why=f"no command is known for them; add a `[[suites]]` setting, such as {example}",
        paths=tuple(paths),
    )


def _nearest(folders: set[str], path: str) -> str | None:
    while path:
        path = posixpath.dirname(path)
        if path in folders:
            return path
    return None


def _is_own(reading: Reading, path: str) -> bool:
    return reading.roles.by_name(path) not in ("vendored", "docs") and not reading.roles.is_sample(path)


def _is_code(ecosystem: _Ecosystem, path: str) -> bool:
    return posixpath.splitext(path)[1].removeprefix(".") in ecosystem.suffixes.split()


def _is_manifest(ecosystem: _Ecosystem, path: str) -> bool:
    return re.fullmatch(ecosystem.manifest, posixpath.basename(path)) is not None


def _is_test(ecosystem: _Ecosystem, path: str) -> bool:
    """Whether a file is named as a test. `tests/` is not enough: Python's tests keep assets there."""
    if not _is_code(ecosystem, path):
        return False
    file = PurePosixPath(path)
    return _TEST_NAME.fullmatch(file.stem) is not None or file.parent.name in ("test", "__tests__")
