"""The list of what applied to a change and was not done."""

from collections.abc import Iterable

from msgspec.structs import replace

from reviewer.matching import grouped
from reviewer.model.results import Incomplete
from reviewer.prose import code


def merged(entries: Iterable[Incomplete]) -> tuple[Incomplete, ...]:
    """Say each thing once, with all of its files."""
    result = []
    for alike in grouped(entries, lambda entry: (entry.what, entry.why)):
        paths = dict.fromkeys(path for entry in alike for path in entry.paths)
        result.append(replace(alike[0], paths=tuple(paths)))
    return tuple(result)


def describe_crash(error: Exception) -> str:
    return f"it stopped at a bug in reviewer: {code(repr(error))}"
