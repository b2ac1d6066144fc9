import pytest
from solution import unique


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([],), []),
        (([3, 1, 3, 2, 1],), [3, 1, 2]),
        ((["a", "A"],), ["a", "A"]),
        (([[1], [2], [1]],), [[1], [2]]),
        (([None, {}, None, {}],), [None, {}]),
    ],
)
def test_results(arguments, expected):
    assert unique(*arguments) == expected
