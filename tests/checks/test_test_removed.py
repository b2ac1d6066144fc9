import pytest

CODE = "RATES = {'flat-rate': 1}\ndef add(a, b):\n    return a + b\ndef halve(a):\n    return a / 2\n"
ADD = "def test_add():\n    assert add(2, 3) == 5\n"
HALVE = "def test_halve():\n    for n in (2, 4):\n        assert halve(n) * 2 == n\n"
RATE = "def test_rate():\n    assert RATES['flat-rate']\n"
CASES = "@pytest.mark.parametrize('n', [{}])\ndef test_zero(n):\n    assert add(n, 0) == n\n"
PATH = "tests/test_calc.py"

FIRES = {
    "deleted": (ADD + HALVE, ADD, "medium"),
    "whole file": (HALVE, None, "medium"),
    "whole suite": (ADD + HALVE, None, "high"),
    "commented out": (ADD + HALVE, ADD + "".join(f"# {line}\n" for line in HALVE.splitlines()), "high"),
    "no longer collected": (HALVE, HALVE.replace("test_", "_test_"), "high"),
    "perhaps merged in another form": (
        ADD + RATE,
        ADD + "    assert RATES == {'flat-rate': 1}\n",
        "low",
    ),
    "cases": (CASES.format("1, 7, -3"), CASES.format("1"), "medium"),
}
QUIET = {
    "moved": (ADD + HALVE, {PATH: ADD, "tests/test_halve.py": HALVE}),
    "renamed": (HALVE, {PATH: HALVE.replace("test_halve", "test_halving")}),
    "merged": (ADD + HALVE, {PATH: HALVE + "    assert add(2, 3) == 5\n"}),
    "parametrized": (ADD + ADD.replace("test_add", "test_again"), {PATH: CASES.format("1, 2")}),
    "with its function": (ADD + HALVE, {PATH: ADD, "calc.py": CODE.partition("def halve")[0]}),
    "with its key": (ADD + RATE, {PATH: ADD, "calc.py": CODE.replace("'flat-rate': 1", "")}),
    "was skipped": (ADD + "@pytest.mark.skip\n" + HALVE, {PATH: ADD}),
    "case replaced": (CASES.format("1, 7"), {PATH: CASES.format("1, 8")}),
    "repeated case": (CASES.format("1, 7, 7"), {PATH: CASES.format("1, 7")}),
}


@pytest.mark.parametrize("case", FIRES)
def test_fires(findings, case):
    before, after, severity = FIRES[case]
    found = findings("test-removed", {"calc.py": CODE, PATH: before}, {PATH: after})
    assert [(f.severity, f.path) for f in found] == [(severity, PATH)]


@pytest.mark.parametrize("case", QUIET)
def test_stays_quiet(findings, case):
    before, after = QUIET[case]
    assert findings("test-removed", {"calc.py": CODE, PATH: before}, after) == []


def test_a_test_may_go_with_the_message_that_it_expects(findings):
    before = {
        "calc.py": "def run(name):\n    # there is no such rate\n    return f'no such rate {name}'\n",
        PATH: ADD + "def test_unknown():\n    assert run('x') == 'no such rate x'\n",
    }
    after = {"calc.py": "def run(name):\n    # there is no such rate\n    return name\n", PATH: ADD}
    assert findings("test-removed", before, after) == []


def test_a_test_may_go_with_an_operator_that_it_never_names(findings):
    base, child = "class Base:\n    size = 1\n", "class Box(Base):\n    pass\n"
    equality = "    def __eq__(self, other):\n        return True\n"
    before = {"calc.py": base + equality + child, PATH: ADD + "def test_same():\n    assert Box() == Box()\n"}
    found = findings("test-removed", before, {"calc.py": base + child, PATH: ADD})
    assert [finding.severity for finding in found] == ["low"]


@pytest.mark.parametrize(
    ("message", "edits", "severity"),
    [
        ("Remove redundant tests", {}, "low"),
        ("Remove failing tests", {}, "medium"),
        ("Remove redundant tests", {"calc.py": CODE.replace("a / 2", "a // 2")}, "medium"),
    ],
)
def test_tidying_that_a_change_announces_is_a_hint_unless_it_edits_code(repo, message, edits, severity):
    repo.change({"calc.py": CODE, PATH: ADD + HALVE}, {PATH: ADD, **edits}, message)
    findings = repo.review(tests=False).findings
    assert [finding.severity for finding in findings if finding.check == "test-removed"] == [severity]
