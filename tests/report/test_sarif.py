import json

import jsonschema
import pytest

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
