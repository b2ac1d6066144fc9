import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli
from reviewer.model.check_names import CHECK_NAMES
from reviewer.report.explain import explanations


def explain(*names):
    return CliRunner().invoke(cli, ["explain", *names])


def test_every_check_is_explained_and_listed():
    assert set(explanations()) == set(CHECK_NAMES)
    assert set(CHECK_NAMES) <= set(explain().stdout.splitlines())


@pytest.mark.parametrize(("line", "severities"), [('= "low"', ["low"]), ("legacy/**", [])])
def test_the_settings_that_it_prints_work(repo, line, severities):
    printed = explain("undefined-name").stdout
    assert "json is not imported" in printed
    (setting,) = [each for each in printed.splitlines() if line in each]
    repo.change({"reviewer.toml": f"[checks]\n{setting}\n"}, {"legacy/a.py": "x = missing\n"})
    assert [finding.severity for finding in repo.review(tests=False).findings] == severities


def test_an_unknown_name_gets_the_known_ones():
    result = explain("weak-tests")
    assert result.exit_code == 2
    assert "weakly-tested" in result.stderr
