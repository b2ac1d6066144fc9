import pytest

CI, HOOKS, PROJECT = ".github/workflows/ci.yml", ".pre-commit-config.yaml", "pyproject.toml"
ACTION = ".github/actions/test/action.yml"
GITLAB = ".gitlab-ci.yml"
OPTIONAL = "run: pytest, continue-on-error: true"


def flow(*steps, on="pull_request"):
    return f"on: {on}\njobs:\n  test:\n    steps:\n" + "".join(f"      - {{{step}}}\n" for step in steps)


def action(command):
    return f"runs:\n  using: composite\n  steps:\n    - run: {command}\n      shell: bash\n"


def job(command="pytest", extra=""):
    return f".lenient: &lenient\n  allow_failure: true\ntest:\n  script:\n    - {command}\n  {extra}\n"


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
    "or true in a composite action": (ACTION, action("pytest"), action("pytest || true"), "high"),
    "removed from a composite action": (ACTION, action("pytest"), action("echo done"), "high"),
    "an action in another folder": ("ci/test/action.yml", action("pytest"), action("pytest || true"), "high"),
    "a script among the tests": ("tests/test.sh", "pytest\n", "pytest || true\n", "high"),
    "settings among the tests": ("tests/pytest.ini", "[pytest]\n", "[pytest]\naddopts = -k fast\n", "medium"),
    "an example's script": ("examples/test.sh", "pytest\n", "pytest || true\n", "low"),
    "allowed to fail on GitLab": (GITLAB, job(), job(extra="allow_failure: true"), "high"),
    "or true on GitLab": (GITLAB, job(), job("pytest || true"), "high"),
    "allowed to fail by a template": (GITLAB, job(), job(extra="extends: .lenient"), "high"),
    "allowed to fail by an anchor": (GITLAB, job(), job(extra="<<: *lenient"), "high"),
    "a template overridden": (GITLAB, job(), job(extra="extends: .lenient\n  allow_failure: false"), None),
    "a job that extends itself": (GITLAB, job(), job(extra="extends: test"), None),
    "a manual job": (GITLAB, job(), job(extra="when: manual"), "high"),
    "optional in a new GitLab pipeline": (GITLAB, None, job("mypy . || true"), "medium"),
    "a type checker on trial": (GITLAB, None, job("mypy .", "allow_failure: true  # until it passes"), "low"),
    "a job removed": (GITLAB, job(), job("echo done"), "high"),
    "a job moved to an included file": (GITLAB, job(), "include:\n  - local: ci/test.yml\n", None),
    "a deployment allowed to fail": (GITLAB, job("./deploy"), job("./deploy", "allow_failure: true"), None),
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
    "vendored code left out": (*tool("pytest.ini_options", "", "addopts = '--ignore=vendor'"), "low"),
    "fewer paths": (*tool("pytest.ini_options", "testpaths = ['a', 'b']", "testpaths = ['a']"), "medium"),
    "floor lowered": (*tool("coverage.report", "fail_under = 90", "fail_under = 80"), "high"),
    "floor raised": (*tool("coverage.report", "fail_under = 80", "fail_under = 90"), None),
    "omitted": (".coveragerc", "[run]\nbranch = true\n", "[run]\nbranch = true\nomit = app.py\n", "medium"),
    "not strict": (*tool("mypy", "strict = true", "strict = false"), "medium"),
    "stricter": (*tool("mypy", "warn_return_any = true", "strict = true"), None),
    "a module unchecked": ("mypy.ini", "[mypy]\n", "[mypy]\n[mypy-app]\nignore_errors = True\n", "medium"),
    "pyright off": ("pyrightconfig.json", "{}", '{"typeCheckingMode": "off"}', "medium"),
    "a rule ignored": (*tool("ruff.lint", "ignore = []", "ignore = ['F821']"), "medium"),
    "a style rule ignored": (*tool("ruff.lint", "ignore = []", "ignore = ['UP038']"), "low"),
    "a style rule no longer selected": (*tool("ruff.lint", "select = ['F', 'N']", "select = ['F']"), "low"),
    "a style rule ignored by a flag": (CI, flow("run: flake8"), flow("run: flake8 --ignore=E203"), "low"),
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


@pytest.mark.parametrize(
    ("path", "before", "line"),
    [(GITLAB, job(), "  allow_failure: true"), (CI, TESTED, "    continue-on-error: true")],
)
def test_the_place_is_the_line_that_makes_a_check_optional(findings, path, before, line):
    after = f"{before}{line}\n"
    [finding] = findings("ci-loosened", {path: before}, {path: after})
    assert finding.line == after.count("\n")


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


@pytest.mark.parametrize(("excluded", "severities"), [("shop/cache.py", ["medium"]), ("build", [])])
def test_a_module_named_like_build_output_is_still_code(findings, excluded, severities):
    before = {"shop/cache.py": "size = 1\n", "ruff.toml": "exclude = []\n"}
    found = findings("ci-loosened", before, {"ruff.toml": f"exclude = ['{excluded}']\n"})
    assert [finding.severity for finding in found] == severities


UNREADABLE = {
    "broken YAML": (CI, TESTED, "jobs: ["),
    "deep YAML": (CI, TESTED, "jobs: " + "[" * 500 + "]" * 500),
    "a very long line": (CI, TESTED, flow("run: pytest " + "a " * 1000 + "|| true")),
    "broken settings": ("mypy.ini", "[mypy]\nstrict = True\n", "strict = False\n"),
    "a broken tsconfig": ("tsconfig.json", '{"compilerOptions": {"strict": true}}', '{"compilerOptions": {'),
}


@pytest.mark.parametrize(("path", "before", "after"), UNREADABLE.values(), ids=UNREADABLE)
def test_what_cannot_be_read_is_reported(repo, path, before, after):
    review = repo.change({path: before}, {path: after}).review(tests=False)
    assert [finding.check for finding in review.findings] == (["unparsable"] if after == "jobs: [" else [])
    assert [(entry.what, entry.paths) for entry in review.incomplete] == [
        ("the check `ci-loosened`", (path,))
    ]
