"""A new copy of a function, or of a long block, that is still there."""

from collections.abc import Iterator

from reviewer.languages.python.checks.excess.duplicate_code import check as check_python
from reviewer.languages.typescript.checks.duplicate_code import check as check_typescript
from reviewer.model.results import Finding
from reviewer.reading.reading import Reading


def check(reading: Reading) -> Iterator[Finding]:
    yield from check_python(reading)
    yield from check_typescript(reading)
