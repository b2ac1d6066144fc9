import pytest
from solution import compare_versions


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("1.2", "1.10"), -1),
        (("2", "1.9.9"), 1),
        (("1.0.0", "1"), 0),
        (("1.01", "1.1"), 0),
        (("1", "1.0.1"), -1),
    ],
)
def test_results(arguments, expected):
    assert compare_versions(*arguments) == expected


@pytest.mark.parametrize("arguments", [("", "1"), ("1..2", "1"), ("1", "1.x"), ("1.-2", "1")])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        compare_versions(*arguments)
