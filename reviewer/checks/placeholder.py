"""A stub, code that admits to being a fake, or a call of the debugger."""

from collections.abc import Iterator

from reviewer.languages.python.checks.shortcuts.placeholder import check as check_python
from reviewer.languages.typescript.checks.placeholder import check as check_typescript
from reviewer.model.results import Finding
from reviewer.reading.reading import Reading


def check(reading: Reading) -> Iterator[Finding]:
    yield from check_python(reading)
    yield from check_typescript(reading)
