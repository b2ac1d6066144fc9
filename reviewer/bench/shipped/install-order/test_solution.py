import pytest
from solution import install_order


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (({},), []),
        (({"a": ["b"]},), ["b", "a"]),
        (({"c": [], "b": [], "a": ["b"]},), ["b", "a", "c"]),
        (({"a": ["b", "c"], "b": ["d"], "c": ["d"]},), ["d", "b", "c", "a"]),
    ],
)
def test_results(arguments, expected):
    assert install_order(*arguments) == expected


@pytest.mark.parametrize("arguments", [({"a": ["a"]},), ({"a": ["b"], "b": ["a"], "c": []},)])
def test_refusals(arguments):
    with pytest.raises(ValueError):
        install_order(*arguments)
