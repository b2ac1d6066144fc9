import pytest

PROJECT = {
    "pyproject.toml": '[project]\ndependencies = ["PyYAML>=6", "pillow", "python-dateutil"]\n',
    "shop/__init__.py": "",
}

# The base, the change, the severity, and words from the message.
FIRES = {
    "not declared": ({}, {"shop/a.py": "import httpx\n"}, "medium", "`httpx`"),
    "installed here, but not declared": (
        {},
        {"shop/a.py": "def f():\n    from click import echo\n"},
        "medium",
        "`click`",
    ),
    "a backport": ({}, {"shop/a.py": "from typing_extensions import Self\n"}, "medium", "typing_extensions"),
    "only locked": (
        {"uv.lock": '[[package]]\nname = "httpx"\n'},
        {"shop/a.py": "import httpx\n"},
        "low",
        "`httpx`",
    ),
    "only a keyword": (
        {"pyproject.toml": "[project]\nkeywords = ['httpx']\ndependencies = []\n"},
        {"shop/a.py": "import httpx\n"},
        "medium",
        "`httpx`",
    ),
    "a loose script": ({}, {"scripts/a.py": "import httpx\n"}, "low", "`httpx`"),
}
QUIET = {
    "standard or our own": ({}, {"shop/a.py": "import os, annotationlib, shop\nfrom . import b\n"}),
    "named unlike its module": ({}, {"shop/a.py": "import yaml, dateutil\nfrom PIL import Image\n"}),
    "guarded": ({}, {"shop/a.py": "try:\n    import httpx\nexcept ImportError:\n    httpx = None\n"}),
    "for types": ({}, {"shop/a.py": "if TYPE_CHECKING:\n    import httpx\n"}),
    "declared by the change": ({}, {"shop/a.py": "import httpx\n", "requirements.txt": "httpx==1\r\n"}),
    "declared by the script": (
        {},
        {"a.py": "# /// script\n# dependencies = ['httpx']\n# ///\nimport httpx\n"},
    ),
    "declared in an included file": (
        {"requirements.txt": "-r deps/web.txt\n", "deps/web.txt": "httpx\n-r ../requirements.txt\n"},
        {"shop/a.py": "import httpx\n"},
    ),
    "declared through a common file": (
        {"requirements/dev.txt": "-r common.txt  # shared\n", "requirements/common.txt": "httpx\n"},
        {"shop/a.py": "import httpx\n"},
    ),
    "declared through a common file at the root": (
        {"requirements.txt": "-r common.txt\n", "common.txt": "httpx\n"},
        {"shop/a.py": "import httpx\n"},
    ),
    "declared in a file that setup.py reads": (
        {"setup.py": "setup(install_requires=read('common.txt'))\n", "common.txt": "httpx\n"},
        {"shop/a.py": "import httpx\n"},
    ),
    "a distribution's second module": (
        {"requirements.txt": "pytest\npywin32\nplotly\n"},
        {"shop/a.py": "import _pytest, py, pythoncom, win32gui, _plotly_utils\n"},
    ),
    "already imported": ({"shop/b.py": "import httpx\n"}, {"shop/a.py": "import httpx\n"}),
    "in a string": ({}, {"shop/a.py": 'x = """\nimport httpx\n"""\n'}),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("undeclared-import", PROJECT | before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("undeclared-import", PROJECT | before, after) == []


def test_a_manifest_that_cannot_be_read_is_reported_and_causes_no_finding(repo):
    repo.change(PROJECT | {"requirements.txt": "httpx\n".encode("utf-16")}, {"shop/a.py": "import httpx\n"})
    review = repo.review(tests=False)
    assert review.findings == ()
    assert [entry.paths for entry in review.incomplete] == [("requirements.txt",)]
