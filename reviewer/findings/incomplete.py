"""The list of what applied to a change and was not done."""

from collections.abc import Iterator

from msgspec.structs import replace

from reviewer.matching import grouped
from reviewer.model.results import Incomplete, Measurement
from reviewer.prose import code

UNMEASURED = "measuring and checking"


def unmeasured_files(measurement: Measurement) -> Iterator[Incomplete]:
    for file in measurement.files:
        if file.unmeasured and file.role not in ("generated", "vendored"):
            yield Incomplete(what=UNMEASURED, why=file.unmeasured, paths=(file.path,))


def merged(*entries: Incomplete) -> tuple[Incomplete, ...]:
    """Say each thing once, with all of its files."""
    result = []
    for alike in grouped(entries, lambda entry: (entry.what, entry.why)):
        paths = dict.fromkeys(path for entry in alike for path in entry.paths)
        result.append(replace(alike[0], paths=tuple(paths)))
    return tuple(result)


def describe_crash(error: Exception) -> str:
    return f"it stopped at a bug in reviewer: {code(repr(error))}"
