"""The languages that we measure, and which files are theirs."""

import re
from posixpath import splitext

from reviewer.languages.python.language import Python
from reviewer.languages.typescript.language import JavaScript, TypeScript
from reviewer.reading.language import Language

LANGUAGES: tuple[Language, ...] = (Python(), TypeScript(), JavaScript())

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
    return next((language.title for language in LANGUAGES if language.family == family), family)


def is_source(path: str) -> bool:
    return language_of(path) is not None or _OTHER_SOURCE.search(path) is not None
