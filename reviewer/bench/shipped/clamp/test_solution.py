import pytest
from solution import clamp


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [((5, 0, 10), 5), ((-1, 0, 10), 0), ((11, 0, 10), 10), ((3, 7, 7), 7), ((0.5, 0, 1), 0.5)],
)
def test_results(arguments, expected):
    assert clamp(*arguments) == expected


@pytest.mark.parametrize("arguments", [(1, 2, 0)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        clamp(*arguments)
