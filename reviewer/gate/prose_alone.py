"""Whether a change is only to prose that no test reads. In doubt it is not, which costs only a test run."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

import pygit2

from reviewer import globs
from reviewer.git.change import Change, ChangedFile, differences
from reviewer.git.search import files_holding
from reviewer.git.snapshot import Blob, Snapshot
from reviewer.measurement.roles import ChangeRoles
from reviewer.reading.search import times_named
from reviewer.runners.pytest.settings import pytest_settings_text
from reviewer.settings import Settings

_MARKUP = (".md", ".markdown", ".rst", ".adoc")
_PLAIN_TEXT = re.compile(r"(README|LICEN[CS]E|COPYING|CHANGE(S|LOG)|AUTHORS|NOTICE|NEWS)(\.txt)?")
_FOLDERS = ("docs", "doc", "documentation", "changelog", "changelog.d")
_INPUT_OF_A_PROGRAM = re.compile(r"prompt|template", re.IGNORECASE)
# These build, check or release the project. Its tests do not run them.
_NOT_RUN_BY_TESTS = ("setup.py", "noxfile.py", "conf.py")
# Tests run what is in here only if they name the folder.
_SCRIPTS = "scripts"
# With one of these in its code or in pytest's settings, a project's tests read documents unnamed.
_READERS = (
    "doctest.testfile(",
    "DocFileSuite",
    "sybil",
    "pytest_examples",
    "mktestdocs",
    "markdownlint",
    "ls-files",
)
_READER_OPTIONS = ("doctest-glob", "doctest-rst", "doctest_rst", "markdown-docs", "codeblocks", "phmdoctest")
# How code spells a folder, a file without its suffix, and all files with one suffix.
_FOLDER_FORMS = ('"NAME"', "'NAME'", '"NAME/', "'NAME/", '/NAME"', "/NAME'", "./NAME", "}/NAME", "embed NAME")
_STEM_FORMS = ('"NAME"', "'NAME'", "NAME*", "NAME.*")
_SUFFIX_FORMS = ("*.NAME", '".NAME', "'.NAME", "}.NAME", "\\.NAME", ".{NAME,", ",NAME,", ",NAME}")
_LINK_MODE = "120000"


def is_prose_alone(change: Change, before: Snapshot, settings: Settings) -> bool:
    """Whether the head differs from `before`, and only in prose that its tests do not read."""
    # A command may do anything, such as build the documentation.
    if settings.test_command or settings.setup_command:
        return False
    roles = ChangeRoles(change, settings.roles)
    paths = []
    for file in differences(before, change.head):
        if not _is_prose(file, change.head, roles):
            return False
        paths.append(PurePosixPath(file.path))
    if not paths:
        return False
    for suite in settings.suites:
        if any(globs.matcher(suite.paths)(str(path)) for path in paths):
            return False
    return not _is_named(paths, change, roles) and not _is_linked(paths, change)


def _is_prose(file: ChangedFile, head: Snapshot, roles: ChangeRoles) -> bool:
    path = PurePosixPath(file.path)
    if path.suffix not in _MARKUP and not _PLAIN_TEXT.fullmatch(path.name):
        return False
    is_at_top = len(path.parts) == 1
    if not is_at_top and path.parts[0] not in _FOLDERS:
        return False
    # A link or a submodule has no text. A package's build may need the README that is gone.
    if file.new is None and (is_at_top or file.status != "deleted"):
        return False
    is_package_data = any(f"{folder}/__init__.py" in head for folder in path.parents[:-1])
    if is_package_data or _INPUT_OF_A_PROGRAM.search(str(path.parent)):
        return False
    return roles.of(file.path) == "docs" and not roles.is_sample(file.path)


def _is_named(paths: Sequence[PurePosixPath], change: Change, roles: ChangeRoles) -> bool:
    """Whether code or a runner's settings speak of these files, by name, by folder or by kind."""
    signs = set(_READERS)
    for path in paths:
        signs.update(_signs_of(path))
    settings = "\n".join(pytest_settings_text(path, blob) for path, blob in change.head.blobs())
    if any(sign in settings for sign in (*signs, *_READER_OPTIONS)):
        return True
    # There a plain word is enough, as in `testpaths = docs`.
    if any(times_named(path.parts[0], settings) for path in paths):
        return True

    holders = _code_holding(signs, change, roles)
    if not all(_is_script(holder, roles) for holder in holders):
        return True
    if not holders:
        return False
    return times_named(_SCRIPTS, settings) > 0 or _uses_scripts(change, roles)


def _uses_scripts(change: Change, roles: ChangeRoles) -> bool:
    signs = [*_spelled(_SCRIPTS, _FOLDER_FORMS), f"import {_SCRIPTS}", f"from {_SCRIPTS}"]
    return not all(_is_script(holder, roles) for holder in _code_holding(signs, change, roles))


def _is_script(path: str, roles: ChangeRoles) -> bool:
    return path.startswith(f"{_SCRIPTS}/") and roles.by_name(path) != "test"


def _code_holding(signs: Collection[str], change: Change, roles: ChangeRoles) -> list[str]:
    not_prose = [f":(exclude)*{suffix}" for suffix in _MARKUP]
    holders = []
    for path in files_holding(change.repository, change.head_commit, signs, not_prose, whole_words=False):
        name = PurePosixPath(path).name
        if name == "package.json" or (roles.is_source(path) and name not in _NOT_RUN_BY_TESTS):
            holders.append(path)
    return holders


def _signs_of(path: PurePosixPath) -> list[str]:
    signs = [path.name]
    if len(path.parts) == 1:
        signs += _spelled(path.stem, _STEM_FORMS)
    else:
        signs += _spelled(path.parts[0], _FOLDER_FORMS)
    if path.suffix:
        signs += _spelled(path.suffix.removeprefix("."), _SUFFIX_FORMS)
    return signs


def _spelled(name: str, forms: Sequence[str]) -> list[str]:
    return [form.replace("NAME", name) for form in forms]


def _is_linked(paths: Sequence[PurePosixPath], change: Change) -> bool:
    """Whether a symbolic link from outside the documentation may lead to one of these files."""
    tops = {path.parts[0] for path in paths}
    for line in change.repository.git("ls-tree", "-r", "-z", change.head_commit).split("\0"):
        fields, _, link = line.partition("\t")
        if not fields.startswith(_LINK_MODE) or link.partition("/")[0] in _FOLDERS:
            continue
        target = Blob(change.repository, pygit2.Oid(hex=fields.split()[2])).data
        if not tops.isdisjoint(target.decode(errors="replace").split("/")):
            return True
    return False
