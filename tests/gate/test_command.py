import pytest

GREEN = '<testsuite><testcase name="a"/></testsuite>'
PYTEST = "python -m pytest --junitxml=out/report.xml"


def test_an_exit_code_alone_never_earns_a_light_review(repo):
    repo.change({"green.xml": GREEN}, {"README.md": "Words"})
    assert repo.review(test_command="cp green.xml new.xml", junit="new.xml").verdict == "light-review"
    review = repo.review(test_command="true")
    assert (review.tests.status, review.verdict) == ("passed", "standard-review")
    assert "exit code only" in repo.cli("review", "--test-command", "true").stdout


def test_a_failing_command_blocks_and_shows_its_last_lines(repo):
    review = repo.change({}, {}).review(test_command='echo "broken: $PWD/a.c"; exit 3')
    assert (review.verdict, review.tests.exit_code_only) == ("blocked", True)
    assert review.tests.failures[0].message == "broken: a.c"


def test_the_setting_names_the_command_and_the_flag_wins(repo):
    repo.change({"reviewer.toml": 'test_command = "false"'}, {"a.c": ""})
    assert repo.review().tests.status == "failed"
    assert repo.review(test_command="true").tests.status == "passed"


def test_a_commands_report_is_read_without_the_temporary_path(outcome_of):
    source = """
        import pytest
        def test_a(): pass
        @pytest.mark.parametrize("path", [__file__])
        def test_b(path): raise OSError(path)
    """
    tests = outcome_of({"test_a.py": source}, test_command=PYTEST, junit="out/*.xml")
    assert (tests.passed, tests.failed, tests.exit_code_only) == (1, ("test_a::test_b[test_a.py]",), False)
    assert tests.failures[0].message == "OSError: test_a.py"


def test_a_committed_report_is_not_this_runs(outcome_of):
    tests = outcome_of({"report.xml": GREEN}, test_command="false", junit="report.xml")
    assert (tests.status, tests.passed, tests.exit_code_only) == ("failed", 0, True)
    assert tests.notes == ("The command wrote no report at `report.xml`.",)


def test_half_a_report_from_an_early_exit_is_unconfirmed(outcome_of):
    source = "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('', 0)"
    tests = outcome_of({"test_a.py": source}, test_command=PYTEST, junit="out")
    assert (tests.status, tests.passed) == ("unconfirmed", 1)


@pytest.mark.parametrize(
    ("command", "junit", "reason"),
    [
        ("no-such-runner", [], "could not start"),
        ("touch a.xml", ["a.xml"], "holds no tests"),
        ("echo '<testsuite><testca' > a.xml", ["a.xml"], "unreadable"),
        ("cp green.xml a.xml; exit 1", ["a.xml"], "exit code 1"),
        ("cp green.xml a.xml", ["a.xml", "b.xml"], "no report at `b.xml`"),
    ],
)
def test_a_command_that_proves_nothing_is_unconfirmed(outcome_of, command, junit, reason):
    tests = outcome_of({"green.xml": GREEN}, test_command=command, junit=junit)
    assert tests.status == "unconfirmed"
    assert reason in tests.reason


@pytest.mark.parametrize(
    ("command", "status"), [("exit 1", "failed"), ("echo Broken; exit 1", "unconfirmed")]
)
def test_only_a_failure_that_shows_itself_is_excused_by_the_base(repo, command, status):
    assert repo.change({"a.txt": "1"}, {"a.txt": "2"}).review(test_command=command).tests.status == status
