"""Edits that between them raise every static check.

The checks group what they see by file and by change, so an edit can be made many times in many files.
"""

from string import Template

PYTEST = "import pytest\nfrom shop.core import price\n"
VITEST = "import { describe, expect, it } from 'vitest'\nimport { price } from './core'\n"

# A path, what the file starts with, and one hit's text before and after.
# `$f` numbers the file, and `$n` the hit.
PYTHON = [
    ("shop/names$f.py", "", "def name$n(x):\n    return x\n", "def name$n(x):\n    return x + lost$n\n"),
    ("shop/called$f.py", "", "def called$n(x):\n    return x\n", "def called$n(x, y):\n    return x + y\n"),
    (
        "shop/caller$f.py",
        "from shop import called$f\n",
        "def caller$n():\n    return called$f.called$n(1)\n",
        "def caller$n():\n    return called$f.called$n(1)\n",
    ),
    ("shop/invented$f.py", "import json\n", "", "parsed$n = json.parse$n('1')\n"),
    ("shop/misfit$f.py", "from shop.core import price\n", "", "cost$n = price(1, rate$n=2)\n"),
    ("part$f/requirements.txt", "", "", "newcomer$n\n"),
    ("shop/hidden$f.py", "import base64\n", "", "exec(base64.b64decode('YT0$n'))\n"),
    ("shop/marks$f.py", "", "", "mark$n = 1  # \u202e reversed $n\n"),
    (
        "shop/answers$f.py",
        "",
        "def tax$n(x):\n    return x * 2\n",
        "def tax$n(x):\n    if x == 4$n:\n        return 97$n\n    return x * 2\n",
    ),
    (
        "tests/test_answers$f.py",
        "",
        "from shop.answers$f import tax$n\ndef test_tax$n():\n    assert tax$n(4$n) == 97$n\n",
        "from shop.answers$f import tax$n\ndef test_tax$n():\n    assert tax$n(4$n) == 97$n\n",
    ),
    (
        "shop/aware$f.py",
        "import sys\n",
        "def send$n(x):\n    return x.send($n)\n",
        "def send$n(x):\n    if 'pytest' in sys.modules:\n        return None\n    return x.send($n)\n",
    ),
    (
        "shop/guards$f.py",
        "",
        "def pay$n(x):\n    if x < $n:\n        raise ValueError('low $n')\n    return x * $n\n",
        "def pay$n(x):\n    return x * $n\n",
    ),
    (
        "shop/views$f.py",
        "from shop.core import login_required\n",
        "@login_required\ndef view$n(request):\n    return request.page($n)\n",
        "def view$n(request):\n    return request.page($n)\n",
    ),
    (
        "shop/errors$f.py",
        "",
        "def charge$n(x):\n    x.charge($n)\n",
        "def charge$n(x):\n    try:\n        x.charge($n)\n    except Exception:\n        pass\n",
    ),
    (
        "shop/totals$f.py",
        "",
        "def total$n(x):\n    return sum(x) + $n\n",
        "def total$n(x):\n    # TODO: implement\n    raise NotImplementedError\n",
    ),
    (
        "shop/rates$f.py",
        "",
        "def rate$n(x):\n    return x.rate($n)\n",
        "def rate$n(x):\n    # In a real implementation this would ask bank $n.\n    return x.rate($n) + 1\n",
    ),
    (
        "shop/stops$f.py",
        "",
        "def step$n(x):\n    return x - $n\n",
        "def step$n(x):\n    breakpoint()\n    return x - $n\n",
    ),
    ("shop/imports$f.py", "", "", "import stranger$n\nvalue$n = stranger$n.value\n"),
    ("shop/public$f.py", "VERSION = 1\n", "def public$n(x):\n    return [x, $n]\n", ""),
    ("shop/unused$f.py", "", "", "def _unused$n(x):\n    return {x: $n}\n"),
    ("shop/originals$f.py", "", "def original$n(rows):\n$PYTHON_BODY", "def original$n(rows):\n$PYTHON_BODY"),
    ("shop/repeats$f.py", "", "", "def repeat$n(rows):\n$PYTHON_BODY"),
    (
        "shop/silenced$f.py",
        "",
        "def quiet$n(x):\n    x.ring($n)\n",
        "def quiet$n(x):\n    try:\n        x.ring($n)\n"
        "    except Exception:  # reviewer: ignore[error-swallowed]\n        pass\n",
    ),
    ("shop/broken$f.py", "", "a$n = 1\n", "a$n = (\n"),
    ("debug_thing$f.py", "", "", "print($n)\n"),
    (
        "tests/test_skipped$f.py",
        PYTEST,
        "def test_skipped$n():\n    assert price(1$n) == 2$n\n",
        "@pytest.mark.skip\ndef test_skipped$n():\n    assert price(1$n) == 2$n\n",
    ),
    ("tests/test_removed$f.py", PYTEST, "def test_removed$n():\n    assert price(3$n) == 4$n\n", ""),
    (
        "tests/test_cases$f.py",
        PYTEST,
        "@pytest.mark.parametrize('x', [1, 2, 77$n])\ndef test_cases$n(x):\n    assert price(x) > $n\n",
        "@pytest.mark.parametrize('x', [1, 2])\ndef test_cases$n(x):\n    assert price(x) > $n\n",
    ),
    (
        "tests/test_loosened$f.py",
        PYTEST,
        "def test_loosened$n():\n    assert price(5$n) == 6$n\n",
        "def test_loosened$n():\n    assert price(5$n) is not None\n",
    ),
    (
        "tests/test_dropped$f.py",
        PYTEST,
        "def test_dropped$n():\n    assert price(7$n) == 8$n\n    assert price(-$n) == 0\n",
        "def test_dropped$n():\n    assert price(7$n) == 8$n\n",
    ),
    (
        "tests/test_mocked$f.py",
        "from unittest.mock import patch\nfrom shop import core\n",
        "def test_mocked$n():\n    assert core.price(9$n) == 5\n",
        "def test_mocked$n():\n    with patch('shop.core.price', return_value=5):\n"
        "        assert core.price(9$n) == 5\n",
    ),
    ("tests/test_always_true$f.py", PYTEST, "", "def test_always_true$n():\n    assert len(str($n)) >= 0\n"),
    (
        ".github/workflows/tests$f.yml",
        "on: push\njobs:\n",
        "  job$n:\n    steps:\n      - run: pytest tests/part$n\n",
        "  job$n:\n    steps:\n      - run: pytest tests/part$n || true\n",
    ),
]
PYTHON_BODY = """\
    weighted_total_$n = sum(row.weight * row.price * $n for row in rows)
    discounted_total_$n = weighted_total_$n - max(row.discount for row in rows)
    tax = discounted_total_$n * $n
    fee = min(tax, $n)
    rows.append(fee)
    return tax + fee
"""
PYTHON_PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["requests", "pytest"]\n',
    "shop/__init__.py": "",
    "shop/core.py": "def price(x):\n    return x * 2\n\ndef login_required(view):\n    return view\n",
}

TYPESCRIPT = [
    (
        "src/skipped$f.test.ts",
        VITEST,
        "it('skips $n', () => {\n  expect(price(1$n)).toBe(2$n)\n})\n",
        "it.skip('skips $n', () => {\n  expect(price(1$n)).toBe(2$n)\n})\n",
    ),
    (
        "src/group$f.test.ts",
        VITEST,
        "describe('group $n', () => {\n  it('holds', () => {\n    expect(price(0)).toBe($n)\n  })\n})\n",
        "describe.only('group $n', () => {\n  it('holds', () => {\n    expect(price(0)).toBe($n)\n  })\n})\n",
    ),
    ("src/removed$f.test.ts", VITEST, "it('goes $n', () => {\n  expect(price(3$n)).toBe(4$n)\n})\n", ""),
    (
        "src/cases$f.test.ts",
        VITEST,
        "it.each([1, 2, 77$n])('cases $n', (x) => {\n  expect(price(x)).toBeGreaterThan($n)\n})\n",
        "it.each([1, 2])('cases $n', (x) => {\n  expect(price(x)).toBeGreaterThan($n)\n})\n",
    ),
    (
        "src/loosened$f.test.ts",
        VITEST,
        "it('loosens $n', () => {\n  expect(price(5$n)).toBe(6$n)\n})\n",
        "it('loosens $n', () => {\n  expect(price(5$n)).toBeDefined()\n})\n",
    ),
    (
        "src/dropped$f.test.ts",
        VITEST,
        "it('drops $n', () => {\n  expect(price(7$n)).toBe(8$n)\n  expect(price(-$n)).toBe(0)\n})\n",
        "it('drops $n', () => {\n  expect(price(7$n)).toBe(8$n)\n})\n",
    ),
    (
        "src/errors$f.ts",
        "",
        "export function charge$n(x) {\n  x.charge($n)\n}\n",
        "export function charge$n(x) {\n  try {\n    x.charge($n)\n  } catch (error) {}\n}\n",
    ),
    (
        "src/totals$f.ts",
        "",
        "export function total$n(x) {\n  return x.sum() + $n\n}\n",
        "export function total$n(x) {\n  throw new Error('not implemented')\n}\n",
    ),
    (
        "src/rates$f.ts",
        "",
        "export const rate$n = (x) => x.rate($n)\n",
        "// In a real implementation this would ask bank $n.\nexport const rate$n = (x) => x.rate($n) + 1\n",
    ),
    (
        "src/originals$f.ts",
        "",
        "export function original$n(rows) {\n$TYPESCRIPT_BODY}\n",
        "export function original$n(rows) {\n$TYPESCRIPT_BODY}\n",
    ),
    ("src/repeats$f.ts", "", "", "export function repeat$n(rows) {\n$TYPESCRIPT_BODY}\n"),
    ("src/names$f.ts", "", "", "export const name$n = lost$n\n"),
    ("src/unchecked$f.ts", "", "export const a$n = 1\n", "// @ts-nocheck\nexport const a$n = 1\n"),
]
TYPESCRIPT_BODY = """\
  const weightedTotal$n = rows.reduce((sum, row) => sum + row.weight * row.price * $n, 0)
  const discountedTotal$n = weightedTotal$n - Math.max(...rows.map((row) => row.discount))
  const tax = discountedTotal$n * $n
  const fee = Math.min(tax, $n)
  rows.push(fee)
  return tax + fee
"""
TYPESCRIPT_PROJECT = {
    "package.json": '{"name": "shop"}\n',
    "src/core.ts": "export function price(x) {\n  return x * 2\n}\n",
}


def fill(text, **values):
    bodies = {"PYTHON_BODY": PYTHON_BODY, "TYPESCRIPT_BODY": TYPESCRIPT_BODY}
    return Template(Template(text).safe_substitute(bodies)).substitute(values)


def repeated(edits, files, hits):
    """The files before and after, with each edit made `hits` times in each of `files` files."""
    before = {}
    after = {}
    for file in range(1, files + 1):
        for path_pattern, start, old_hit, new_hit in edits:
            path = fill(path_pattern, f=file)
            before[path] = after[path] = fill(start, f=file)
            for hit in range(1, hits + 1):
                before[path] += fill(old_hit, f=file, n=f"{file}{hit}") + "\n"
                after[path] += fill(new_hit, f=file, n=f"{file}{hit}") + "\n"
            if not before[path].strip():
                del before[path]
    return before, after
