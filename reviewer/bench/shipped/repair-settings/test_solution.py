import pytest
from solution import parse_settings


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("",), {}),
        (("a = 1\n\n# b = 2\na=3",), {"a": "3"}),
        (("query = x=1&y=2",), {"query": "x=1&y=2"}),
        (("empty =",), {"empty": ""}),
    ],
)
def test_results(arguments, expected):
    assert parse_settings(*arguments) == expected


@pytest.mark.parametrize("arguments", [("lonely",)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        parse_settings(*arguments)
