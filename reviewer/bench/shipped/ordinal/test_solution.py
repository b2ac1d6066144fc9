import pytest
from solution import ordinal


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((0,), "0th"),
        ((1,), "1st"),
        ((3,), "3rd"),
        ((11,), "11th"),
        ((13,), "13th"),
        ((22,), "22nd"),
        ((101,), "101st"),
        ((112,), "112th"),
        ((-1,), "-1st"),
    ],
)
def test_results(arguments, expected):
    assert ordinal(*arguments) == expected
