import pytest
from solution import shorten


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("hello", 5), "hello"),
        (("hello!", 5), "he..."),
        (("ab cdefg", 6), "ab..."),
        (("abcd", 3), "..."),
        (("", 3), ""),
        (("a ", 3), "a "),
    ],
)
def test_results(arguments, expected):
    assert shorten(*arguments) == expected


@pytest.mark.parametrize("arguments", [("a", 2)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        shorten(*arguments)
