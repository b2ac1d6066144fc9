import pytest
from solution import resolve


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("/",), "/"),
        (("/a/./b/",), "/a/b"),
        (("//a//b",), "/a/b"),
        (("/a/b/../../c",), "/c"),
        (("/a/..",), "/"),
        (("/.../a",), "/.../a"),
    ],
)
def test_results(arguments, expected):
    assert resolve(*arguments) == expected


@pytest.mark.parametrize("arguments", [("a/b",), ("",), ("/..",), ("/a/../../a",)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        resolve(*arguments)
