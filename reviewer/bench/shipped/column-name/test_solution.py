import pytest
from solution import column_name


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [((1,), "A"), ((26,), "Z"), ((27,), "AA"), ((52,), "AZ"), ((702,), "ZZ"), ((703,), "AAA")],
)
def test_results(arguments, expected):
    assert column_name(*arguments) == expected


@pytest.mark.parametrize("arguments", [(0,), (-3,)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        column_name(*arguments)
