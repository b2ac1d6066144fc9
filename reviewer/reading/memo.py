"""Working something out once, for all who ask."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._built: dict[object, Any] = {}

    def once(self, build: Callable[[Self], T]) -> T:
        """Return `build(self)`, which is kept for as long as this object is."""
        if build not in self._built:
            self._built[build] = build(self)
        built: T = self._built[build]
        return built
