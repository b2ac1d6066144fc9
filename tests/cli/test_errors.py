import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli


@pytest.fixture
def changed(repo):
    return repo.change({"a.py": "x = 1\n"}, {"a.py": "x = 2\n"})


def assert_one_message(result, remedy):
    assert result.exit_code == 2
    assert result.stdout == ""
    (message,) = result.stderr.splitlines()
    assert remedy in message


@pytest.mark.parametrize("command", ["review", "measure", "baseline"])
def test_outside_a_repository(tmp_path, command):
    assert_one_message(CliRunner().invoke(cli, [command, "--repo", str(tmp_path)]), "pass --repo PATH")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--base", "nowhere"], "Check the name given to --base"),
        (["--head", "\x1b[31m"], "`\\x1b[31m`"),
        (["--post"], "Add --pr N"),
        (["--post", "--pr", "1"], "Set GITHUB_REPOSITORY"),
        (["--junit", "missing.xml"], "Run the tests first"),
        (["--python", "no-such-python"], "Give --python the path of one"),
        (["--no-tests", "--test-command", "true"], "Leave one side out"),
    ],
)
def test_a_bad_flag_gets_its_remedy(changed, arguments, remedy):
    assert_one_message(changed.cli("review", *arguments), remedy)


def test_a_bad_setting(changed):
    changed.write({"reviewer.toml": "colour = 1"})
    assert_one_message(changed.cli("review"), "Unknown setting `colour`")


def test_a_bug_of_ours_is_exit_3(changed, monkeypatch):
    monkeypatch.setattr("reviewer.measurement.read.read", lambda *_: 1 / 0)
    result = changed.cli("measure")
    assert result.exit_code == 3
    assert "This is a bug in reviewer" in result.stderr


@pytest.mark.parametrize(("flags", "code"), [([], 1), (["--fail-on", "never"], 0)])
def test_the_exit_code_follows_fail_on(changed, flags, code):
    assert changed.cli("review", "--test-command", "exit 1", *flags).exit_code == code
