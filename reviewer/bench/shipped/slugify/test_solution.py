import pytest
from solution import slugify


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("Hello, World!",), "hello-world"),
        (("  a -- b  ",), "a-b"),
        (("Crème brûlée",), "creme-brulee"),
        (("v2_final",), "v2-final"),
        (("!!!",), ""),
        (("",), ""),
    ],
)
def test_results(arguments, expected):
    assert slugify(*arguments) == expected
