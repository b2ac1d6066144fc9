"""Failures that the environment caused: a module that no commit holds, and that an install would bring."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from reviewer.git.change import Change
from reviewer.languages.python.requirements import declared_in, provider_of
from reviewer.prose import code
from reviewer.reading.version import text_of

_NO_MODULE = re.compile(r"^(?:\w+: )?No module named '([\w.]+)'")
_NO_NAME = re.compile(r"^(?:\w+: )?cannot import name '(\w+)' from")
_BUILD_FILE = re.compile(r"(^|/)(pyproject\.toml|setup\.(py|cfg)|meson\.build|CMakeLists\.txt|\.gitignore)$")
_BUILT_FROM = (".pyx", ".proto", ".c", ".cpp", ".rs")


class MissingModules:
    def __init__(self, change: Change) -> None:
        self._change = change

    def remedy(self, cause: str) -> str | None:
        """Say what to do about a failure, if it is the environment's."""
        match = _NO_MODULE.match(cause) or _NO_NAME.match(cause)
        if match is None:
            return None
        module = match[1]
        if self._is_built(module.rpartition(".")[2]):
            return (
                f"the build output {code(module)} is missing; build or install the project, and review again"
            )
        if match.re is _NO_NAME or module.partition(".")[0] in self._own_modules:
            return None
        distribution = provider_of(module, self._distributions)
        if distribution is None:
            return None
        return f"the dependency {code(distribution)} is not installed; install it, and review again"

    @cached_property
    def _paths(self) -> list[PurePosixPath]:
        return [PurePosixPath(path) for path, _ in self._change.head.blobs()]

    @cached_property
    def _own_modules(self) -> set[str]:
        """Those of either commit. One that the change deletes is missed through the change's own fault."""
        paths = [*self._paths, *(PurePosixPath(file.old_path or file.path) for file in self._change.files)]
        modules = set()
        for path in paths:
            if path.suffix == ".py":
                modules.update([path.parent.name, path.stem])
        return modules

    @cached_property
    def _text_of_build_files(self) -> str:
        paths = [str(path) for path in self._paths if _BUILD_FILE.search(str(path))]
        return "\n".join(text_of(self._change.head.blob(path)) for path in paths)

    def _is_built(self, name: str) -> bool:
        if name in self._own_modules:
            return False
        source = re.sub(r"_pb2(_grpc)?$", "", name)
        if any(path.stem == source and path.suffix in _BUILT_FROM for path in self._paths):
            return True
        extension = rf"""(Extension\(\s*(name=)?|(name|target)\s*=\s*)["'][\w.]+\.{name}["']"""
        return re.search(rf"\b{name}\.py\b|{extension}", self._text_of_build_files) is not None

    @cached_property
    def _distributions(self) -> frozenset[str]:
        return declared_in(self._change.head).distributions
