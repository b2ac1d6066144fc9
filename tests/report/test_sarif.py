import json

import jsonschema
import pytest

from reviewer.report.line_hash import line_hash
from tests.support.programs import require_npm_file

BROKEN = "def total(rows):\n    return missing[rows]\n"


def sarif(repo):
    return json.loads(repo.cli("review", "--no-tests", "--format", "sarif").stdout)


@pytest.mark.parametrize(("code", "rules"), [(BROKEN, ["undefined-name"]), ("", [])])
def test_it_meets_the_schema(repo, code, rules):
    report = sarif(repo.change({"größe 1.py": "def total(rows): ...\n"}, {"größe 1.py": code}))
    schema = require_npm_file("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
    jsonschema.validate(report, json.loads(schema.read_bytes()))
    errors = [result for result in report["runs"][0]["results"] if result["level"] == "error"]
    assert [result["ruleId"] for result in errors] == rules
    for result in errors:
        assert (
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "gr%C3%B6%C3%9Fe%201.py"
        )


def test_a_fingerprint_survives_a_shifted_line(repo):
    first = sarif(repo.change({"a.py": ""}, {"a.py": BROKEN}))["runs"][0]["results"][0]
    repo.commit({"a.py": "# A comment.\n" + BROKEN})
    second = sarif(repo)["runs"][0]["results"][0]
    assert second["locations"] != first["locations"]
    assert second["partialFingerprints"] == first["partialFingerprints"]


def test_it_has_what_github_requires(repo):
    test = "def test_it():\n    assert len([]) == 0\n"
    code = 'def total():\r\n    return missing + "\U0001f600"\r\n'
    report = sarif(repo.change({"test_gone.py": test}, {"a.py": code.encode(), "test_gone.py": None}))

    assert report["$schema"].endswith("sarif-2.1.0.json")
    results = {result["ruleId"]: result for result in report["runs"][0]["results"]}
    undefined = results["undefined-name"]
    region = undefined["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 26}
    assert undefined["partialFingerprints"]["primaryLocationLineHash"] == "c32894c7f8e6d1a7:1"
    in_removed_file = results["test-removed"]["partialFingerprints"]
    assert in_removed_file["primaryLocationLineHash"] == in_removed_file["reviewer/v1"]


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [("", 1, "c129715d7a2bc9a3:1"), ("\tx = 1\n" * 40, 3, "ca3e9a077b09da0c:3")],
    ids=["empty", "repeated"],
)
def test_the_line_hash_is_that_of_githubs_upload_action(text, line, expected):
    assert line_hash(text.split("\n"), line) == expected
