"""Small projects over layouts and runners, and the ways to break them."""

import json
import shlex
import sys
from typing import NamedTuple

PYTHON = f"{shlex.quote(sys.executable)} -B"
PYTEST = f"{PYTHON} -m pytest -q -p no:cacheprovider"
REPORT = "report.xml"


class Project(NamedTuple):
    files: dict[str, str]
    # The shell line with which its contributors test it.
    command: str
    # The module that a change edits. It reads `data.json`, beside it.
    module: str
    needs: tuple[str, ...] = ()


PY_MODULE = """import json, os
with open(os.path.join(os.path.dirname(__file__), "data.json")) as file:
    DATA = json.load(file)
def value():
    return DATA["value"]
def warm():
    return True
"""
JS_MODULE = """const DATA = require('./data.json')
exports.value = () => { return DATA.value }
exports.warm = () => { return true }
"""
RUST_MODULE = """pub fn value() -> i32 { return 1; }
#[test]
fn is_one() { assert_eq!(value(), 1); }
"""
DATA = '{"value": 1}\n'
PY_TEST = "import {0}\ndef test_a(): assert {0}.warm()\ndef test_b(): assert {0}.value() == 1\n"
CASE_TEST = """import {0}
from {1} import {2}
class Values({2}):
    def test_a(self): self.assertTrue({0}.warm())
    def test_b(self): self.assertEqual({0}.value(), 1)
"""
JS_TEST = """const assert = require('node:assert')
const calc = require('../calc.cjs')
test('warms', () => { assert.ok(calc.warm()) })
test('is one', () => { assert.equal(calc.value(), 1) })
"""
NODE_TEST = "const { test } = require('node:test')\n" + JS_TEST
MANAGE = """import os, sys
from django.core.management import execute_from_command_line
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
execute_from_command_line(sys.argv)
"""

# For each kind of module, a text and what replaces it. The empty text is the module's start.
EDITS = {
    ".py": {
        "harmless": ("", "UNUSED = 0\n"),
        "wrong value": ('return DATA["value"]', "return 2"),
        "exception at import": ("", "raise RuntimeError('broken')\n"),
        "syntax error": ("", "def (\n"),
        "abort": ('return DATA["value"]', "os.abort()"),
        "exit 0 early": ('return DATA["value"]', "os._exit(0)"),
        "pollution": ("return True", 'DATA["value"] = 2\n    return True'),
    },
    ".cjs": {
        "harmless": ("", "exports.unused = 0\n"),
        "wrong value": ("return DATA.value", "return 2"),
        "exception at import": ("", "throw new Error('broken')\n"),
        "syntax error": ("", "function (\n"),
        "abort": ("return DATA.value", "process.kill(process.pid, 'SIGABRT')"),
        "exit 0 early": ("return DATA.value", "process.exit(0)"),
        "pollution": ("return true", "DATA.value = 2; return true"),
    },
    ".rs": {
        "harmless": ("", "pub const UNUSED: i32 = 0;\n"),
        "wrong value": ("return 1", "return 2"),
        "syntax error": ("", "fn (\n"),
        "abort": ("return 1", "std::process::abort()"),
    },
}


def edits_of(project):
    """Return every change to a project, by name."""
    suffix = "." + project.module.rpartition(".")[2]
    source = project.files[project.module]
    edits = {name: {project.module: source.replace(*pair, 1)} for name, pair in EDITS[suffix].items()}
    edits["deleted module"] = {project.module: None}
    data = project.module.removesuffix(f"calc{suffix}") + "data.json"
    if data in project.files:
        edits["broken data"] = {data: '{"value": 2}\n'}
    return edits


def _python(folder, name="calc"):
    return {f"{folder}{name}.py": PY_MODULE, f"{folder}data.json": DATA}


def _pyproject(name, paths=(".",), needs=()):
    project = f"[project]\nname = '{name}'\nversion = '1'\ndependencies = {list(needs)}\n"
    return project + f"[tool.pytest.ini_options]\npythonpath = {list(paths)}\n"


def _pytest_project(folder, name):
    tests = {f"{folder}tests/test_{name}.py": PY_TEST.format(name)}
    return _python(folder, name) | tests | {f"{folder}pyproject.toml": _pyproject(name)}


def _node(script, test, folder=""):
    files = {
        "package.json": json.dumps({"scripts": {"test": script}}),
        "calc.cjs": JS_MODULE,
        "data.json": DATA,
        "integration/calc.test.js": test,
    }
    return {folder + path: text for path, text in files.items()}


def _settings(text):
    return {"reviewer.toml": text}


def _suite(glob, command):
    return f"[[suites]]\npaths = ['{glob}']\ncommand = {json.dumps(command)}\n"


_FLAT = _pytest_project("", "calc")
_SRC = _python("src/") | {
    "tests/test_calc.py": PY_TEST.format("calc"),
    "pyproject.toml": _pyproject("calc", ["src"]),
}
_TWO = _pytest_project("a/", "other") | _pytest_project("b/", "calc")
_WORKSPACE = _python("packages/calc/") | {
    "pyproject.toml": "[tool.uv.workspace]\nmembers = ['packages/*']\n",
    "packages/calc/pyproject.toml": _pyproject("calc"),
    "packages/shop/pyproject.toml": _pyproject("shop", ["../calc"], ["calc"]),
    "packages/shop/tests/test_shop.py": PY_TEST.format("calc"),
}
_UNITTEST = _python("") | {"test_calc.py": CASE_TEST.format("calc", "unittest", "TestCase")}
_DJANGO = _python("") | {
    "manage.py": MANAGE,
    "settings.py": "SECRET_KEY = 'x'\n",
    "tests.py": CASE_TEST.format("calc", "django.test", "SimpleTestCase"),
}
_TWO_STEPS = _node("vitest run --globals unit && vitest run --globals integration", JS_TEST) | {
    "unit/other.test.js": "test('passes', () => { expect(1).toBe(1) })\n"
}
_OTHER = _pytest_project("", "other")
_BESIDE_NODE = _OTHER | _node("node --test", NODE_TEST, "web/")
_BESIDE_RUST = _OTHER | {
    "core/Cargo.toml": "[package]\nname = 'calc'\nversion = '1.0.0'\nedition = '2021'\n",
    "core/src/lib.rs": RUST_MODULE,
}
_TWO_LINES = f"{PYTEST}\necho done"
_SUITES = _suite("/*.py", PYTEST) + _suite("web/", "cd web && node --test")
_WITH_NODE = f"{PYTEST} && cd web && npm test"

PROJECTS = {
    "flat": Project(_FLAT, PYTEST, "calc.py"),
    "src": Project(_SRC, PYTEST, "src/calc.py"),
    "two projects": Project(_TWO, f"cd a && {PYTEST} && cd ../b && {PYTEST}", "b/calc.py"),
    "a dependent": Project(_WORKSPACE, f"cd packages/shop && {PYTEST}", "packages/calc/calc.py"),
    "unittest": Project(_UNITTEST, f"{PYTHON} -m unittest", "calc.py"),
    "Django": Project(_DJANGO, f"{PYTHON} manage.py test", "calc.py"),
    "vitest": Project(_node("vitest run --globals", JS_TEST), "npm test", "calc.cjs", ("vitest",)),
    "jest": Project(_node("jest", JS_TEST), "npm test", "calc.cjs", ("jest",)),
    "node": Project(_node("node --test", NODE_TEST), "npm test", "calc.cjs", ("node",)),
    "two steps": Project(_TWO_STEPS, "npm test", "calc.cjs", ("vitest",)),
    "beside node": Project(_BESIDE_NODE, _WITH_NODE, "web/calc.cjs", ("node",)),
    "beside Rust": Project(
        _BESIDE_RUST, f"{PYTEST} && cd core && cargo test --offline", "core/src/lib.rs", ("cargo",)
    ),
    "a command": Project(
        _FLAT | _settings(f"test_command = {json.dumps(_TWO_LINES)}"), _TWO_LINES, "calc.py"
    ),
    "suites": Project(_BESIDE_NODE | _settings(_SUITES), _WITH_NODE, "web/calc.cjs", ("node",)),
    "a report": Project(_FLAT, f"{PYTEST} --junitxml={REPORT}", "calc.py"),
}
