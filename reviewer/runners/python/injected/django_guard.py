"""Keeps Django's runner in one process, asking no questions, and away from the user's databases.

This file is copied beside the tests as `reviewer_django.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer. Django itself is imported only when the project does so.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Mapping
from importlib.machinery import PathFinder
from typing import Any

# In one process and one order, a failure can be told from chance.
# A kept database would have another commit's schema.
_FIXED_OPTIONS = {
    "parallel": 0,
    "shuffle": False,
    "interactive": False,
    "failfast": False,
    "keepdb": False,
    "pdb": False,
}
_SUFFIX = "_reviewer"


def start(probe: Any) -> None:
    patches = {"django.test.runner": _patch_runner, "django.db.backends.base.base": _patch_connections}
    sys.meta_path.insert(0, _AfterImport(patches, probe))


class _AfterImport:
    """An import hook that patches modules as soon as they are loaded."""

    def __init__(self, patches: Mapping[str, Callable[[Any, Any], None]], probe: Any) -> None:
        self._patches = patches
        self._probe = probe

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path) if name in self._patches else None
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_patch(module: Any) -> None:
            execute(module)
            self._patches[name](module, self._probe)

        spec.loader.exec_module = execute_and_patch
        return spec


def _patch_runner(module: Any, probe: Any) -> None:
    for name, value in _FIXED_OPTIONS.items():
        setattr(module.DiscoverRunner, name, _fixed(name, value, probe))
    filter_by_tags = module.filter_tests_by_tags

    def filter_and_note(tests: Any, *arguments: Any) -> Any:
        if probe.is_running or not isinstance(tests, list):
            return filter_by_tags(tests, *arguments)
        kept = list(filter_by_tags(tests, *arguments))
        kept_ids = {id(test) for test in kept}
        probe.deselected += [test for test in tests if id(test) not in kept_ids]
        return kept

    module.filter_tests_by_tags = filter_and_note


def _fixed(name: str, value: object, probe: Any) -> property:
    """Make an option that no subclass or script can set. Tests of the project's own runner still can."""

    def read(runner: Any) -> object:
        return vars(runner).get(name, value)

    def write(runner: Any, asked: object) -> None:
        if probe.is_running:
            vars(runner)[name] = asked

    return property(read, write)


def _patch_connections(module: Any, probe: Any) -> None:
    initialize = module.BaseDatabaseWrapper.__init__

    def initialize_apart(connection: Any, settings_dict: Any, *arguments: Any, **named: Any) -> None:
        if not probe.is_running:
            _set_apart(connection.vendor, settings_dict, os.path.dirname(probe.checkout))
        initialize(connection, settings_dict, *arguments, **named)

    module.BaseDatabaseWrapper.__init__ = initialize_apart


def _set_apart(vendor: str, database: dict[str, Any], scratch: str) -> None:
    """Rename the databases that a run could write to. Unasked, Django destroys one that is in its way."""
    test = database.setdefault("TEST", {})
    if vendor == "sqlite":
        for settings in (database, test):
            if settings.get("NAME"):
                settings["NAME"] = _file_within(scratch, settings["NAME"])
    # Oracle's test database is a user, and not a name.
    elif vendor != "oracle" and (test.get("NAME") or database.get("NAME")):
        name = test.get("NAME") or f"test_{database['NAME']}"
        test["NAME"] = name if name.endswith(_SUFFIX) else name + _SUFFIX


def _file_within(scratch: str, name: Any) -> Any:
    text = str(name)
    if ":memory:" in text or "mode=memory" in text:
        return name
    path = os.path.realpath(re.sub("^file:", "", text).partition("?")[0])
    if path.startswith(scratch + os.sep):
        return name
    return os.path.join(scratch, path.replace(os.sep, "_").replace(":", "_")[-200:])
