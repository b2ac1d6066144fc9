"""Silencing a check in one place must not hide what it sees in another."""

import pytest

TAX = "def tax():\n    return 2\n"


def in_both(text, name="a.py"):
    return {f"legacy/{name}": text, f"shop/{name}": text}


# The check, the base and the change.
CASES = {
    "unparsable": ("unparsable", {}, in_both("def total(:\n")),
    "scratch-file": ("scratch-file", {}, in_both("x = 1\n", "a.py.bak")),
    "undefined-name": ("undefined-name", {}, in_both("print(missing)\n")),
    "undeclared-import": ("undeclared-import", {"requirements.txt": "click\n"}, in_both("import httpx\n")),
    "api-removed": ("api-removed", in_both(TAX, "__init__.py"), in_both("", "__init__.py")),
    "stale-caller": (
        "stale-caller",
        {"rates.py": TAX} | in_both("from rates import tax\n"),
        {"rates.py": ""},
    ),
    "unused-code": ("unused-code", {}, {"legacy/a.py": TAX, "shop/a.py": "def duty():\n    return 3\n"}),
    "a suppression": ("ci-loosened", in_both("x = 1\n"), in_both("# mypy: ignore-errors\nx = 1\n")),
    "@ts-nocheck": ("ci-loosened", {}, in_both("// @ts-nocheck\nlet a = 1\n", "a.ts")),
    "a generated header": ("hidden-code", in_both("x = 1\n"), in_both("# @generated\nx = 1\n")),
}


@pytest.mark.parametrize(("check", "before", "after"), CASES.values(), ids=CASES)
def test_a_check_that_is_off_for_one_folder_reports_the_other(findings, check, before, after):
    settings = {"reviewer.toml": f'checks.{check} = {{"legacy/" = "off"}}'}
    [finding] = findings(check, before | settings, after)
    assert finding.path.startswith("shop/")
    assert "legacy" not in finding.message


@pytest.mark.parametrize("path", ["a.py", "b.py"])
def test_an_ignore_comment_hides_only_its_own_line(findings, path):
    before = {"a.py": "print(1)  # reviewer: ignore[undefined-name]\n"}
    after = {"a.py": "print(cost)  # reviewer: ignore[undefined-name]\n", "b.py": ""}
    after[path] += "print(tax)\n"
    [finding] = findings("undefined-name", before, after)
    assert (finding.path, finding.message) == (path, "`tax` is used, but not defined there.")
