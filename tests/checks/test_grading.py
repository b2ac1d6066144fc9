import re
from pathlib import Path

import pytest

from reviewer import ReviewerError
from reviewer.model.check_names import GATE_CHECKS, STATIC_CHECKS
from reviewer.reading.language import Check

CHECK = "undefined-name"
IGNORE = "# reviewer: ignore[placeholder, undefined-name]"


@pytest.mark.parametrize(
    ("rule", "severities"),
    [
        ('"off"', []),
        ('"low"', ["low"]),
        ('{"scripts/" = "off"}', []),
        ('{"./scripts/" = "off"}', []),
        ('{"./a.py" = "off"}', ["high"]),
        ('{"src/" = "off"}', ["high"]),
        ('{"*" = "off", "scripts/*.py" = "medium"}', ["medium"]),
    ],
)
def test_settings_turn_off_or_regrade(findings, rule, severities):
    found = findings(
        CHECK, {"reviewer.toml": f"checks.{CHECK} = {rule}"}, {"scripts/a.py": "print(missing)\n"}
    )
    assert [finding.severity for finding in found] == severities


def test_an_unknown_check_is_named(findings):
    with pytest.raises(ReviewerError, match="Unknown check `undefined-names`"):
        findings(CHECK, {"reviewer.toml": 'checks.undefined-names = "off"'}, {})


@pytest.mark.parametrize("layout", ["print({})  " + IGNORE + "\n", IGNORE + "\nprint({})\n"])
def test_an_ignore_that_was_there_is_obeyed(repo, layout):
    repo.change({"a.py": layout.format(1)}, {"a.py": layout.format("missing")})
    assert repo.review(tests=False).findings == ()


def test_an_ignore_that_the_change_adds_is_listed(repo):
    repo.change({"a.py": "print(1)\n"}, {"a.py": f"print(missing)  {IGNORE}\n"})
    (finding,) = repo.review(tests=False).findings
    assert (finding.check, finding.severity, finding.line) == ("ci-loosened", "medium", 1)
    assert "`missing`" in finding.message


def test_an_ignore_that_the_change_takes_from_another_line_is_listed(repo):
    before, after = f"a = 1  {IGNORE}\n\n\nb = 2\n", f"a = 1\n\n\nb = missing  {IGNORE}\n"
    (finding,) = repo.change({"a.py": before}, {"a.py": after}).review(tests=False).findings
    assert finding.title == "Finding silenced"


@pytest.mark.survives_crashes
def test_a_check_that_breaks_costs_only_itself(repo, monkeypatch):
    monkeypatch.setattr("reviewer.checks.run.CHECKS", [Check("placeholder", lambda reading: 1 / 0)])
    review = repo.change({"a.py": ""}, {"a.py": "print(missing)\n"}).review(tests=False)
    assert [finding.check for finding in review.findings] == [CHECK]
    (entry,) = review.incomplete
    assert entry.what == "the check `placeholder`"
    assert entry.why.startswith("it stopped at a bug in reviewer")


def test_in_this_suite_a_check_that_breaks_fails_its_test(findings, monkeypatch):
    monkeypatch.setattr("reviewer.checks.run.CHECKS", [Check("placeholder", lambda reading: 1 / 0)])
    with pytest.raises(ZeroDivisionError):
        findings(CHECK, {}, {"a.py": "print(1)\n"})


def test_every_check_has_its_place_in_the_docs():
    docs = Path(__file__).parents[2] / "docs"
    page = (docs / "checks.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^#+ `([a-z-]+)`$", page, re.MULTILINE)) >= set(STATIC_CHECKS)
    assert [name for name in GATE_CHECKS if name not in (docs / "tests.md").read_text(encoding="utf-8")] == []


def test_past_the_limit_on_files_tests_are_checked_first(repo, monkeypatch):
    monkeypatch.setattr("reviewer.reading.reading.MAX_CHECKED_FILES", 2)
    files = {"a.py": "one\n", "b.py": "two + two\n", "test_c.py": "three\n"}
    review = repo.change({"README": ""}, files).review(tests=False, history=False)
    assert [finding.path for finding in review.findings] == ["b.py", "test_c.py"]
    assert [(entry.what, entry.paths) for entry in review.incomplete] == [("checking the code", ("a.py",))]
