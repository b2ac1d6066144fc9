"""The languages that we measure, and which files are theirs."""

import re
from posixpath import splitext

from reviewer.languages.go.language import Go
from reviewer.languages.python.language import Python
from reviewer.languages.typescript.language import JavaScript, TypeScript
from reviewer.reading.language import Language

LANGUAGES: tuple[Language, ...] = (Python(), TypeScript(), JavaScript(), Go())

# Source that we cannot measure, and so must not pass over in silence.
_OTHER_SOURCE = re.compile(
    r"\.(c|cc|cpp|cxx|h|hh|hpp|cu|m|mm|cs|fs|rs|zig|java|kt|kts|scala|groovy|clj|swift|dart|rb|php|pl|pm"
    r"|lua|r|jl|ex|exs|erl|hs|ml|elm|nim|sol|sh|bash|zsh|fish|ps1|bat|sql|pyx|pxd|vue|svelte|astro|f90)$",
    re.IGNORECASE,
)


def _languages_by_suffix() -> dict[str, Language]:
    found = {}
    for language in LANGUAGES:
        found.update(dict.fromkeys(language.suffixes, language))
    return found


_BY_SUFFIX = _languages_by_suffix()


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(splitext(path)[1])


def family_of(name: str | None) -> str | None:
    """Return the family of the language with this name."""
    for language in LANGUAGES:
        if language.name == name:
            return language.family
    return None


def family_of_path(path: str) -> str | None:
    language = language_of(path)
    return language.family if language else None


def is_comparable(old_path: str, new_path: str) -> bool:
    """Whether the file at one path can be measured against the file at the other."""
    same_family = family_of_path(old_path) == family_of_path(new_path)
    return same_family and is_source(old_path) == is_source(new_path)


def title_of(family: str) -> str:
    """Return a family's name as people write it."""
    for language in LANGUAGES:
        if language.family == family:
            return language.title
    return family


def is_source(path: str) -> bool:
    """Whether a file is code, in a language that we measure or not."""
    return language_of(path) is not None or _OTHER_SOURCE.search(path) is not None
