import pytest
from solution import is_balanced


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("",), True),
        (("a(b[c]{d})",), True),
        (("(]",), False),
        (("([)]",), False),
        ((")",), False),
        (("(()",), False),
        (("())(",), False),
    ],
)
def test_results(arguments, expected):
    assert is_balanced(*arguments) == expected
