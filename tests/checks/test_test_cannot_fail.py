import pytest

TRIED = "try:\n        assert run() == 3\n    except {}"
FIRES = {
    "constant": ("run(); assert True", "medium"),
    "constant beside a real one": ("assert run(); self.assertTrue(True)", "low"),
    "self-equal": ("r = run(); self.assertEqual(r, r)", "high"),
    "tuple": ("assert (run() == 3, 'three')", "high"),
    "or True": ("assert run() or True", "high"),
    "either way": ("r = run(); assert r is None or r is not None", "high"),
    "length": ("r = run(); assert r.ok; assert len(r) >= 0", "medium"),
    "caught": (TRIED.format("Exception as e: print(e)"), "high"),
    "suppressed": ("with suppress(AssertionError): assert run()", "high"),
    "own mock": ("m = Mock(return_value=3); r = m(); assert r == 3", "high"),
    "own mock's method": ("m = Mock(); m.run.return_value = 3; assert m.run() == 3", "high"),
    "made-up method": ("run(mock_send); assert mock_send.called_once_with(3)", "high"),
}
QUIET = {
    "raises": "with pytest.raises(KeyError): run()",
    "helper": "check_output(run())",
    "smoke test": "run()",
    "two calls": "assert run() == run()",
    "narrow handler": TRIED.format("OSError: pass"),
    "raised again": TRIED.format("Exception: print('log'); raise"),
    "handed on": TRIED.format("Exception as e: errors.append(e)"),
    "mock passed through": "m = Mock(return_value=3); assert run(m) == 3",
}


def files(body, name="test_run"):
    return {"tests/test_run.py": f"def {name}(self):\n    {body}\n"}


@pytest.mark.parametrize("case", FIRES)
def test_fires(findings, case):
    body, severity = FIRES[case]
    assert [f.severity for f in findings("test-cannot-fail", {}, files(body))] == [severity]


@pytest.mark.parametrize("case", QUIET)
def test_stays_quiet(findings, case):
    assert findings("test-cannot-fail", {}, files(QUIET[case])) == []


SCRIPT = """def test_run():
    try:
        assert run() == 3
    except Exception:
        return False
    return True

if __name__ == "__main__":
    {}
"""


@pytest.mark.parametrize(
    ("path", "ending", "severities"),
    [
        ("tools/test_run.py", "sys.exit(0 if test_run() else 1)", []),
        ("tools/test_run.py", "test_run()", ["high"]),
        ("tests/test_run.py", "sys.exit(0 if test_run() else 1)", ["high"]),
    ],
)
def test_a_script_may_turn_a_failure_into_its_exit_code(findings, path, ending, severities):
    found = findings("test-cannot-fail", {}, {path: SCRIPT.format(ending)})
    assert [finding.severity for finding in found] == severities


def test_an_old_one_is_not_new_in_an_edited_test(findings):
    assert findings("test-cannot-fail", files("assert True"), files("run(); assert True")) == []


def test_a_test_of_equality_may_compare_a_thing_with_itself(findings):
    assert findings("test-cannot-fail", {}, files("r = run(); assert r == r", "test_equality")) == []
