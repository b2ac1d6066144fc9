import pytest

PLAIN = "def double(x):\n    y = x\n    return y * 2\n"
TYPED = """\
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from numbers import Real


def double(x: "Real | int") -> dict[str, list[int]] | None:
    'Twice.'
    y: "Real" = cast("Real", x)
    return y * 2
"""
TEST = "from calc import double\n\n\ndef test_double():\n    assert double(3) == 6\n"
SCRIPT = "export function double(x) {\n  return x * 2\n}\n"
TYPED_SCRIPT = """\
import type { Big } from './big'
export interface Size { n: number }
export function double<T>(x: number | Big): number {
  return x! * 2;
}
"""
NO_TEST = "This fix adds or changes no test."


@pytest.mark.parametrize(
    ("path", "before", "after", "is_types_only"),
    [
        ("a.py", PLAIN, TYPED, True),
        ("a.py", PLAIN, TYPED.replace("* 2", "* 3"), False),
        ("a.py", "class A:\n    n = 1\n", "class A:\n    n: int = 1\n", True),
        ("a.py", "class A(Model):\n    n: int\n", "class A(Model):\n    n: str\n", False),
        ("a.py", "@app.get\ndef f(n: int): ...\n", "@app.get\ndef f(n: str): ...\n", False),
        ("a.ts", SCRIPT, TYPED_SCRIPT, True),
        ("a.ts", SCRIPT, TYPED_SCRIPT.replace("* 2", "* 3"), False),
        ("a.ts", "enum A { B = 1 }\n", "enum A { B = 2 }\n", False),
        ("a.ts", "let [a, b] = c\n", "let [a, , b] = c\n", False),
    ],
)
def test_what_counts_as_types_alone(repo, path, before, after, is_types_only):
    assert repo.change({path: before}, {path: after}).review(tests=False).types_only is is_types_only


def test_a_large_change_to_types_alone_is_light(repo):
    repo.commit({"calc.py": PLAIN, "test_calc.py": TEST})
    repo.history([1] * 25)
    review = repo.change({}, {"calc.py": TYPED}).review()
    assert (review.verdict, review.outliers) == ("light-review", ())
    assert "Only types, comments or layout change (+9 −2 lines" in repo.cli("review", "--no-tests").stdout


@pytest.mark.parametrize(
    ("base", "more", "message", "notes"),
    [
        ({"test_calc.py": TEST}, {}, "Fix doubling", (NO_TEST,)),
        ({"test_calc.py": TEST}, {"test_calc.py": TEST.replace("3) == 6", "4) == 8")}, "Fix doubling", ()),
        ({"test_calc.py": TEST}, {}, "Speed up doubling", ()),
        ({"test_calc.py": TEST}, {}, "Fix a typo", ()),
        ({}, {}, "Fix doubling", ()),
    ],
    ids=["fix", "with a test", "no fix", "chore", "project without tests"],
)
def test_a_fix_with_no_test_is_said_on_the_line_of_the_tests(repo, base, more, message, notes):
    repo.change({"calc.py": PLAIN, **base}, {"calc.py": PLAIN.replace("y * 2", "y + y"), **more}, message)
    assert repo.review(tests=False).tests.notes == notes


@pytest.mark.survives_crashes
def test_a_file_that_parses_only_in_pieces_is_not_one_of_types_alone(repo):
    before = "s = t'a{1}'\ndef g():\n    pass\ny = " + '"a" ' * 3100 + "\ndef f():\n    return 1\n"
    review = repo.change({"a.py": before}, {"a.py": before.replace("return 1", "return 2")}).review(
        tests=False
    )
    assert not review.types_only
