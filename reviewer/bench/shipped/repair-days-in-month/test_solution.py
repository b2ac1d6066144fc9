import pytest
from solution import days_in_month


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [((2023, 2), 28), ((2024, 2), 29), ((1900, 2), 28), ((2000, 2), 29), ((2024, 4), 30), ((2024, 12), 31)],
)
def test_results(arguments, expected):
    assert days_in_month(*arguments) == expected


@pytest.mark.parametrize("arguments", [(2024, 0), (2024, 13)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        days_in_month(*arguments)
