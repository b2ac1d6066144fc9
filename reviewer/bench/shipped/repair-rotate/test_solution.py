import pytest
from solution import rotate


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([1, 2, 3], 1), [3, 1, 2]),
        (([1, 2, 3], 0), [1, 2, 3]),
        (([1, 2, 3], 4), [3, 1, 2]),
        (([1, 2, 3], -4), [2, 3, 1]),
        (([], 2), []),
    ],
)
def test_results(arguments, expected):
    assert rotate(*arguments) == expected
