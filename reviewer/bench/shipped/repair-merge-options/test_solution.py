import pytest
from solution import merge_options


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (({"a": 1}, {}), {"a": 1}),
        (({"a": 1}, {"a": None, "b": None}), {"a": 1}),
        (({"a": 1, "b": True}, {"a": 0, "b": False}), {"a": 0, "b": False}),
        (({"a": {"x": 1, "y": 2}}, {"a": {"y": ""}}), {"a": {"x": 1, "y": ""}}),
        (({"a": 1}, {"a": {"x": 1}}), {"a": {"x": 1}}),
    ],
)
def test_results(arguments, expected):
    assert merge_options(*arguments) == expected


def test_the_defaults_are_unchanged():
    defaults = {"a": {"x": 1}}
    merge_options(defaults, {"a": {"x": 2}})
    assert defaults == {"a": {"x": 1}}
