import pytest
from solution import page_count


@pytest.mark.parametrize(
    ("arguments", "expected"), [((0, 10), 1), ((1, 10), 1), ((10, 10), 1), ((11, 10), 2), ((3, 1), 3)]
)
def test_results(arguments, expected):
    assert page_count(*arguments) == expected


@pytest.mark.parametrize("arguments", [(-1, 10), (5, 0)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        page_count(*arguments)
