import pytest
from solution import flatten


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (({},), {}),
        (({"a": 1},), {"a": 1}),
        (({"a": {"b": {"c": None}}, "d": 0},), {"a.b.c": None, "d": 0}),
        (({"a": {}},), {"a": {}}),
        (({"a": [{"b": 1}]},), {"a": [{"b": 1}]}),
    ],
)
def test_results(arguments, expected):
    assert flatten(*arguments) == expected
