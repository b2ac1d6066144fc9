"""The changed TypeScript and JavaScript files, each parsed once for all checks."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

from tree_sitter import Node

from reviewer.checks.samples import is_sample
from reviewer.checks.scene import Scene
from reviewer.checks.source import Source
from reviewer.checks.typescript.entry import LANGUAGES
from reviewer.results import Role
from reviewer.units.typescript.parse import parse

T = TypeVar("T")


class Script:
    def __init__(self, source: Source) -> None:
        self.source, self.path = source, source.path

    @cached_property
    def old(self) -> Node:
        return parse(self.source.old_text.encode(), self.source.old_path)

    @cached_property
    def new(self) -> Node:
        return parse(self.source.new_text.encode(), self.path)

    @property
    def is_read(self) -> bool:
        """The grammars reject some valid code, so only a file without errors can be blamed."""
        return bool(self.source.comparison) and not self.old.has_error and not self.new.has_error


def once_per_scene(build: Callable[[Scene], T]) -> Callable[[Scene], T]:
    built: WeakKeyDictionary[Scene, T] = WeakKeyDictionary()

    def cached(scene: Scene) -> T:
        if scene not in built:
            built[scene] = build(scene)
        return built[scene]

    return cached


@once_per_scene
def _all_scripts(scene: Scene) -> list[Script]:
    return [Script(file) for file in scene.files if file.language in LANGUAGES and not is_sample(file.path)]


def scripts(scene: Scene, *roles: Role) -> Iterator[Script]:
    """Those of these roles, or of any."""
    return (script for script in _all_scripts(scene) if not roles or script.source.role in roles)
