"""The working copy's ignored files: those that `copy` asks for, and those that failing tests may need."""

import json
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from reviewer.git.checkout import ignored_paths
from reviewer.git.repository import Repository
from reviewer.globs import matcher
from reviewer.reading.reading import Reading
from reviewer.runners.builds import evident_build
from reviewer.runners.python.build_outputs import is_build_output
from reviewer.runners.secrets import is_env_file, variables_in
from reviewer.runners.workspace import can_be_folder, working_copies

# What tools keep for themselves. No test is meant to read it.
_OF_TOOLS = re.compile(
    r"(^|/)(node_modules|__pycache__|htmlcov|coverage|target|\.git|\.[tn]ox|\.idea|\.vscode"
    r"|\.cache|\.next|\.turbo|\.yarn)/$|(^|/)(\.coverage[^/]*|\.DS_Store|reviewer\.toml)$|\.(pyc|log)$"
    # These may ignore themselves from within, and then git lists what they hold.
    r"|(^|/)(\.\w+cache|\.hypothesis)/"
)
_BUILD_FOLDERS = ("dist", "build", "out", "lib")
_MAX_TRIED_BYTES = 100 * 2**20
_MAX_TRIED_FILES = 5000


def files_to_copy(repository: Repository, patterns: tuple[str, ...]) -> dict[str, Path]:
    """Return the ignored files that match, by their path in the repository."""
    if not patterns:
        return {}
    matches = matcher(patterns)
    files: dict[str, Path] = {}
    for entry, source in _ignored_entries(repository).items():
        for path, file in _files_within(entry, source, is_asked_for=matches):
            if matches(path):
                files[path] = file
    return files


def build_outputs(repository: Repository) -> dict[str, Path]:
    """Return the ignored files that an install built, which a checkout may borrow."""
    return {entry: source for entry, source in _ignored_entries(repository).items() if is_build_output(entry)}


def copy_into(checkout: Path, files: Mapping[str, Path]) -> None:
    """Copy files, except over one that is there, or through a link."""
    for path, source in files.items():
        target = checkout / path
        if target.exists() or target.is_symlink() or not can_be_folder(target.parent):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)


class LeftBehind:
    """The ignored files and folders that the working copy has and a checkout does not get."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        is_copied = matcher(reading.settings.copy)
        self._sources = {}
        for entry, source in _ignored_entries(reading.change.repository).items():
            is_supplied = is_copied(entry) or is_build_output(entry) or entry in reading.change.head
            if not is_supplied and not _belongs_to_a_tool(entry, source):
                self._sources[entry] = source
        self._signs = {entry: _signs_of(entry, source) for entry, source in self._sources.items()}

    def named_in(self, message: str) -> list[str]:
        """Return those that an error names, as a path, as a module, or by a variable that they set."""
        return [entry for entry, signs in self._signs.items() if signs.search(message)]

    def suspects(self, messages: Collection[str]) -> list[str]:
        """Return those that may explain these errors. If one names none, also those that the code names."""
        named = [self.named_in(message) for message in set(messages)]
        found = set().union(*named)
        if not all(named):
            found.update(entry for entry in self._sources if self._may_be_read(entry))
        return sorted(found)

    def contents(self, entries: Sequence[str]) -> dict[str, bytes] | None:
        """Return the files to write over a checkout, or None if they are too much for a trial."""
        files: dict[str, Path] = {}
        for entry in entries:
            within = _files_within(entry, self._sources[entry], is_asked_for=lambda path: False)
            files.update(islice(within, _MAX_TRIED_FILES + 1))
        size = sum(file.stat().st_size for file in files.values())
        if len(files) > _MAX_TRIED_FILES or size > _MAX_TRIED_BYTES:
            return None
        head = self._reading.change.head
        return {path: file.read_bytes() for path, file in files.items() if path not in head}

    def setting_for(self, entries: Sequence[str]) -> str:
        """Return the line of TOML that supplies these. What is built should be built from the commit."""
        is_built = all(PurePosixPath(entry).name in _BUILD_FOLDERS for entry in entries)
        build = evident_build(self._reading) if is_built else None
        if build and not self._reading.settings.setup_command:
            return f"setup_command = {json.dumps(build)}"
        return f"copy = {json.dumps(self.patterns_for(entries), ensure_ascii=False)}"

    def patterns_for(self, entries: Sequence[str]) -> tuple[str, ...]:
        escaped = [re.sub(r"([][*?\\]|^[#!])", r"\\\1", entry) for entry in entries]
        return (*self._reading.settings.copy, *escaped)

    def _may_be_read(self, entry: str) -> bool:
        # Libraries load a `.env` without being told its name.
        if is_env_file(entry):
            return True
        return is_named_in_code(self._reading, PurePosixPath(entry).name.removesuffix(".py"))


def is_named_in_code(reading: Reading, name: str) -> bool:
    return any(reading.roles.is_source(path) for path in reading.head_files_holding([name]))


def _signs_of(entry: str, source: Path) -> re.Pattern[str]:
    name = re.escape(PurePosixPath(entry).name)
    if entry.endswith("/"):
        # A folder's name is often an ordinary word, so it must stand in a path.
        return re.compile(rf"""(?<![\w.-]){name}[/\\]|[/\\]{name}['"]|(directory:|named) '{name}['.]""")
    signs = [rf"(?<![\w.-]){name}(?![\w-])"]
    if entry.endswith(".py"):
        signs.append(rf"(module named|import name) '([\w.]+\.)?{re.escape(source.stem)}'")
    if is_env_file(entry):
        signs += [rf"\b{variable}\b" for variable in variables_in(source)]
    return re.compile("|".join(signs))


def _ignored_entries(repository: Repository) -> dict[str, Path]:
    """Return each ignored file and wholly ignored folder. A folder's path ends in a slash."""
    entries: dict[str, Path] = {}
    for copy in working_copies(repository):
        opened = repository if copy == repository.work_tree else Repository.open(copy)
        for path in ignored_paths(opened):
            source = copy / path
            if source.is_dir():
                entries.setdefault(f"{path.rstrip('/')}/", source)
            elif source.is_file() and os.access(source, os.R_OK):
                entries.setdefault(path, source)
    # git also lists a folder that is not ignored, if all that it holds is. Its files are listed too.
    parents = {f"{parent}/" for entry in entries for parent in PurePosixPath(entry).parents}
    return {entry: source for entry, source in entries.items() if entry not in parents}


def _files_within(
    entry: str, source: Path, is_asked_for: Callable[[str], bool]
) -> Iterator[tuple[str, Path]]:
    if _belongs_to_a_tool(entry, source) and not is_asked_for(entry):
        return
    if not entry.endswith("/"):
        yield entry, source
        return
    for child in sorted(source.iterdir()):
        if child.is_file():
            yield from _files_within(entry + child.name, child, is_asked_for)
        elif child.is_dir() and not child.is_symlink():
            yield from _files_within(f"{entry}{child.name}/", child, is_asked_for)


def _belongs_to_a_tool(entry: str, source: Path) -> bool:
    if _OF_TOOLS.search(entry):
        return True
    # An environment, or another working copy.
    marks = ("pyvenv.cfg", "conda-meta", ".git")
    return entry.endswith("/") and any(os.path.lexists(source / mark) for mark in marks)
