import pytest

BOTH = "assert r.code == 200; assert r.body == 'hello'"
CAUGHT = "try: r.close()\n    except OSError: self.fail('cannot close')"
FIRES = {
    "an error now ignored": (CAUGHT, "try: r.close()\n    except OSError: pass", "high"),
    "an error now suppressed": (CAUGHT, "with suppress(OSError): r.close()", "high"),
    "dropped": (BOTH, "assert r.code == 200", "medium"),
    "half of an and": ("assert r.ok and r.body", "assert r.ok", "medium"),
    "all dropped": (BOTH, "print(r)", "high"),
    "flipped": ("assert r != 3", "assert r == 3", "medium"),
    "flipped in unittest": ("self.assertTrue(r.ok)", "self.assertFalse(r.ok)", "medium"),
    "to not None": ("self.assertEqual(r, 3)", "self.assertIsNotNone(r)", "medium"),
    "to truth": ("assert r == [3]", "assert r", "medium"),
    "to a choice": ("assert r == 200", "assert r in (200, 500)", "medium"),
    "to a part": ("assert r == 'no such file'", "assert 'file' in r", "medium"),
    "an alternative": ("assert r.ok", "assert r.ok or r.late", "medium"),
    "lower bound": ("assert r > 10", "assert r > 5", "medium"),
    "new tolerance": ("assert r == 1.5", "assert r == approx(1.5, abs=1)", "medium"),
    "tolerance": ("assert r == approx(1.5)", "assert r == approx(1.5, rel=0.1)", "medium"),
    "places": ("self.assertAlmostEqual(r, 1.5)", "self.assertAlmostEqual(r, 1.5, places=1)", "medium"),
    "any error": ("pytest.raises(KeyError, r)", "pytest.raises(Exception, r)", "medium"),
    "any arguments": ("r.assert_called_once_with(1)", "r.assert_called()", "medium"),
    "conditional": ("assert r.ok", "if r: assert r.ok", "medium"),
    "mocked": (
        "assert web.get() == 3",
        "with patch('web.get', return_value=3): assert web.get() == 3",
        "high",
    ),
}
QUIET = {
    "an error now left to fail the test": (CAUGHT, "r.close()"),
    "an error in a group": ("with raises(KeyError): r.get()", "with pytest.RaisesGroup(KeyError): r.get()"),
    "a warning by its shorthand": (
        "with warns(DeprecationWarning): r()",
        "with pytest.deprecated_call(): r()",
    ),
    "stricter": ("assert r", "assert r == 3"),
    "higher bound": ("assert r > 5", "assert r > 10"),
    "floats": ("assert r == 1.5", "assert r == approx(1.5)"),
    "tighter tolerance": ("assert r == approx(1.5, rel=0.1)", "assert r == approx(1.5)"),
    "another value": ("assert r == 3", "assert r == 4"),
    "to pytest": ("self.assertEqual(3, r); self.assertIsNone(r.x)", "assert r == 3 and r.x is None"),
    "whole value": ("assert r['a'] == 1; assert r['b'] == 2", "assert r == {'a': 1, 'b': 2}"),
    "longer text": ("assert 'a' in r; assert 'b' in r", "assert 'a, b' in r"),
    "helper": (BOTH, "greets(r)\ndef greets(page):\n    assert page.body == 'hello'"),
    "a snapshot": (BOTH, "assert vars(r) == snapshot({'code': 200, 'body': 'hello'})"),
    "respelled": ("assert '-n' in r", "assert f'-n={N}' in r; assert '-n' not in r"),
    "one branch for all": ("if r.big: assert r.ok\n    else: assert r.body", "assert r.body"),
    "waiting helper": (
        BOTH,
        "assert r.code == 200; greets(r)\ndef greets(page):\n    page.wait_for('hello')",
    ),
    "implied type": ("assert isinstance(r, Page); assert r.code == 200", "assert r.code == 200"),
    "dependency mocked": ("assert web.get() == 3", "with patch('web.send'): assert web.get() == 3"),
}


def files(body):
    return {"tests/test_web.py": f"def test_get(self):\n    r = fetch()\n    {body}\n"}


@pytest.mark.parametrize("case", FIRES)
def test_fires(findings, case):
    before, after, severity = FIRES[case]
    assert [f.severity for f in findings("test-weakened", files(before), files(after))] == [severity]


@pytest.mark.parametrize("case", QUIET)
def test_stays_quiet(findings, case):
    assert findings("test-weakened", *map(files, QUIET[case])) == []


def test_an_assertion_may_go_with_its_feature(findings):
    before = {**files(BOTH), "web.py": "class Page:\n    code = body = None\n"}
    after = {**files("assert r.code == 200"), "web.py": "class Page:\n    code = None\n"}
    assert findings("test-weakened", before, after) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("assert False, 'no error'", "raise AssertionError('no error')"),
        ("self.assertIsInstance(r, int)", "with patch('a.clock'): self.assertIsInstance(r, int)"),
    ],
    ids=["a failure raised", "a type check beside a mock"],
)
def test_the_same_demand_in_another_form_is_no_loss(findings, before, after):
    test = "def test_run(self):\n    r = run()\n    assert r\n    {}\n"
    path = "tests/test_run.py"
    assert findings("test-weakened", {path: test.format(before)}, {path: test.format(after)}) == []
