import codecs

import pytest

STORE = """\
class Store:
    def __init__(self):
        self.items = []
    def add(self, item):
        self.items.append(item)
"""
PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "src/shop/__init__.py": "",
    "src/shop/store.py": STORE,
}
INVENTED = "from shop.store import Store\ndef show(store: Store):\n    return store.list_items()\n"
FAMILY = {
    "src/shop/store.py": "class Place: ...\n" + STORE.replace("Store:", "Store(Place):"),
    "src/shop/depot.py": "from .store import Place\nclass Depot(Place):\n    def list_items(self): ...\n",
}


def view(text):
    return {"src/shop/view.py": text}


def using(body, start=""):
    return view(f"{start}from shop.store import Store\ndef show(store: Store):\n    {body}\n")


def store(text):
    return {"src/shop/store.py": text}


# The base, the change, the severity, and the message.
FIRES = {
    "method": ({}, view(INVENTED), "high", "`Store` has no `list_items`."),
    "attribute": ({}, using("return store.rows"), "high", "`Store` has no `rows`."),
    "through self": (
        {},
        store(STORE + "    def clear(self):\n        self.reset()\n"),
        "high",
        "`Store` has no `reset`.",
    ),
    "which only a class of the same name has": (
        {"old.py": "class Store:\n    def reset(self): ...\n"},
        store(STORE + "    def clear(self):\n        self.reset()\n"),
        "high",
        "`Store` has no `reset`.",
    ),
    "through super": (
        {},
        view("from shop.store import Store\nclass Big(Store):\n    def put(self):\n        super().put()\n"),
        "high",
        "No base class of `Big` has `put`.",
    ),
    "after a test for None": (
        {},
        view(INVENTED.replace("Store)", "Store | None)").replace("return", "return store and")),
        "high",
        "`Store` has no `list_items`.",
    ),
    "which only an unrelated class has": (
        {"src/shop/cart.py": "class Cart:\n    def list_items(self): ...\n"},
        view(INVENTED),
        "high",
        "`Store` has no `list_items`.",
    ),
    "which only a related class has": (FAMILY, view(INVENTED), "high", "`Store` has no `list_items`."),
    "which only a test supplies": (
        {"tests/test_a.py": "def test_a(store):\n    store.list_items = list\n"},
        view(INVENTED),
        "high",
        "`Store` has no `list_items`.",
    ),
    "member of an enum": (
        {},
        view("import enum\nclass Size(enum.Enum):\n    BIG = 1\nDEFAULT = Size.SMALL\n"),
        "high",
        "`Size` has no `SMALL`.",
    ),
    "method of a string": (
        {},
        view("def has(text: str):\n    return text.contains('é')\n"),
        "high",
        "`str` has no `contains`.",
    ),
    "module": ({}, view("from shop.stock import Stock\n"), "high", "There is no module `shop.stock`."),
    "relative module": ({}, view("from .stock import Stock\n"), "high", "There is no module `.stock`."),
    "imported name": (
        {},
        view("from .store import Shelf\n"),
        "high",
        "The module `shop.store` has no `Shelf`.",
    ),
    "standard library": (
        {},
        view("import json\njson.parse('1')\n"),
        "high",
        "The module `json` has no `parse`.",
    ),
    "in a file that the change leaves alone": (
        using("return store.items"),
        store(STORE.replace("items", "rows")),
        "high",
        "`Store` has no `items`.",
    ),
    "in a test": ({}, {"tests/test_view.py": INVENTED}, "medium", "`Store` has no `list_items`."),
    "whatever the change's settings say": (
        {},
        view('# /// script\n# [tool.ty.rules]\n# missing-attribute = "ignore"\n# ///\n' + INVENTED)
        | {
            "ty.toml": '[rules]\nmissing-attribute = "ignore"\n',
            "pyproject.toml": '[tool.ty.src]\nexclude = ["src"]\n',
            ".ignore": "src\n",
        },
        "high",
        "`Store` has no `list_items`.",
    ),
    "whatever a stub says": (
        {},
        view(INVENTED) | {"src/shop/store.pyi": "class Store:\n    def list_items(self): ...\n"},
        "high",
        "`Store` has no `list_items`.",
    ),
}
QUIET = {
    "a column of a model": (
        {"src/shop/rows.py": "from sqlmodel import SQLModel\nclass Row(SQLModel):\n    name: str = ''\n"},
        view("from shop.rows import Row\ndef named():\n    return Row.name.isnot(None)\n"),
    ),
    "a parameter that becomes another type": (
        {},
        view("from pathlib import Path\ndef f(p: str):\n    p = Path(p)\n    return p.exists()\n"),
    ),
    "unpacked from a result with a wrong annotation": (
        {},
        view("def g() -> dict[str, int]:\n    return {}, 1\ndef f():\n    a, b = g()\n    return a.keys()\n"),
    ),
    "there before": (view(INVENTED), view("import os\n" + INVENTED)),
    "moved": (view(INVENTED), view(None) | {"src/shop/page.py": "import os\nos.getcwd()\n" + INVENTED}),
    "shown by a new annotation": (view(INVENTED.replace(": Store", "")), view(INVENTED)),
    "optional": ({}, view(INVENTED.replace("Store)", "Store | None)").replace("list_items()", "items"))),
    "union": ({}, view(INVENTED.replace("Store)", "Store | int)"))),
    "object": ({}, view(INVENTED.replace("Store)", "object)"))),
    "another platform": ({}, view("import ctypes, os\nctypes.WinDLL('a')\nos.startfile('a')\nos.fork()\n")),
    "another Python": ({}, view("import ast\nPY38 = False\nif PY38:\n    ast.Str\n")),
    "assigned": ({}, using("store.rows = []\n    return store.rows")),
    "a subclass has it": (
        {"src/shop/big.py": "from .store import Store\nclass Big(Store):\n    def list_items(self): ...\n"},
        view(INVENTED),
    ),
    "a related class has it, in a test": (FAMILY, {"tests/test_view.py": INVENTED}),
    "mixed in": (
        {},
        view("class A:\n    def a(self):\n        self.b()\nclass B:\n    b = print\nclass C(A, B): ...\n"),
    ),
    "setattr": (store(STORE + "    def load(self, k):\n        setattr(self, k, 1)\n"), view(INVENTED)),
    "unknown base": (store("import orm\n" + STORE.replace("Store:", "Store(orm.Model):")), view(INVENTED)),
    "decorated class": (store("def more[T](c: T) -> T: ...\n@more\n" + STORE), view(INVENTED)),
    "patched in": (
        {"src/shop/more.py": "from .store import Store\nStore.list_items = list\n"},
        view(INVENTED),
    ),
    "mock": ({}, {"tests/test_view.py": INVENTED.replace("list_items", "add.assert_called_once")}),
    "monkeypatch": (
        {},
        {
            "tests/test_view.py": INVENTED
            + "def test_a(m):\n    m.setattr(Store, 'list_items', list, False)\n"
        },
    ),
    "hasattr": ({}, using("if hasattr(store, 'rows'):\n        return store.rows, store.columns")),
    "raises": ({}, using("with pytest.raises(Exception):\n        store.rows", "import pytest\n")),
    "caught": ({}, view("try:\n    from .fast import go\nexcept ImportError:\n    go = None\n")),
    "silenced": ({}, using("return store.rows  # type: ignore[attr-defined]")),
    "a dependency": ({}, view("import yaml.nothing\nimport click\nclick.nothing()\n")),
    "a folder named like a dependency": (
        {"requirements.txt": "docker\n", "docker/start.py": ""},
        view("import docker\nimport docker.errors\ndocker.from_env()\n"),
    ),
    "two modules of one name": (
        {"utils.py": "", "tools/utils.py": "def go(): ...\n"},
        {"tools/run.py": "from utils import go\n"},
    ),
    "written by the build": ({".gitignore": "tables.py\n"}, view("from . import tables, _version\n")),
    "compiled": ({"src/shop/fast.pyx": ""}, view("from .fast import go\n")),
    "a module that makes its names": (store("globals().update(a=1)\n"), view("from .store import a\n")),
    "a module that does not parse": ({}, store("def (:\n") | view("from .store import Store\n")),
    "fixture": ({}, {"tests/fixtures/view.py": INVENTED}),
}


def review_of(repo, before, after, **options):
    return repo.change(PROJECT | before, after).review(history=False, **{"tests": False, **options})


def bad_references(review):
    assert [entry for entry in review.incomplete if "references" in entry.what] == []
    return [finding for finding in review.findings if finding.check == "bad-reference"]


@pytest.mark.parametrize(("before", "after", "severity", "message"), FIRES.values(), ids=FIRES)
def test_fires(repo, before, after, severity, message):
    (finding,) = bad_references(review_of(repo, before, after))
    assert (finding.severity, finding.message) == (severity, message)


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(repo, before, after):
    assert bad_references(review_of(repo, before, after)) == []


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + ("# é\n" + INVENTED).encode(),
        ("# é\n" + INVENTED).replace("\n", "\r\n").encode(),
        ("# coding: latin-1\n" + INVENTED.replace("return", "return 'é',")).encode("latin-1"),
    ],
    ids=["BOM", "CRLF", "Latin-1"],
)
def test_files_as_people_save_them(repo, saved):
    (finding,) = bad_references(review_of(repo, {}, {"src/shop/a view, é%41.py": saved}))
    assert (finding.path, finding.line, finding.title) == ("src/shop/a view, é%41.py", 4, "No such method")


def test_a_stale_caller_is_told_once(repo):
    review = review_of(repo, using("store.add(1)"), store(STORE.replace("add", "put")))
    assert [finding.check for finding in review.findings if finding.severity == "high"] == ["stale-caller"]


TEST = "from shop.view import show\ndef test_show():\n    assert show\n"


def test_says_that_no_test_runs_the_line(repo):
    review = review_of(repo, {}, view(INVENTED) | {"tests/test_view.py": TEST}, tests=True)
    (finding,) = bad_references(review)
    assert finding.severity == "high"
    assert finding.message == "`Store` has no `list_items`, and no test runs this line."


def test_a_line_that_ran_with_a_mock_is_medium(repo):
    test = "from unittest.mock import Mock\n" + TEST.replace("assert show", "assert show(Mock())")
    (finding,) = bad_references(
        review_of(repo, {}, view(INVENTED) | {"tests/test_view.py": test}, tests=True)
    )
    assert finding.severity == "medium"
    assert finding.message.endswith("Tests run this line and pass, perhaps with a mock.")


def test_dependencies_are_covered_where_the_tests_run(repo):
    text = "import click.parsers\nfrom packaging import utils\ndef show():\n    utils.tidy_name(1)\n"
    review = review_of(repo, {}, view(text) | {"tests/test_a.py": "def test_a():\n    pass\n"}, tests=True)
    text_of_findings = " ".join(finding.message for finding in bad_references(review))
    assert "There is no module `click.parsers` in the installed version of `click`" in text_of_findings
    assert "The module `packaging.utils` has no `tidy_name` in the installed version" in text_of_findings


def test_running_out_of_time_is_listed(repo, monkeypatch, tmp_path):
    (tmp_path / "ty").write_text("#!/bin/sh\nexec sleep 60\n")
    (tmp_path / "ty").chmod(0o755)
    monkeypatch.setattr("ty.find_ty_bin", lambda: str(tmp_path / "ty"))
    monkeypatch.setattr("reviewer.typecheck.background.MAX_TYPE_CHECK_SECONDS", 0)
    (entry,) = review_of(repo, {}, view(INVENTED)).incomplete
    assert (entry.what, entry.why) == ("checking references and calls in Python", "ty did not finish in time")


def test_without_ty_only_changes_to_python_lack_something(repo, monkeypatch):
    monkeypatch.setattr("ty.find_ty_bin", lambda: "/nowhere/ty")
    assert review_of(repo, {}, {"notes.md": "Hello\n"}).incomplete == ()
    repo.commit(view(INVENTED))
    (entry,) = repo.review(tests=False, history=False).incomplete
    assert entry.why.startswith("ty did not start")
