import pytest
from solution import chunk


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([], 3), []),
        (([1, 2, 3, 4], 2), [[1, 2], [3, 4]]),
        (([1, 2, 3], 2), [[1, 2], [3]]),
        (([1], 5), [[1]]),
    ],
)
def test_results(arguments, expected):
    assert chunk(*arguments) == expected


@pytest.mark.parametrize("arguments", [([1], 0), ([1], -1), ([], -1)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        chunk(*arguments)
