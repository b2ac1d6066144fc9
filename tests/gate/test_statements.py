"""Which statements count as never run, and what counts as a change of logic."""

import pytest

from reviewer.git.snapshot import LooseBlob
from reviewer.languages.table import language_of
from reviewer.reading.version import Version
from reviewer.runners.python.statements import statements_for_tests


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("a = f(\n    1,\n)\nb = 2", [(1, 3), (4, 4)]),
        ("if (a and\n    b):\n    c()", [(1, 2), (3, 3)]),
        ("try:\n    a()\nexcept E:\n    b()\nfinally:\n    d()", [(1, 1), (2, 2), (4, 4), (6, 6)]),
        ("if a:  # pragma: no cover\n    b()\nelse:\n    c()", [(4, 4)]),
        ("if a:\n    b()\nelse:  # pragma: no cover\n    c()", [(1, 1), (2, 2)]),
        (
            "if a:\n    b()\nelif os.name:\n    c()\nelif d:\n    e()",
            [(1, 1), (2, 2), (5, 5), (6, 6)],
        ),
        ("@d  # pragma: no cover\ndef f():\n    a()\ndef g():\n    b()", [(5, 5)]),
        ("def f():\n    # raise NotImplementedError\n    a()", [(3, 3)]),
        ("def f():\n    'Words.'\n    global x\n    y: int\n    ...\n    raise NotImplementedError", []),
        ("match a:\n    case 1:\n        b()\n    case _:\n        assert_never(a)", [(1, 1), (3, 3)]),
    ],
)
def test_the_statements_that_tests_are_expected_to_run(source, lines):
    found = statements_for_tests(source.encode())
    assert [(statement.line, statement.last_line) for statement in found] == lines


@pytest.mark.parametrize(
    ("path", "before", "after", "is_same"),
    [
        ("a.py", "def f(x): return x + 1", "type N = int\ndef g(y: N): return y + 1", True),
        ("a.py", "def f(x): return x + 1", "def f(x): return x - 1", False),
        ("a.ts", "function f(x) { return x + 'a' }", 'const g = (y: string) => y + "a" // Words.', True),
        ("a.ts", "const f = x => x + 1", "const f = x => x - 1", False),
        ("a.js", "const f = x => x + 1", "const f = x => x + 2", False),
        ("a.js", "function f(x) { a(x) }", "function f(x) { if (x) a(x) }", False),
        ("a.js", "function f(x) { a(x) }", "function f(x) { b(x) }", False),
    ],
)
def test_logic_changes_with_behaviour_and_not_with_names(path, before, after, is_same):
    language = language_of(path)
    old, new = [
        language.logic([Version(path, LooseBlob(text.encode()), language)]) for text in (before, after)
    ]
    assert (old == new) == is_same
