"""Files that an install builds. No commit has them, and imports fail without them."""

import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from reviewer.git.checkout import ignored_among
from reviewer.prose import code, listing
from reviewer.runners.python.project import PACKAGING_FILES, values_of

_COMPILED = r"\.(so(\.\d+)*|pyd|dylib|dll)$"
_USUAL = rf"(^|/)_{{0,2}}version_{{0,2}}\.py$|_pb2(_grpc)?\.py$|\.egg-info/$|{_COMPILED}"
_NOT_FROM_COMMIT = "not from this commit."


def is_build_output(path: str) -> bool:
    return bool(re.search(_USUAL, path))


def is_borrowing_note(note: str) -> bool:
    return note.endswith(_NOT_FROM_COMMIT)


class BuildOutputs:
    """Copies build outputs into a checkout. The first to be offered for a path stays."""

    def __init__(self, checkout: Path, files: Collection[str]) -> None:
        self._checkout = checkout
        self._version_files = set(_version_files(checkout, files))
        self._compiled: dict[str, list[str]] = {}

    def borrow_from_working_copy(self, copy: Path, ignored: Collection[str]) -> None:
        for path in sorted({*filter(is_build_output, ignored), *self._version_files}):
            self._borrow(copy / path, path, "in the working copy")

    def borrow_installed(self, installed: Mapping[Path, Path], sourceless: Collection[Path]) -> None:
        """Copy what a build made. `installed` maps places in the checkout to an installed copy's files."""
        absent = {
            target.relative_to(self._checkout).as_posix(): source
            for target, source in installed.items()
            if not target.exists() and self._is_inside(target)
        }
        # Any other file is one that the commit removed, and must stay missing.
        generated = {*ignored_among(self._checkout, absent), *self._version_files}
        for path, source in absent.items():
            if path in generated or source in sourceless or re.search(_COMPILED, path):
                self._borrow(source, path, "for the installed copy", make_folder=True)

    def notes(self) -> Iterator[str]:
        for origin, paths in self._compiled.items():
            yield f"The tests used {listing([*map(code, paths)])} as built {origin}, {_NOT_FROM_COMMIT}"

    def _is_inside(self, target: Path) -> bool:
        # The commit may hold a link that leads out of the checkout.
        return target.is_relative_to(self._checkout) and target.resolve() == target

    def _borrow(self, source: Path, path: str, origin: str, make_folder: bool = False) -> None:
        target = self._checkout / path
        if not source.exists() or target.exists() or not self._is_inside(target):
            return
        if make_folder and not any(parent.is_file() for parent in target.parents):
            target.parent.mkdir(parents=True, exist_ok=True)
        if target.parent.is_dir():
            (shutil.copytree if source.is_dir() else shutil.copy2)(source, target)
            if re.search(_COMPILED, path):
                self._compiled.setdefault(origin, []).append(path)


def _version_files(checkout: Path, files: Collection[str]) -> Iterator[str]:
    """Yield the files that setuptools-scm or hatch-vcs is set to write."""
    for folder in {Path(path).parent for path in files if path.endswith(PACKAGING_FILES)}:
        for value in values_of(checkout / folder, "write_to|version[_-]file"):
            # `write_to` may start from the repository's root.
            for path in (os.path.normpath(folder / value), os.path.normpath(value)):
                if path != "." and not path.startswith((os.pardir, os.sep)):
                    yield Path(path).as_posix()
