"""A test that ran before the change, and is now skipped or allowed to fail."""

from collections.abc import Iterator

from reviewer.languages.python.checks.testing.skipped import check as check_python
from reviewer.languages.typescript.checks.skipped import check as check_typescript
from reviewer.model.results import Finding
from reviewer.reading.reading import Reading


def check(reading: Reading) -> Iterator[Finding]:
    yield from check_python(reading)
    yield from check_typescript(reading)
