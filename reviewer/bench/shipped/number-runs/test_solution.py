import pytest
from solution import describe_runs


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([],), ""),
        (([4],), "4"),
        (([1, 2],), "1,2"),
        (([5, 1, 2, 3, 6],), "1-3,5,6"),
        (([2, 1, 2, 0],), "0-2"),
        (([9, 10, 11, 20],), "9-11,20"),
    ],
)
def test_results(arguments, expected):
    assert describe_runs(*arguments) == expected
