"""A test, or some of its cases, gone while what it tested remains."""

from collections.abc import Iterator

from reviewer.languages.python.checks.testing.removed import check as check_python
from reviewer.languages.typescript.checks.removed import check as check_typescript
from reviewer.model.results import Finding
from reviewer.reading.reading import Reading


def check(reading: Reading) -> Iterator[Finding]:
    yield from check_python(reading)
    yield from check_typescript(reading)
