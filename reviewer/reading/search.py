"""Searching the head commit's text for names."""

import re
from collections import Counter
from collections.abc import Collection

from reviewer.reading.reading import Reading

_TEXT_SUFFIXES = "py md mdx rst txt toml cfg ini yml yaml json sh html j2 jinja* js ts go pyi pyx ipynb in mk"
# Where a name or a file may be mentioned. Searching media and data too would be slow.
TEXT_FILES = (
    *(f"*.{suffix}" for suffix in _TEXT_SUFFIXES.split()),
    "*[Mm]akefile",
    "*[Jj]ustfile",
    "*Dockerfile*",
    "*Procfile",
)
# With more names, one pass over every word is quicker than a search for each.
_FEW_NAMES = 50


def head_paths(reading: Reading) -> list[str]:
    """List every file of the head. It is slow in a large tree: ask with `reading.once(head_paths)`."""
    return [path for path, _ in reading.change.head.blobs()]


def times_named(name: str, text: str) -> int:
    """Count where a name stands in a text as a whole word."""
    if name not in text:
        return 0
    # A pattern that starts with the name is many times quicker than one that starts with a boundary.
    return len(re.findall(rf"{re.escape(name)}(?<!\w.{{{len(name)}}})(?!\w)", text))


def count_names(names: Collection[str], text: str) -> Counter[str]:
    """Count how often each of these identifiers stands in a text."""
    if len(names) > _FEW_NAMES:
        return Counter(word for word in re.findall(r"\w+", text) if word in names)
    return Counter({name: times_named(name, text) for name in names})


def files_naming(reading: Reading, names: Collection[str], *globs: str) -> dict[str, list[str]]:
    """List the head's files that hold each identifier. A file too large to read counts for all of them."""
    paths_by_name: dict[str, list[str]] = {name: [] for name in names}
    for path in sorted(reading.head_files_holding(names, *globs)):
        text = reading.version(reading.change.head, path).text
        counts = count_names(paths_by_name, text) if text else Counter(names)
        for name, times in counts.items():
            if times:
                paths_by_name[name].append(path)
    return paths_by_name
