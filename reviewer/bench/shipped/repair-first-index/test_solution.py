import pytest
from solution import first_index


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([], 1), -1),
        (([1, 2, 3], 3), 2),
        (([1, 2, 2, 2, 3], 2), 1),
        (([5, 5, 5], 5), 0),
        (([1, 3], 2), -1),
        (([1, 3], 4), -1),
    ],
)
def test_results(arguments, expected):
    assert first_index(*arguments) == expected
