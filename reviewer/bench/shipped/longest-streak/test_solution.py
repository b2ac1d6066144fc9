import pytest
from solution import longest_streak


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([],), 0),
        ((["2024-05-01", "2024-05-01"],), 1),
        ((["2024-03-01", "2024-02-28", "2024-02-29"],), 3),
        ((["2024-02-28", "2024-03-01"],), 1),
        ((["2023-12-31", "2024-01-01", "2024-01-05"],), 2),
    ],
)
def test_results(arguments, expected):
    assert longest_streak(*arguments) == expected


@pytest.mark.parametrize("arguments", [(["2023-02-29"],)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        longest_streak(*arguments)
