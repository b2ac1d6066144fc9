import pytest
from solution import merge_ranges


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([],), []),
        (([(1, 3), (2, 5)],), [(1, 5)]),
        (([(4, 6), (1, 2)],), [(1, 2), (4, 6)]),
        (([(1, 2), (2, 3)],), [(1, 3)]),
        (([(1, 9), (2, 3)],), [(1, 9)]),
        (([(5, 5)],), [(5, 5)]),
    ],
)
def test_results(arguments, expected):
    assert merge_ranges(*arguments) == expected


@pytest.mark.parametrize("arguments", [([(3, 1)],)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        merge_ranges(*arguments)


def test_the_argument_is_unchanged():
    ranges = [(4, 6), (1, 5)]
    merge_ranges(ranges)
    assert ranges == [(4, 6), (1, 5)]
