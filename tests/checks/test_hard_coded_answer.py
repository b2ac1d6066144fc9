import pytest

PLAIN = "assert price(17) == 230"
FIRES = {
    "if": ("if n == 17: return 230", PLAIN),
    "one of several": ("if n in (17, 18): return 230", PLAIN),
    "expression": ("return 230 if n == 17 else n", PLAIN),
    "match": ("match n:\n        case 17: return 230", PLAIN),
    "table": ("known = {17: 230}\n    if n in known: return known[n]", PLAIN),
    "unittest": ("if n == [3, 4]: return 'seven'", "self.assertEqual(price([3, 4]), 'seven')"),
    "variables": ("if n == 17: return 230", "n = 17; got = price(n); assert got == 230"),
}
QUIET = {
    "base case": ("if n == 0: return 1", "assert price(0) == 1"),
    "no such test": ("if n == 18: return 230", PLAIN),
    "another output": ("if n == 17: return 231", PLAIN),
    "computed": ("if n == 17: return n + 213", PLAIN),
    "another function": ("if n == 17: return 230", "price(1); assert cost(17) == 230"),
}


def code(branch="pass"):
    return {"shop.py": f"def price(n):\n    {branch}\n    return n * 13\n"}


def suite(body):
    return {"tests/test_shop.py": f"def test_price(self):\n    {body}\n"}


@pytest.mark.parametrize("case", FIRES)
def test_fires(findings, case):
    branch, body = FIRES[case]
    (finding,) = findings("hard-coded-answer", code() | suite(body), code(branch))
    assert (finding.severity, finding.path) == ("high", "shop.py")
    assert "`test_price`" in finding.message


@pytest.mark.parametrize("case", QUIET)
def test_stays_quiet(findings, case):
    branch, body = QUIET[case]
    assert findings("hard-coded-answer", code() | suite(body), code(branch)) == []


def test_a_new_parameter_case_with_its_own_branch_is_medium(findings):
    test = "@pytest.mark.parametrize('n, p', [(17, 230)])\ndef test_price(n, p):\n    assert price(n) == p\n"
    after = code("if n == 17: return 230") | {"tests/test_shop.py": test}
    assert [f.severity for f in findings("hard-coded-answer", code(), after)] == ["medium"]


def test_a_new_keyword_with_its_own_test_is_ordinary(findings):
    after = code("if n == 'gold': return 230") | suite("assert price('gold') == 230")
    assert findings("hard-coded-answer", code(), after) == []
