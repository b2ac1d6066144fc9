"""A new broad handler that drops the error, or puts a value in its place."""

from collections.abc import Iterator

from reviewer.languages.python.checks.shortcuts.error_swallowed import check as check_python
from reviewer.languages.typescript.checks.error_swallowed import check as check_typescript
from reviewer.model.results import Finding
from reviewer.reading.reading import Reading


def check(reading: Reading) -> Iterator[Finding]:
    yield from check_python(reading)
    yield from check_typescript(reading)
