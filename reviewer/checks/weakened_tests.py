"""An existing test that now demands less."""

from collections.abc import Iterator

from reviewer.languages.python.checks.testing.weakened import check as check_python
from reviewer.languages.typescript.checks.weakened import check as check_typescript
from reviewer.model.results import Finding
from reviewer.reading.reading import Reading


def check(reading: Reading) -> Iterator[Finding]:
    yield from check_python(reading)
    yield from check_typescript(reading)
