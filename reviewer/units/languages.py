"""Which module measures which file."""

import re
from importlib import import_module
from posixpath import splitext
from typing import NamedTuple, Protocol, cast

from reviewer.units.outline import Outline


class Reader(Protocol):
    """What a language's module provides. Both functions give the same outline, or raise Unmeasurable."""

    def read_whole(self, source: bytes, path: str) -> Outline:
        """Parse all of the file."""

    def read(self, source: bytes, path: str) -> Outline:
        """Parse only the pieces that no earlier call has met."""


class Language(NamedTuple):
    name: str
    # Totals and baselines are kept per family.
    family: str
    suffixes: tuple[str, ...]
    module: str
    # A module whose `checks_for(scene)` names this language's own module for each check that it has.
    checks: str | None = None

    def reader(self) -> Reader:
        return cast(Reader, import_module(self.module))


_TYPESCRIPT = ("reviewer.units.typescript.reader", "reviewer.checks.typescript.entry")
LANGUAGES = (
    Language("python", "python", (".py", ".pyi", ".pyw"), "reviewer.units.python.reader"),
    Language("typescript", "typescript", (".ts", ".tsx", ".mts", ".cts"), *_TYPESCRIPT),
    Language("javascript", "typescript", (".js", ".jsx", ".mjs", ".cjs"), *_TYPESCRIPT),
)
_TITLES = {"python": "Python", "typescript": "TypeScript or JavaScript"}

# Source that we cannot measure, and so must not pass over in silence.
_OTHER_SOURCE = re.compile(
    r"\.(c|cc|cpp|cxx|h|hh|hpp|cu|m|mm|cs|fs|go|rs|zig|java|kt|kts|scala|groovy|clj|swift|dart|rb|php|pl|pm"
    r"|lua|r|jl|ex|exs|erl|hs|ml|elm|nim|sol|sh|bash|zsh|fish|ps1|bat|sql|pyx|pxd|vue|svelte|astro|f90)$",
    re.IGNORECASE,
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(splitext(path)[1])


def family_of(name: str | None) -> str | None:
    return next((language.family for language in LANGUAGES if language.name == name), None)


def is_comparable(old_path: str, new_path: str) -> bool:
    """Whether the file at one path can be measured against the file at the other."""
    old, new = (language and language.family for language in map(language_of, (old_path, new_path)))
    return old == new and is_source(old_path) == is_source(new_path)


def title_of(family: str) -> str:
    return _TITLES.get(family, family)


def is_source(path: str) -> bool:
    return language_of(path) is not None or _OTHER_SOURCE.search(path) is not None
