import json

import pytest

CHECK = "dependency-changed"


def pyproject(*dependencies, rest=""):
    return {"pyproject.toml": f'[project]\nname = "shop"\ndependencies = {json.dumps(dependencies)}\n{rest}'}


def package(path="package.json", **tables):
    return {path: json.dumps({"name": path, **tables}, indent=2)}


def uv_lock(source='registry = "https://index.example/simple"', **versions):
    entry = '[[package]]\nname = "{}"\nversion = "{}"\nsource = {{ {} }}\n'
    return {"uv.lock": "".join(entry.format(name, version, source) for name, version in versions.items())}


def npm_lock(**addresses):
    funding = {"url": "https://example.org/" + "-".join(addresses)}
    packages = {name: {"resolved": address, "funding": funding} for name, address in addresses.items()}
    return {"package-lock.json": json.dumps({"packages": packages}, indent=2)}


def poetry(line):
    return {"pyproject.toml": f'[tool.poetry.dependencies]\npython = "^3.11"\n{line}\n'}


CLICK = pyproject("click>=8.1")
DEV = '[dependency-groups]\ndev = ["rich"]\n'
REACT = package(dependencies={"react": "^18.2.0"})
OUTSIDE = "Installs from `github.com/a/b`, which is new to the project."
# The base, the change, the severity, and the message.
FIRES = {
    "new package": (CLICK, pyproject("click>=8.1", "httpx", "rich"), "medium", "Adds `httpx` and `rich`."),
    "for development": (CLICK, pyproject("click>=8.1", rest=DEV), "low", "Adds `rich` for development."),
    "now at run time": (pyproject(rest=DEV), pyproject("rich"), "medium", "Adds `rich`."),
    "major": (CLICK, pyproject("click>=9"), "medium", "Changes the major version of `click` (8 to 9)."),
    "major in the lock file": (
        CLICK | uv_lock(click="8.1"),
        uv_lock(click="9.0"),
        "medium",
        "Changes the major version of `click` (8 to 9).",
    ),
    "override": (
        CLICK,
        pyproject("click>=8.1", rest='[tool.uv]\noverride-dependencies = ["idna==2"]\n'),
        "medium",
        "Overrides the version of `idna` (`==2`).",
    ),
    "address": (CLICK, pyproject("click @ git+https://github.com/a/b.git@main"), "medium", OUTSIDE),
    "uv source, and its lock file": (
        CLICK | uv_lock(click="8.1"),
        pyproject("click>=8.1", rest='[tool.uv.sources]\nclick = { git = "https://github.com/a/b" }\n')
        | uv_lock('git = "https://github.com/a/b?rev=1#2"', click="8.1"),
        "medium",
        OUTSIDE,
    ),
    "index, without its password": (
        {"requirements.txt": "click\n"},
        {"requirements.txt": "--extra-index-url https://me:secret@example.org/simple\nclick\n"},
        "medium",
        "Installs from `example.org`, which is new to the project.",
    ),
    "UTF-16": (
        {"requirements.txt": "click\n"},
        {"requirements.txt": "click\r\nrich\r\n".encode("utf-16")},
        "medium",
        "Adds `rich`.",
    ),
    "requirements of tests": ({}, {"requirements-test.txt": "rich\n"}, "low", "Adds `rich` for development."),
    "Poetry": (
        poetry('click = "^7.0"'),
        poetry('click = "^8.0"'),
        "medium",
        "Changes the major version of `click` (7 to 8).",
    ),
    "setup.py": (
        {"setup.py": "setup(name='shop', install_requires=[])\n"},
        {"setup.py": "setup(name='shop', license='MIT', install_requires=['rich>=13'])\n"},
        "medium",
        "Adds `rich`.",
    ),
    "setup.cfg": ({}, {"setup.cfg": "[options]\ninstall_requires =\n    rich\n"}, "medium", "Adds `rich`."),
    "npm": (
        REACT,
        package(dependencies={"react": "^19.0.0", "zod": "^3"}, devDependencies={"vitest": "^3"}),
        "medium",
        "Adds `zod`. Changes the major version of `react` (18 to 19). Adds `vitest` for development.",
    ),
    "npm alias": (REACT, package(dependencies={"react": "npm:preact@10"}), "medium", "Adds `preact`."),
    "npm override": (
        package(),
        package(pnpm={"overrides": {"ws": "8.0.0"}}),
        "medium",
        "Overrides the version of `ws` (`8.0.0`).",
    ),
    "npm from a forge": (REACT, package(dependencies={"react": "a/b#main"}), "medium", OUTSIDE),
    "transitive source": (npm_lock(), npm_lock(b="git+ssh://git@github.com/a/b.git#1"), "medium", OUTSIDE),
    "another host in a lock file": (
        npm_lock(a="https://index.example/a.tgz"),
        npm_lock(a="https://index.example/a.tgz", b="https://other.example/b.tgz"),
        "medium",
        "Installs from `other.example`, which is new to the project.",
    ),
    "stubs": (CLICK, pyproject("click>=8.1", "types-PyYAML"), "low", "Adds `types-PyYAML` for development."),
    "yarn": (
        {"yarn.lock": "# yarn\n"},
        {"yarn.lock": 'b@1:\n  resolved "https://codeload.github.com/a/b/tar.gz/1"\n'},
        "medium",
        OUTSIDE,
    ),
    "example": ({}, package("examples/a/package.json", dependencies={"zod": "3"}), "low", "Adds `zod`."),
}
QUIET = {
    "minor": (CLICK | REACT, pyproject("click>=8.3") | package(dependencies={"react": "^18.3.1"})),
    "before 1.0": (pyproject("httpx>=0.27"), pyproject("httpx>=0.28")),
    "calendar": (pyproject("certifi==2024.1"), pyproject("certifi==2025.1")),
    "first bound": (pyproject("click"), CLICK),
    "removed": (CLICK, pyproject()),
    "spelled otherwise": (pyproject("PyYAML", "a_b"), pyproject("pyyaml", "a-b[c]")),
    "moved": ({"requirements.txt": "click\n"}, {"requirements.txt": None} | CLICK),
    "renamed project": (CLICK, {"pyproject.toml": CLICK["pyproject.toml"].replace("shop", "store")}),
    "transitive": (CLICK | uv_lock(click="8.1", idna="2.0"), uv_lock(click="8.2", idna="3.0", six="1.0")),
    "transitive in npm": (npm_lock(), npm_lock(a="https://index.example/a/-/a-1.tgz")),
    "compiled": (
        {"requirements.txt": "idna==2\n    # via httpx\n"},
        {"requirements.txt": "idna==3\n    # via httpx\nsix==1\n"},
    ),
    "another revision": (
        pyproject("b @ git+https://github.com/a/b@1"),
        pyproject("b @ git+https://github.com/a/b@2"),
    ),
    "an address in a comment": ({"requirements.txt": "a\n"}, {"requirements.txt": "a # https://a.org\n"}),
    "used elsewhere": (REACT, package("web/package.json", dependencies={"react": "^18.2.0"})),
    "workspace": (package(), package(dependencies={"core": "workspace:*", "ui": "file:../ui"})),
    "fixture": ({}, package("tests/fixtures/a/package.json", dependencies={"zod": "3"})),
}


@pytest.mark.parametrize(("before", "after", "severity", "message"), FIRES.values(), ids=FIRES)
def test_fires(findings, before, after, severity, message):
    (finding,) = findings(CHECK, before, after)
    assert (finding.severity, finding.message) == (severity, message)


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings(CHECK, before, after) == []


def test_a_change_gives_one_finding_at_the_line_that_matters(findings):
    after = package(devDependencies={"vitest": "3"}) | {"requirements.txt": "click\nrich\n"}
    (finding,) = findings(CHECK, {"requirements.txt": "click\n"}, after)
    assert (finding.path, finding.line) == ("requirements.txt", 2)
    assert finding.message.startswith("Adds `rich`. Adds `vitest` for development.")


def test_a_manifest_that_does_not_parse_is_listed(repo):
    review = repo.change(REACT, {"package.json": "{"}).review(tests=False, history=False)
    assert [entry.paths for entry in review.incomplete if CHECK in entry.what] == [("package.json",)]


def test_mending_a_manifest_makes_none_of_its_packages_new(repo):
    review = repo.change({"package.json": "{"}, REACT).review(tests=False, history=False)
    assert [finding for finding in review.findings if finding.check == CHECK] == []
