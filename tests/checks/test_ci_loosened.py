import pytest

CI, HOOKS, PROJECT = ".github/workflows/ci.yml", ".pre-commit-config.yaml", "pyproject.toml"
OPTIONAL = "run: pytest, continue-on-error: true"


def flow(*steps, on="pull_request"):
    return f"on: {on}\njobs:\n  test:\n    steps:\n" + "".join(f"      - {{{step}}}\n" for step in steps)


def hook(extra=""):
    return f"repos:\n- repo: local\n  hooks:\n  - {{id: mypy{extra}}}\n"


def tool(table, before, after):
    return PROJECT, f"[tool.{table}]\n{before}\n", f"[tool.{table}]\n{after}\n"


TESTED = flow("run: pytest")
CASES = {
    "continue on error": (CI, TESTED, flow(OPTIONAL), "high"),
    "or true": (CI, TESTED, flow("run: uv run pytest || true"), "high"),
    "never run": (CI, TESTED, flow("run: pytest, if: false"), "high"),
    "optional in a new workflow": (CI, None, flow("run: mypy . || echo failed"), "medium"),
    "step removed": (CI, flow("run: pytest", "run: mypy ."), flow("run: mypy ."), "high"),
    "a file left out": (CI, TESTED, flow("run: pytest --ignore=tests/test_a.py"), "medium"),
    "a lower floor": (
        CI,
        flow("run: pytest --cov-fail-under=90"),
        flow("run: pytest --cov-fail-under=9"),
        "high",
    ),
    "only by hand": (CI, TESTED, flow("run: pytest", on="workflow_dispatch"), "medium"),
    "left out and run apart": (CI, TESTED, flow("run: pytest --ignore=tests/a", "run: pytest tests/a"), None),
    "one folder only": (CI, TESTED, flow("run: pytest tests/unit"), "medium"),
    "the usual folder named": (CI, TESTED, flow("run: pytest tests/"), None),
    "a script known by name": (
        CI,
        None,
        flow("name: Run API checks, run: ./api, continue-on-error: true"),
        "medium",
    ),
    "result only shown": (CI, TESTED, flow(f"id: t, {OPTIONAL}", "if: steps.t.outcome, run: echo"), "high"),
    "an experimental entry": (CI, TESTED, flow("run: pytest, continue-on-error: '${{ matrix.new }}'"), None),
    "python -m": (CI, TESTED, flow("run: python -m pytest"), None),
    "a reporting step": (CI, TESTED, flow("run: pytest", "run: codecov, continue-on-error: true"), None),
    "an install": (CI, TESTED, flow("run: pip install mypy || true", "run: pytest"), None),
    "result read later": (CI, TESTED, flow(f"id: t, {OPTIONAL}", "if: steps.t.outcome, run: exit 1"), None),
    "moved into a script": (CI, TESTED, flow("run: ./all.sh"), None),
    "broken YAML": (CI, TESTED, "jobs: [", None),
    "deep YAML": (CI, TESTED, "[" * 50_000, None),
    "a manual hook": (HOOKS, hook(), hook(", stages: [manual]"), "high"),
    "make ignores it": ("Makefile", "test:\n\tpytest\n", "test:\n\t-pytest\n", "high"),
    "tox ignores it": (
        "tox.ini",
        "[testenv]\ncommands = pytest\n",
        "[testenv]\ncommands = - pytest\n",
        "high",
    ),
    "nox": ("noxfile.py", "session.run('pytest')\n", "session.run('pytest', '-k', 'not db')\n", "medium"),
    "deselected": (*tool("pytest.ini_options", "addopts = '-q'", "addopts = '-q --deselect a.py'"), "medium"),
    "fewer paths": (*tool("pytest.ini_options", "testpaths = ['a', 'b']", "testpaths = ['a']"), "medium"),
    "floor lowered": (*tool("coverage.report", "fail_under = 90", "fail_under = 80"), "high"),
    "floor raised": (*tool("coverage.report", "fail_under = 80", "fail_under = 90"), None),
    "omitted": (".coveragerc", "[run]\nbranch = true\n", "[run]\nbranch = true\nomit = app.py\n", "medium"),
    "not strict": (*tool("mypy", "strict = true", "strict = false"), "medium"),
    "stricter": (*tool("mypy", "warn_return_any = true", "strict = true"), None),
    "a module unchecked": ("mypy.ini", "[mypy]\n", "[mypy]\n[mypy-app]\nignore_errors = True\n", "medium"),
    "pyright off": ("pyrightconfig.json", "{}", '{"typeCheckingMode": "off"}', "medium"),
    "a rule ignored": (*tool("ruff.lint", "ignore = []", "ignore = ['F821']"), "medium"),
    "a build folder": (*tool("ruff", "exclude = []", "exclude = ['build']"), None),
    "a tool's first settings": (PROJECT, "", "[tool.ruff]\nignore = ['F821']\n", "low"),
    "our check off": ("reviewer.toml", None, "[checks]\nplaceholder = 'off'\n", "high"),
    "our check raised": ("reviewer.toml", None, "[checks]\nplaceholder = 'high'\n", None),
    "we never fail": (*tool("reviewer", "", "fail_on = 'never'"), "high"),
    "a whole file": ("app.py", "x = 1\n", "# mypy: ignore-errors\nx = 1\n", "medium"),
    "one rule in a file": ("app.py", "x = 1\n", "# ruff: noqa: E402\nx = 1\n", "low"),
    "one line": ("app.py", "x = 1\n", "x = 1  # type: ignore\n", None),
}


@pytest.mark.parametrize(("path", "before", "after", "severity"), CASES.values(), ids=CASES)
def test_loosening(findings, path, before, after, severity):
    found = findings("ci-loosened", {} if before is None else {path: before}, {path: after})
    assert [(finding.path, finding.severity) for finding in found] == ([(path, severity)] if severity else [])


def test_an_optional_step_may_move_to_another_workflow(findings):
    before = {CI: flow("run: mypy .", OPTIONAL)}
    after = {CI: flow("run: mypy ."), ".github/workflows/nightly.yml": flow(OPTIONAL)}
    assert findings("ci-loosened", before, after) == []


def test_settings_may_move_to_another_file(findings):
    before = {"mypy.ini": "[mypy]\nstrict = True\n[mypy-app]\nignore_errors = True\n"}
    moved = "[tool.mypy]\nstrict = true\n[[tool.mypy.overrides]]\nmodule = 'app'\nignore_errors = true\n"
    assert findings("ci-loosened", before, {"mypy.ini": None, PROJECT: moved}) == []


def test_an_optional_run_beside_a_required_workflow_is_a_hint(findings):
    found = findings("ci-loosened", {CI: TESTED}, {".github/workflows/extra.yml": flow(OPTIONAL)})
    assert [finding.severity for finding in found] == ["low"]
