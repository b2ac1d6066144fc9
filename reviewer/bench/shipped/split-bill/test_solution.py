import pytest
from solution import split_bill


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((100, 4), [25, 25, 25, 25]),
        ((100, 3), [34, 33, 33]),
        ((2, 3), [1, 1, 0]),
        ((0, 2), [0, 0]),
        ((7, 1), [7]),
    ],
)
def test_results(arguments, expected):
    assert split_bill(*arguments) == expected


@pytest.mark.parametrize("arguments", [(1, 0), (-1, 2), (5, -1)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        split_bill(*arguments)
