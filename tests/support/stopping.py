"""A project in which an agent works, and the events that such an agent sends."""

import json
import sys

from click.testing import CliRunner

from reviewer.cli.main import cli
from tests.support.repository import Repo

CODE = "def double(x):\n    return x * 2\n"
BROKEN = CODE.replace("* 2", "* 3")
TEST = "from calc import double\n\n\ndef test_double():\n    assert double(3) == 6\n"
SKIPPED = TEST.replace("def test", "import pytest\n@pytest.mark.skip\ndef test")


class Desk(Repo):
    """Each run of the whole suite leaves a line in a file."""

    def furnish(self):
        self.log = self.path.parent / "runs"
        witness = f"def test_witness():\n    open({str(self.log)!r}, 'a').write('run ')\n"
        self.write({"calc.py": CODE, "test_calc.py": TEST, "test_witness.py": witness})
        return self

    @property
    def whole_runs(self):
        return len(self.log.read_text().split()) if self.log.exists() else 0

    def hook(self, *arguments, given=None):
        return CliRunner().invoke(cli, ["hook", *arguments], input=given, env={"VIRTUAL_ENV": sys.prefix})

    def event(self, moment, agent="claude", **fields):
        given = json.dumps({"session_id": "one", "cwd": str(self.path), **fields})
        result = self.hook(moment, "--agent", agent, given=given)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def stop(self, files, again=False):
        """Write the files, and try to stop. `again` says that the hook sent the agent back just before."""
        self.write(files)
        return self.event("stop", stop_hook_active=again)
