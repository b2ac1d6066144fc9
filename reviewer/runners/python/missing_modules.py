"""Failures that the environment caused: a module that no commit holds, and that an install would bring."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from packaging.markers import Marker
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from reviewer.git.change import Change
from reviewer.languages.python.requirements import Declared, declared_in, may_provide, provider_of
from reviewer.prose import code, listing
from reviewer.reading.version import text_of
from reviewer.runners.python.interpreter import Interpreter, installed_versions
from reviewer.runners.python.monorepo import Monorepo, is_sample

_NO_MODULE = re.compile(r"""^(?:\w+: )?(?:Error importing plugin "[\w.]+": )?No module named '([\w.]+)'""")
_NO_NAME = re.compile(r"^(?:\w+: )?cannot import name '(\w+)' from (?:'([\w.]+)')?")
_NO_ATTRIBUTE = re.compile(r"^AttributeError: module '([\w.]+)' has no attribute")
_BUILD_FILE = re.compile(r"(^|/)(pyproject\.toml|setup\.(py|cfg)|meson\.build|CMakeLists\.txt|\.gitignore)$")
_BUILT_FROM = (".pyx", ".proto", ".c", ".cpp", ".rs")


class MissingModules:
    def __init__(self, change: Change, interpreter: Interpreter | None = None, folder: str = ".") -> None:
        self._change = change
        self._interpreter = interpreter
        self._folder = folder

    def remedy(self, cause: str) -> str | None:
        """Say what to do about a failure, if it is the environment's."""
        no_module = _NO_MODULE.match(cause)
        if no_module:
            return self._unbuilt(no_module[1]) or self._uninstalled(no_module[1])
        no_name = _NO_NAME.match(cause)
        if no_name:
            return self._unbuilt(no_name[1]) or self._uninstalled(f"{no_name[2]}.{no_name[1]}")
        no_attribute = _NO_ATTRIBUTE.match(cause)
        if no_attribute and not self._is_own(no_attribute[1]):
            return self._unmet.get(provider_of(no_attribute[1], self._declared.distributions) or "")
        return None

    def remedy_for_any(self, distributions: Iterable[str]) -> str | None:
        """Say what to do if one of these is declared, and is not installed as declared."""
        wanted = set(map(canonicalize_name, distributions))
        for name, remedy in self._unmet.items():
            if canonicalize_name(name) in wanted:
                return remedy
        return self._unreadable("a pytest plugin")

    def _unbuilt(self, module: str) -> str | None:
        if not self._is_built(module.rpartition(".")[2]):
            return None
        return f"the build output {code(module)} is missing; build or install the project, and review again"

    def _uninstalled(self, module: str) -> str | None:
        if self._is_own(module):
            return None
        if "." in module:
            # The package is there. It is too old, or a namespace, as in google-cloud-storage.
            declared = self._declared.distributions
            provider = provider_of(module.replace(".", "-"), declared) or provider_of(module, declared)
            return self._unmet.get(provider or "")
        likely = [name for name in self._unmet if may_provide(module, [name])]
        provider = provider_of(module, self._unmet) or min(likely, key=len, default=None)
        return self._unmet[provider] if provider else self._unreadable(code(module))

    def _unreadable(self, missing: str) -> str | None:
        if not self._declared.unreadable:
            return None
        files = listing([code(path) for path in self._declared.unreadable])
        return (
            f"{missing} is not installed, and {files}, which may declare it, is not UTF-8 or does not parse; "
            "save it as UTF-8, install what it lists, and review again"
        )

    @cached_property
    def _unmet(self) -> dict[str, str]:
        """The remedy for each declared distribution that is absent, or has the wrong version."""
        own = set(self._monorepo.names.values())
        unmet = {}
        for name in sorted(self._declared.distributions):
            problem = None if canonicalize_name(name) in own else self._problem_with(name)
            if problem:
                unmet[name] = f"the dependency {code(name)} {problem}; install it, and review again"
        return unmet

    def _problem_with(self, name: str) -> str | None:
        version = self._installed.get(canonicalize_name(name))
        stated = [each for each in self._declared.requirements if each.name == name]
        applying = [each for each in stated if not each.marker or self._holds(each.marker)]
        if stated and not applying:
            return None
        if version is None:
            return "is not installed"
        for requirement in applying:
            with suppress(InvalidVersion):
                if not requirement.specifier.contains(Version(version), prereleases=True):
                    return f"is at {code(version)}, and {code(str(requirement.specifier))} is declared"
        return None

    def _holds(self, marker: Marker) -> bool:
        """Whether a marker holds for the project's Python. One that cannot be judged does."""
        facts = {}
        if self._interpreter:
            major, minor = self._interpreter.version
            facts = {"python_version": f"{major}.{minor}", "python_full_version": f"{major}.{minor}.0"}
        try:
            return marker.evaluate(facts)
        except (ValueError, KeyError):
            return True

    @cached_property
    def _installed(self) -> dict[str, str]:
        return installed_versions(self._interpreter) if self._interpreter else {}

    @cached_property
    def _monorepo(self) -> Monorepo:
        return Monorepo(self._change.head)

    @cached_property
    def _declared(self) -> Declared:
        monorepo = self._monorepo
        manifests = []
        for project in (*monorepo.used_by_suite(self._folder), *monorepo.projects_above(self._folder)):
            manifests += monorepo.manifests_of(project)
        declared = declared_in(self._change.head, manifests)
        # A template, or a broken file among the tests' data, declares nothing.
        return declared._replace(
            unreadable=tuple(path for path in declared.unreadable if not is_sample(path))
        )

    def _is_own(self, module: str) -> bool:
        """Whether either commit has it. `import redis` does not mean the project's `cache/redis.py`."""
        top = module.partition(".")[0]
        for path in self._python_files:
            for place in (path.with_suffix(""), path.parent):
                if place.name == top and str(place.parent / "__init__.py") not in self._change.head:
                    return True
        return False

    @cached_property
    def _paths(self) -> list[PurePosixPath]:
        return [PurePosixPath(path) for path in self._monorepo.paths]

    @cached_property
    def _python_files(self) -> list[PurePosixPath]:
        """Those of either commit. One that the change deletes is missed through the change's own fault."""
        old_paths = [PurePosixPath(file.old_path or file.path) for file in self._change.files]
        return [path for path in (*self._paths, *old_paths) if path.suffix == ".py"]

    @cached_property
    def _text_of_build_files(self) -> str:
        paths = [str(path) for path in self._paths if _BUILD_FILE.search(str(path))]
        return "\n".join(text_of(self._change.head.blob(path)) for path in paths)

    def _is_built(self, name: str) -> bool:
        if any(name in (path.stem, path.parent.name) for path in self._python_files):
            return False
        source = re.sub(r"_pb2(_grpc)?$", "", name)
        if any(path.stem == source and path.suffix in _BUILT_FROM for path in self._paths):
            return True
        extension = rf"""(Extension\(\s*(name=)?|(name|target)\s*=\s*)["'][\w.]+\.{name}["']"""
        return re.search(rf"\b{name}\.py\b|{extension}", self._text_of_build_files) is not None
