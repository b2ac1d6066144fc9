import pytest
from solution import parse_duration


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(("45s",), 45), (("1h30m",), 5400), (("2d1s",), 172801), (("0m",), 0), (("90m",), 5400)],
)
def test_results(arguments, expected):
    assert parse_duration(*arguments) == expected


@pytest.mark.parametrize("arguments", [("",), ("10",), ("1m1h",), ("1s1s",), ("1h ",), ("-5s",)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        parse_duration(*arguments)
