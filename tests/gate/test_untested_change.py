import pytest

BEFORE = """
    def sign(x):
        return 1
"""
AFTER = """
    def sign(x):
        if x < 0:
            size = -x
            unit = x // size
            return unit
        return 1
"""
POSITIVE = "from calc import sign\n\n\ndef test_positive():\n    assert sign(2) == 1\n"
NO_MUTATION = {"reviewer.toml": "mutation = false"}


def untested(repo, before, after):
    review = repo.change(
        {"calc.py": BEFORE, "test_calc.py": POSITIVE, **NO_MUTATION, **before}, after
    ).review()
    assert review.tests.status == "passed", review.tests.reason
    return review, [finding for finding in review.findings if finding.check == "untested-change"]


def test_a_branch_that_no_test_takes_is_named(repo):
    _, (finding,) = untested(repo, {}, {"calc.py": AFTER})
    assert (finding.severity, finding.path, finding.line) == ("medium", "calc.py", 3)
    assert finding.message == "No test ran 3 changed statements in `sign` (lines 3, 4 and 5)."


@pytest.mark.parametrize(
    ("body", "options"),
    [
        ("assert sign(-2) == -1", ""),
        ("assert sign(-2) == -1", "-p xdist -n 2"),
        ("assert sign(-2) == -1", "-p pytest_cov --cov=elsewhere"),
        ("subprocess.run([sys.executable, '-c', 'import calc; calc.sign(-2)'], check=True)", ""),
        ("child = multiprocessing.Process(target=sign, args=(-2,)); child.start(); child.join()", ""),
        ("pool = multiprocessing.Pool(1); pool.map(sign, [-2]); pool.terminate()", ""),
        ("import coverage; own = coverage.Coverage(None); own.start(); sign(-2); own.stop()", ""),
        ("sys.settrace(None); sign(-2)", ""),
    ],
    ids=["plain", "xdist", "pytest-cov", "child process", "multiprocessing", "pool", "coverage", "settrace"],
)
def test_a_line_counts_wherever_it_ran(repo, body, options):
    settings = {"pytest.ini": f"[pytest]\naddopts = {options}\n", ".coveragerc": "[run]\nomit = calc.py\n"}
    test = f"import multiprocessing, subprocess, sys\n{POSITIVE}\ndef test_negative():\n    {body}\n"
    unused = "\n    def unused():\n        return 0\n"
    _, found = untested(repo, settings, {"calc.py": AFTER + unused, "test_calc.py": test})
    assert [finding.message for finding in found] == ["No test ran 1 changed statement in `unused` (line 9)."]


def test_code_that_only_moved_or_is_not_for_tests_is_left_out(repo):
    old = "def old():\n    return [1, 2]\n"
    main = "import sys, typing as t\nif t.TYPE_CHECKING:\n    x = 1\nif sys.version_info < (3,):\n    x = 2\n"
    main += "if __name__ == '__main__':\n    print(old())\n"
    _, found = untested(
        repo, {"a.py": old}, {"a.py": "", "calc.py": "def sign(x):\n    return 1\n" + old + main}
    )
    assert found == []


def test_untested_code_rises_in_the_reading_order(repo):
    code = "def sign(x):\n    a = b = c = d = 1\n    return a\n\n\ndef small():\n    return 0\n"
    review, _ = untested(repo, {}, {"calc.py": code})
    assert [stop.definition for stop in review.reading_order] == ["small", "sign"]
    assert review.reading_order[0].reason.endswith("1 statement that no test ran")


def test_a_path_with_glob_characters(repo):
    test = "import runpy\n\n\ndef test_page():\n    runpy.run_path('pages/[id] é.py')\n"
    _, found = untested(repo, {}, {"pages/[id] é.py": "a = 1\nif not a:\n    b = 2\n", "test_page.py": test})
    assert [(finding.path, finding.line) for finding in found] == [("pages/[id] é.py", 3)]


def test_the_setting_turns_it_off(repo):
    assert untested(repo, {"reviewer.toml": "coverage = false"}, {"calc.py": AFTER})[1] == []


def test_declarations_in_a_module_that_no_test_imports_are_left_out(repo):
    shape = "from typing import Protocol\nclass Shape(Protocol):\n    def area(self) -> int: ...\n"
    assert untested(repo, {}, {"shapes.py": shape})[1] == []


def test_a_script_runs_as_python_would_run_it(repo):
    script = """
        import sys
        if len(sys.argv) > 2:
            print("many")
        print(__name__, __file__[-7:], sys.argv[1])
        sys.exit(3)
    """
    test = """
        import subprocess, sys
        def test_script():
            done = subprocess.run([sys.executable, "tool.py", "a"], capture_output=True, text=True)
            assert (done.returncode, done.stdout, done.stderr) == (3, "__main__ tool.py a\\n", "")
    """
    _, found = untested(repo, {}, {"tool.py": script, "test_tool.py": test})
    assert [(finding.path, finding.line) for finding in found] == [("tool.py", 3)]


def test_a_plugin_that_pytest_compiles_is_traced(repo):
    _, (finding,) = untested(repo, {"pytest.ini": "[pytest]\naddopts = -p calc\n"}, {"calc.py": AFTER})
    assert finding.message == "No test ran 3 changed statements in `sign` (lines 3, 4 and 5)."


def test_a_child_without_our_variables_finds_no_probe_in_a_cached_file(repo):
    child = "subprocess.run([sys.executable, '-E', '-c', 'import calc; calc.sign(2)'], check=True)"
    test = f"import subprocess, sys\n{POSITIVE}\ndef test_child():\n    {child}\n"
    review, _ = untested(repo, {}, {"calc.py": AFTER, "test_calc.py": test})
    assert (review.tests.passed, review.tests.flaky) == (2, ())


def test_a_file_that_tests_compile_themselves_gives_no_finding(repo):
    body = "names = {}; exec(compile(open('calc.py').read(), 'calc.py', 'exec'), names); names['sign'](-2)"
    test = f"{POSITIVE}\ndef test_negative():\n    {body}\n"
    review, found = untested(repo, {}, {"calc.py": AFTER, "test_calc.py": test})
    assert found == []
    assert [entry.paths for entry in review.incomplete if "in a way of their own" in entry.why] == [
        ("calc.py",)
    ]


def test_testmon_neither_selects_tests_nor_hides_lines(repo):
    settings = {"pytest.ini": "[pytest]\naddopts = -p testmon.pytest_testmon --testmon\n"}
    _, (finding,) = untested(repo, settings, {"calc.py": AFTER})
    assert finding.message == "No test ran 3 changed statements in `sign` (lines 3, 4 and 5)."
