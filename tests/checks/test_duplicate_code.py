from textwrap import indent

import pytest

from reviewer.checks.copies.nearby import MAX_NEARBY_FILES

PAIRS = """def pairs(items):
    found = {}
    for item in items:
        if "=" not in item:
            raise ValueError("Each item needs a key and a value")
        key, value = item.split("=", 1)
        found[key] = value
    return found
"""
BLOCK = "".join(f"    total += weigh(order, {n})\n" for n in range(22))

# The base, the change, the severity, and words from the message.
FIRES = {
    "a function among many with the same words": (
        {"a.py": "".join(PAIRS.replace("pairs", f"pairs{n}").replace(", 1)", f", {n})") for n in range(30))},
        {"b.py": PAIRS.replace(", 1)", ", 25)")},
        "low",
        "`pairs` repeats `pairs25`",
    ),
    "a function": ({"a.py": PAIRS}, {"b.py": PAIRS}, "low", "`pairs` in `a.py`"),
    "with new names": (
        {"a.py": PAIRS},
        {"b.py": PAIRS.replace("found", "result").replace("pairs", "split")},
        "low",
        "`split` repeats",
    ),
    "a method of a parallel class": (
        {"a.py": "class A:\n" + indent(PAIRS, "    ")},
        {"b.py": "class B:\n" + indent(PAIRS, "    ")},
        "low",
        "`B.pairs` repeats `A.pairs`",
    ),
    "a long function": (
        {"a.py": "def f(order, total):\n" + BLOCK},
        {"b.py": "def g(order, total):\n" + BLOCK},
        "medium",
        "`g` repeats `f`",
    ),
    "a long function in a tool's folder": (
        {"a.py": "def f(order, total):\n" + BLOCK},
        {".claude/skills/weigh/b.py": "def g(order, total):\n" + BLOCK},
        "low",
        "`g` repeats `f`",
    ),
    "a block": (
        {"a.py": "def f(order, total):\n" + BLOCK},
        {"b.py": "def g(order):\n    total = 0\n" + BLOCK},
        "medium",
        "22 lines",
    ),
}
QUIET = {
    "a table that repeats itself": (
        {},
        {"a.py": "ROWS = [\n" + "".join(f"    {1000 + n % 60},\n" for n in range(2400)) + "]\n"},
    ),
    "moved": ({"a.py": PAIRS, "b.py": "x = 1\n"}, {"a.py": "", "b.py": "x = 1\n" + PAIRS}),
    "a block moved": (
        {"a.py": "def f(order, total):\n" + BLOCK},
        {"a.py": "def f():\n    pass\n", "b.py": "def g(order):\n    total = 0\n" + BLOCK},
    ),
    "different": ({"a.py": PAIRS}, {"b.py": PAIRS.replace('"="', '":"')}),
    "tiny": ({"a.py": "def f(x):\n    return x + 1\n"}, {"b.py": "def f(x):\n    return x + 1\n"}),
    "tests": ({"tests/test_a.py": PAIRS}, {"tests/test_b.py": PAIRS}),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("duplicate-code", before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("duplicate-code", before, after) == []


def test_in_a_very_large_tree_the_nearest_files_are_searched(findings):
    crowd = {f"billing/m{n}.py": "" for n in range(MAX_NEARBY_FILES)}
    before = crowd | {"a/b/c/far.py": PAIRS, "shop/util/near.py": PAIRS}
    [finding] = findings("duplicate-code", before, {"shop/cart.py": PAIRS})
    assert "shop/util/near.py" in finding.message


def test_a_search_of_only_the_nearest_files_is_listed(repo, monkeypatch):
    monkeypatch.setattr("reviewer.checks.copies.nearby.MAX_NEARBY_FILES", 1)
    review = repo.change({"far/a.py": PAIRS}, {"b.py": PAIRS}).review(tests=False, history=False)
    assert [entry.what for entry in review.incomplete] == ["looking for copied code"]


def test_functions_past_the_limit_are_listed(repo, monkeypatch):
    monkeypatch.setattr("reviewer.checks.duplicate_code.MAX_FUNCTIONS", 1)
    review = repo.change({"a.py": PAIRS}, {"b.py": PAIRS, "c.py": PAIRS}).review(tests=False, history=False)
    assert [(entry.what, entry.paths) for entry in review.incomplete] == [
        ("looking for copied code", ("c.py",))
    ]
