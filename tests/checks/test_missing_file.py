import pytest

FILES = {"requirements.txt": "click\n", "tools/build.py": "print(1)\n", "web/index.html": "<p>\n"}
WORKFLOW = ".github/workflows/ci.yml"
NO_REQUIREMENTS = {"requirements.txt": None}
NO_BUILD = {"tools/build.py": None}
MOVED = {"requirements.txt": None, "web/requirements.txt": "click\n"}


def steps(text):
    return {WORKFLOW: f"on: push\njobs:\n  test:\n    steps:\n    - {text}\n"}


# The file that names it, the change, the line, and the severity.
FIRES = {
    "COPY": ({"Dockerfile": "FROM python\nCOPY requirements.txt .\n"}, NO_REQUIREMENTS, 2, "high"),
    "a folder": ({"docker/Dockerfile.app": "COPY web /srv/web\n"}, {"web/index.html": None}, 1, "high"),
    "RUN": ({"Dockerfile": "COPY . .\nRUN python tools/build.py\n"}, NO_BUILD, 2, "high"),
    "CRLF": ({"Dockerfile": b"FROM python\r\nCOPY requirements.txt .\r\n"}, NO_REQUIREMENTS, 2, "high"),
    "BOM": ({"run.sh": "cd .\npython tools/build.py\n".encode("utf-8-sig")}, NO_BUILD, 2, "medium"),
    "a step": (steps("run: pip install -r requirements.txt"), MOVED, 5, "high"),
    "a block": (steps("name: Build\n      run: |\n        python ./tools/build.py"), NO_BUILD, 7, "high"),
    "a script": ({"tools/all.sh": 'python "$SCRIPT_DIR/build.py"\n'}, NO_BUILD, 1, "medium"),
    "make": ({"Makefile": "all:\n\tpython tools/build.py\n"}, NO_BUILD, 2, "medium"),
    "npm": (
        {"package.json": '{\n "scripts": {\n  "a": "python tools/build.py"\n }\n}\n'},
        NO_BUILD,
        3,
        "medium",
    ),
}
QUIET = {
    "changed too": (
        {"Dockerfile": "COPY requirements.txt .\n"},
        NO_REQUIREMENTS | {"Dockerfile": "FROM a\n"},
    ),
    "a comment": ({"run.sh": "# Once: tools/build.py\n"}, NO_BUILD),
    "a message": ({"run.sh": "echo 'see tools/build.py'\n"}, NO_BUILD),
    "a longer name": (
        {"run.sh": "pip install -r dev-requirements.txt a/requirements.txt\n"},
        NO_REQUIREMENTS,
    ),
    "a trigger": ({WORKFLOW: "on:\n  push:\n    paths:\n    - tools/build.py\n"}, NO_BUILD),
    "another folder": (steps("run: pip install -r requirements.txt\n      working-directory: web"), MOVED),
    "written first": (
        {"run.sh": "uv export -o requirements.txt\npip-sync requirements.txt\n"},
        NO_REQUIREMENTS,
    ),
    "asked for": ({"run.sh": "if [ -f tools/build.py ]; then\n python tools/build.py\nfi\n"}, NO_BUILD),
    "now ignored": ({"run.sh": "python tools/build.py\n"}, NO_BUILD | {".gitignore": "build.py\n"}),
    "from another stage": ({"Dockerfile": "COPY --from=a requirements.txt .\n"}, NO_REQUIREMENTS),
    "the name in the image": (
        {"Dockerfile": "COPY web/*.txt requirements.txt\nRUN pip install -r requirements.txt\n"},
        MOVED,
    ),
    "a word": ({"Makefile": "all:\n\tdocker compose up web\n"}, {"web/index.html": None}),
    "prose": ({"docs/Dockerfile.md": "COPY requirements.txt .\n"}, NO_REQUIREMENTS),
}


@pytest.mark.parametrize(("holder", "after", "line", "severity"), FIRES.values(), ids=FIRES)
def test_fires(findings, holder, after, line, severity):
    (finding,) = findings("bad-reference", FILES | holder, after)
    assert (finding.path, finding.line, finding.severity) == (*holder, line, severity)


@pytest.mark.parametrize(("holder", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, holder, after):
    assert findings("bad-reference", FILES | holder, after) == []


def test_says_where_the_file_went(findings):
    (finding,) = findings("bad-reference", FILES | {"Dockerfile": "COPY requirements.txt .\n"}, MOVED)
    assert finding.message == (
        "This line names `requirements.txt`, which the change renames to `web/requirements.txt`."
    )
