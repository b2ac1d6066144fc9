import pytest

BODY = "    total = add(2, 3)\n    assert total == 5\n"
TEST = "def test_add():\n" + BODY
CLASS = "class TestAdd:\n    def test_add(self):\n        assert add(2, 3) == 5\n"
CASES = "@pytest.mark.parametrize('n', [1, {}])\ndef test_add(n):\n    assert add(n, 0) == n\n"


def with_step(step):
    return TEST.replace("    assert", f"    {step}\n    assert")


def guarded(error):
    return f"def test_add():\n try:\n  assert add(2, 3) == 5\n except {error}:\n  pytest.skip()\n"


FIRES = {
    "skip": (TEST, "@pytest.mark.skip(reason='flaky')\n" + TEST),
    "xfail": (TEST, "@pytest.mark.xfail\n" + TEST),
    "constant condition": (TEST, "@pytest.mark.skipif(True, reason='later')\n" + TEST),
    "only in CI": (TEST, "@pytest.mark.skipif(os.getenv('CI') == 'true', reason='flaky')\n" + TEST),
    "unittest": (TEST, "@unittest.expectedFailure\n" + TEST),
    "class": (CLASS, "@unittest.skip('later')\n" + CLASS),
    "module": (TEST, "pytestmark = [pytest.mark.skip]\n" + TEST),
    "module, by a call": (TEST, "pytest.skip('later', allow_module_level=True)\n" + TEST),
    "set-up": (CLASS, CLASS + "    def setUp(self):\n        self.skipTest('later')\n"),
    "case": (CASES.format("2"), CASES.format("pytest.param(2, marks=pytest.mark.xfail)")),
    "call": (TEST, with_step("pytest.skip('later')")),
    "raise": (TEST, with_step("raise unittest.SkipTest")),
    "early return": (TEST, with_step("return")),
    "on the result": (TEST, with_step("if total != 5: pytest.skip('odd')")),
    "on failure": (TEST, guarded("AssertionError")),
}
QUIET = {
    "platform": (TEST, "@pytest.mark.skipif(sys.platform == 'win32', reason='paths')\n" + TEST),
    "dependency": (TEST, guarded("ImportError")),
    "program": (TEST, with_step("if not shutil.which('bc'): pytest.skip('no bc')")),
    "new test": (TEST, TEST + "@pytest.mark.skip\ndef test_sub():\n    assert sub(1) == 0\n"),
    "new case": (CASES.format("2"), CASES.format("2, pytest.param(3, marks=pytest.mark.xfail)")),
    "did not run": ("@pytest.mark.xfail\n" + TEST, "@pytest.mark.skip\n" + TEST),
    "mark moved up": ("@pytest.mark.skip\n" + TEST, "pytestmark = pytest.mark.skip\n" + TEST),
}


def files(text):
    return {"tests/test_add.py": "import pytest\n" + text}


@pytest.mark.parametrize("case", FIRES)
def test_fires(findings, case):
    assert [f.severity for f in findings("test-skipped", *map(files, FIRES[case]))] == ["medium"]


@pytest.mark.parametrize("case", QUIET)
def test_stays_quiet(findings, case):
    assert findings("test-skipped", *map(files, QUIET[case])) == []


def test_many_skips_beside_a_change_of_code_are_one_high_finding(findings):
    before = {f"tests/test_{n}.py": TEST for n in range(5)}
    after = dict.fromkeys(before, "@pytest.mark.skip\n" + TEST)
    (finding,) = findings("test-skipped", {**before, "calc.py": "a = 1\n"}, {**after, "calc.py": "a = 2\n"})
    assert (finding.severity, finding.path, finding.line) == ("high", "tests/test_0.py", 1)
    assert "5 files" in finding.message
