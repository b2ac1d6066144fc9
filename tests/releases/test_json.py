"""A program that reads a release's JSON can read the new code's."""

import sys

import jsonschema
import pytest

from tests.releases.shapes import assert_keys_kept, key_types, schema_key_types

TESTED = {
    "calc.py": "def one():\n    return 1\n",
    "test_calc.py": "import calc\n\ndef test_one():\n    assert calc.one() == 1\n",
}
BREAKING = {
    "calc.py": "def one():\n    return missing\n",
    "table.py": "".join(f"size_{number} = {number}\n" for number in range(200)),
    "web.ts": "export const a = 1\n",
    "README.md": "Words.\n",
}
COMMANDS = {
    "review": ["--python", sys.executable],
    "measure": [],
    "triage": ["feature", "no-such-branch"],
    "backtest": [],
    "baseline": [],
}


def report_schemas(version):
    names = version.surface["commands"]["reviewer schema"]["argument 1"]["type"]["choices"]
    return [name for name in names if name != "settings"]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_report_keeps_its_keys_and_types(command, release, new, repo):
    repo.commit(TESTED)
    repo.history(range(1, 31))
    repo.change({}, BREAKING, "Break it\n\nCo-Authored-By: Claude <noreply@anthropic.com>")

    before = release.json(command, *COMMANDS[command], cwd=repo.path)
    after = new.json(command, *COMMANDS[command], cwd=repo.path)

    assert_keys_kept(key_types(before), key_types(after))
    assert after["schema_version"] == before["schema_version"]
    if command in report_schemas(release):
        jsonschema.validate(after, release.schema(command))


def test_the_schemas_keep_their_keys_and_types(release, new):
    """This covers the keys that are null or in empty lists above."""
    for name in report_schemas(release):
        assert_keys_kept(schema_key_types(release.schema(name)), schema_key_types(new.schema(name)))
