"""Which fault is planted in a statement, and what is left alone."""

import ast
import textwrap

import pytest

from reviewer.git.repository import Repository
from reviewer.languages.python.mutants.plant import plant_mutants
from reviewer.measurement.changes import read_change
from reviewer.measurement.read import read
from reviewer.settings import Settings


@pytest.fixture
def mutants(repo):
    def plant(after, before=None, others=None):
        base = {"README.md": "App", **(others or {}), **({"app.py": before} if before else {})}
        repo.change(base, {"app.py": after})
        commits = [repo.git("rev-parse", name) for name in ("main", "HEAD")]
        reading = read(read_change(Repository.open(repo.path), *commits), Settings())
        found = plant_mutants(reading, reading.files)
        for mutant in found:
            ast.parse(mutant.edited_file())
        return found

    return plant


def function(body):
    return "import os, shutil, subprocess\ndef f(self, a, b):\n" + textwrap.indent(body, "    ") + "\n"


@pytest.mark.parametrize(
    ("body", "edits"),
    [
        ("if a.x and b.y:\n    raise E", ["if a.x:"]),
        ("if a == 1:\n    raise E", ["if not (a == 1):"]),
        ("if not a:\n    raise E", ["if a:"]),
        ("if (\n    a.x  # why\n    or b.y\n):\n    raise E", ["if (a.x):"]),
        ("if a and a[0]:\n    raise E", ["if a:"]),
        ("if isinstance(a, E) or 'k' in b:\n    raise E", ["if not (isinstance(a, E) or 'k' in b):"]),
        ("c = [x for x in a if x.on]", ["c = [x for x in a if not x.on]"]),
        ("c = Key(a, on_delete=b, errors='x')", ["c = Key(a, errors='x')"]),
        ("a.update(b)", ["pass"]),
        ("a = g(b)", ["pass"]),
        ("self.total += a", ["pass"]),
        ("c = a * (b + 1)", ["c = a / (b + 1)"]),
        ("return g('é', a)", ["return None"]),
        ("c = g(b)", []),
        ("c = g(a, strict=True, quiet=False)", []),
        ("c = a or {}", ["c = {}"]),
        ("a = a.strip()\nb.close()\nreturn None", []),
        ("if a:\n    logger.info('x', extra=b)", []),
        ("assert a and b\nraise E(a, code=b)", []),
        ("self.cache[a] = b", []),
        ("while a:\n    a -= 1", []),
    ],
)
def test_the_fault_for_each_statement(mutants, body, edits):
    assert [mutant.after for mutant in mutants(function(body))] == edits


def test_only_what_the_change_wrote_is_mutated(mutants):
    before = function("a.update(b)\nif a['k'].on:\n    raise E\nsave(\n    a,\n    mode=b,\n)")
    moved = 'with b:\n    a.update(b)\nif cast(dict, a["k"]).on:\n    raise E\n'
    after = function(moved + "save(\n    a,\n    depth=2,\n    mode=b,\n)")
    (mutant,) = mutants(after, before)
    assert (mutant.line, mutant.before, mutant.after) == (9, "save(a, depth=2, mode=b)", "save(a, mode=b)")


@pytest.mark.parametrize(
    "hazard",
    [
        "shutil.rmtree(a)",
        "os.remove(a)",
        "a.unlink()",
        "a.replace(b)",
        "a.write_text(b)",
        "open(a, 'w')",
        "a.open(mode='ab')",
        "subprocess.run(a)",
        "from subprocess import run as start; start(a)",
        "self.client.delete(a)",
        "requests.post(a, json=b)",
        "wipe(a)",
    ],
)
def test_what_leads_to_a_hazard_is_left_alone(mutants, hazard):
    others = {"disk.py": "import shutil\ndef wipe(path):\n    shutil.rmtree(path)\n"}
    body = f"if a.is_ours and b.is_old:\n    return 1\na = a.parent\n{hazard}\nself.done = b"
    assert [mutant.before for mutant in mutants(function(body), others=others)] == ["self.done = b"]


@pytest.mark.parametrize("harmless", ["open(a)", "open(a, 'rb')", "a.replace('x', 'y')", "a.get(b)"])
def test_reading_is_no_hazard(mutants, harmless):
    assert [mutant.line for mutant in mutants(function(f"if b:\n    c = {harmless}"))] == [3]


def test_a_later_statement_of_a_loop_leads_to_the_next_round(mutants):
    assert mutants(function("for x in b:\n    os.remove(a)\n    a = x.parent")) == []


def test_helpers_that_decide_for_a_hazard_are_left_alone(mutants):
    cleaner = """
        import shutil
        from app import is_ours, target
        def clean(name):
            path = target(name)
            if is_ours(path):
                shutil.rmtree(path)
    """
    helpers = """
        def is_ours(path):
            return is_below(path)
        def is_below(path):
            return path.parent == ROOT
        def target(name):
            return ROOT / name
        def label(name):
            return name.title()
    """
    found = mutants(helpers, others={"cleaner.py": cleaner})
    assert [mutant.before for mutant in found] == ["return name.title()"]


def test_a_field_that_a_hazard_reads_is_left_alone(mutants):
    source = """
        import shutil
        class Build:
            def move_to(self, folder):
                self.folder = folder
                self.label = folder.name
            def clean(self):
                shutil.rmtree(self.folder)
    """
    assert [mutant.before for mutant in mutants(source)] == ["self.label = folder.name"]


@pytest.mark.parametrize(
    ("opening", "encoding", "newline"),
    [("", "utf-8-sig", "\r\n"), ("# coding: latin-1\n", "latin-1", "\n"), ("\f\n", "utf-8", "\n")],
)
def test_a_file_keeps_its_meaning_however_it_is_saved(mutants, opening, encoding, newline):
    text = opening + "def f(a):\n    return ('é', a + 1)\n"
    (mutant,) = mutants(text.replace("\n", newline).encode(encoding))
    names = {}
    exec(mutant.edited_file(), names)
    assert names["f"](5) == ("é", 4)
