import pytest
from solution import median


@pytest.mark.parametrize(
    ("arguments", "expected"), [(([7],), 7), (([3, 1, 2],), 2), (([4, 1, 3, 2],), 2.5), (([-5, -1],), -3)]
)
def test_results(arguments, expected):
    assert median(*arguments) == expected


@pytest.mark.parametrize("arguments", [([],)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        median(*arguments)
