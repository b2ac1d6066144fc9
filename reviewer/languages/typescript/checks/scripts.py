"""The changed TypeScript and JavaScript files, each parsed once for all checks."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

from tree_sitter import Node

from reviewer.languages.typescript.parse import parse
from reviewer.measurement.samples import is_sample
from reviewer.model.results import Role
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

T = TypeVar("T")


class Script:
    def __init__(self, source: SourceFile) -> None:
        self.source, self.path = source, source.path

    @cached_property
    def old(self) -> Node:
        return parse(self.source.old.text.encode(), self.source.old_path)

    @cached_property
    def new(self) -> Node:
        return parse(self.source.new.text.encode(), self.path)

    @property
    def is_read(self) -> bool:
        """The grammars reject some valid code, so only a file without errors can be blamed."""
        return bool(self.source.comparison) and not self.old.has_error and not self.new.has_error


def once_per_reading(build: Callable[[Reading], T]) -> Callable[[Reading], T]:
    built: WeakKeyDictionary[Reading, T] = WeakKeyDictionary()

    def cached(reading: Reading) -> T:
        if reading not in built:
            built[reading] = build(reading)
        return built[reading]

    return cached


@once_per_reading
def _all_scripts(reading: Reading) -> list[Script]:
    return [
        Script(file) for file in reading.files if file.family == "typescript" and not is_sample(file.path)
    ]


def scripts(reading: Reading, *roles: Role) -> Iterator[Script]:
    """Those of these roles, or of any."""
    return (script for script in _all_scripts(reading) if not roles or script.source.role in roles)
