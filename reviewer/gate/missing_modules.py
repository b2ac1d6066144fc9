"""Failures that the environment caused: a module that no commit holds, and that an install would bring."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from reviewer.git.change import Change
from reviewer.prose import code

_NO_MODULE = re.compile(r"^(?:\w+: )?No module named '([\w.]+)'")
_NO_NAME = re.compile(r"^(?:\w+: )?cannot import name '(\w+)' from")
MANIFEST = re.compile(r"(^|/)(pyproject\.toml|setup\.(py|cfg)|Pipfile)$|requirements.*\.(txt|in)$")
REQUIREMENT = re.compile(
    r"""(?:^[ \t]*|["']|_requires?\s*=\s*)([A-Za-z][\w.-]*)[ \t]*(?=[<>=!~;@\["'#\r]|$)""", re.MULTILINE
)
_BUILD_FILE = re.compile(r"(^|/)(pyproject\.toml|setup\.(py|cfg)|meson\.build|CMakeLists\.txt|\.gitignore)$")
_BUILT_FROM = (".pyx", ".proto", ".c", ".cpp", ".rs")
DISTRIBUTIONS = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv",
    "pil": "pillow",
    "sklearn": "scikit_learn",
    "skimage": "scikit_image",
}


class MissingModules:
    def __init__(self, change: Change) -> None:
        self._change = change

    def remedy(self, cause: str) -> str | None:
        """What to do about a failure, if it is the environment's."""
        match = _NO_MODULE.match(cause) or _NO_NAME.match(cause)
        if match is None:
            return None
        module = match[1]
        if self._is_built(module.rpartition(".")[2]):
            return (
                f"the build output {code(module)} is missing; build or install the project, and review again"
            )
        top = module.partition(".")[0]
        if match.re is _NO_MODULE and top not in self._own_modules and (declared := self._declared(module)):
            return f"the dependency {code(declared)} is not installed; install it, and review again"
        return None

    @cached_property
    def _paths(self) -> list[PurePosixPath]:
        return [PurePosixPath(path) for path, _ in self._change.head.blobs()]

    @cached_property
    def _own_modules(self) -> set[str]:
        """Those of either commit. One that the change deletes is missed through the change's own fault."""
        paths = [*self._paths, *(PurePosixPath(file.old_path or file.path) for file in self._change.files)]
        return {part for path in paths if path.suffix == ".py" for part in (path.parent.name, path.stem)}

    def _text_of(self, pattern: re.Pattern[str]) -> str:
        contents = (self._change.head.read(str(path)) for path in self._paths if pattern.search(str(path)))
        return "\n".join(content.decode("utf-8-sig", errors="replace") for content in contents if content)

    def _is_built(self, name: str) -> bool:
        if name in self._own_modules:
            return False
        source = re.sub(r"_pb2(_grpc)?$", "", name)
        if any(path.stem == source and path.suffix in _BUILT_FROM for path in self._paths):
            return True
        extension = rf"""(Extension\(\s*(name=)?|(name|target)\s*=\s*)["'][\w.]+\.{name}["']"""
        return re.search(rf"\b{name}\.py\b|{extension}", self._text_of(_BUILD_FILE)) is not None

    def _declared(self, module: str) -> str | None:
        top = module.partition(".")[0].lower()
        wanted = DISTRIBUTIONS.get(top, top)
        for requirement in REQUIREMENT.findall(self._text_of(MANIFEST)):
            name = re.sub(r"[-.]", "_", requirement.lower())
            # As in PyYAML, python-dateutil, GitPython and psycopg2-binary.
            if re.fullmatch(rf"(py|python_)?{wanted}(python|_.+)?", name):
                return str(requirement)
        return None
