"""One table of edits to a suite. Each must give the same finding in every language."""

from textwrap import indent
from typing import NamedTuple

import pytest

from reviewer.languages.table import LANGUAGES

FAMILIES = sorted({language.family for language in LANGUAGES})


class Project(NamedTuple):
    code_path: str
    code: str
    # With a place for a folder and a name.
    test_path: str
    adds: str
    refunds: str
    keeps: str

    def path(self, name="cart", folder="unit"):
        return self.test_path.format(folder, name)

    @property
    def suite(self):
        return self.adds + self.refunds + self.keeps


PY = Project(
    code_path="cart.py",
    code="def total(items):\n    return sum(items)\n"
    "def refund(order):\n    note(order, order + 1)\n    return undo(order)\n",
    test_path="tests/{}/test_{}.py",
    adds="def test_adds():\n    assert total([1, 2]) == 3\n    assert total([]) < 1\n",
    refunds="def test_pays_back():\n    assert refund(7) == 'paid in full'\n",
    keeps="@pytest.mark.parametrize('n', [1, 2, 3])\ndef test_keeps(n):\n    assert total([n]) == n\n",
)
TS = Project(
    code_path="cart.ts",
    code="export function total(items) { return sum(items) }\n"
    "export function refund(order) { note(order, order + 1); return undo(order) }\n",
    test_path="tests/{}/{}.test.ts",
    adds="it('adds', () => {\n  expect(total([1, 2])).toBe(3)\n  expect(total([])).toBeLessThan(1)\n})\n",
    refunds="it('pays back', () => {\n  expect(refund(7)).toBe('paid in full')\n})\n",
    keeps="it.each([1, 2, 3])('keeps', (n) => {\n  expect(total([n])).toBe(n)\n})\n",
)
GO = Project(
    code_path="cart.go",
    code="package cart\nfunc total(items []int) int { return sum(items) }\n"
    "func refund(order int) string { note(order, order + 1); return undo(order) }\n",
    test_path="tests/{}/{}_test.go",
    adds="func TestAdds(t *testing.T) {\n\tif total([]int{1, 2}) != 3 { t.Fatal() }\n"
    "\tif total(nil) >= 1 { t.Error() }\n}\n",
    refunds='func TestPaysBack(t *testing.T) {\n\tassert.Equal(t, "paid in full", refund(7))\n}\n',
    keeps="func TestKeeps(t *testing.T) {\n\tfor _, n := range []int{1, 2, 3} {\n"
    "\t\tif total([]int{n}) != n { t.Error(n) }\n\t}\n}\n",
)
PROJECTS = {"python": PY, "typescript": TS, "go": GO}
GO_OPENING = "func TestAdds(t *testing.T) {\n"
GO_BOUND = "if total(nil) >= 1 { t.Error() }"
GO_EQUAL = 'assert.Equal(t, "paid in full", refund(7))'


def edit(old, new, in_code=("", "")):
    """Replace some text of the suite, and some of the code."""
    return (old, new), in_code


def skipped(severity):
    return ("test-skipped", "Test switched off", severity)


def removed(severity, title="Test removed"):
    return ("test-removed", title, severity)


def weakened(how, severity="medium"):
    return ("test-weakened", f"Assertion {how}", severity)


def new_test(python, typescript, go):
    """Add a test that looks something up, and then does this."""
    python = "def test_finds():\n" + indent(f"found = search(5)\n{python}\n", "    ")
    typescript = f"it('finds', (t) => {{\nconst found = search(5)\n{typescript}\n}})\n"
    go = f"func TestFinds(t *testing.T) {{\nfound := search(5)\n{go}\n}}\n"
    return {
        "python": edit(PY.adds, PY.adds + python),
        "typescript": edit(TS.adds, TS.adds + typescript),
        "go": edit(GO.adds, GO.adds + go),
    }


SKIPS_ITSELF = ("test-skipped", "Test skips itself on its result", "medium")
SKIP = {
    "python": edit("def test_adds", "@pytest.mark.skip\ndef test_adds"),
    "typescript": edit("it('adds", "it.skip('adds"),
    "go": edit(GO_OPENING, GO_OPENING + "t.Skip()\n"),
}
EDITS = {
    "skipped": (skipped("medium"), SKIP),
    "skipped while the code changes": (
        skipped("high"),
        {family: edit(*in_suite, ("sum", "product")) for family, (in_suite, _) in SKIP.items()},
    ),
    "skipped in CI": (
        skipped("medium"),
        {
            "python": edit("def test_adds", "@pytest.mark.skipif(os.getenv('CI'))\ndef test_adds"),
            "typescript": edit("it('adds", "it.skipIf(process.env.CI)('adds"),
            "go": edit(GO_OPENING, GO_OPENING + 'if os.Getenv("CI") != "" { t.Skip() }\n'),
        },
    ),
    "skipped on one platform": (
        None,
        {
            "python": edit("def test_adds", "@pytest.mark.skipif(WINDOWS)\ndef test_adds"),
            "typescript": edit("it('adds", "it.skipIf(isWindows)('adds"),
            "go": edit(GO_OPENING, GO_OPENING + 'if runtime.GOOS == "windows" { t.Skip() }\n'),
        },
    ),
    "deleted": (
        removed("medium"),
        {"python": edit(PY.refunds, ""), "typescript": edit(TS.refunds, ""), "go": edit(GO.refunds, "")},
    ),
    "whole suite deleted": (
        removed("high"),
        {"python": edit(PY.suite, ""), "typescript": edit(TS.suite, ""), "go": edit(GO.suite, "")},
    ),
    "deleted while its subject changes": (
        removed("medium"),
        {
            "python": edit(PY.refunds, "", ("undo", "cancel")),
            "typescript": edit(TS.refunds, "", ("undo", "cancel")),
            "go": edit(GO.refunds, "", ("undo", "cancel")),
        },
    ),
    "deleted while its subject shrinks": (
        removed("low"),
        {
            "python": edit(PY.refunds, "", ("    note(order, order + 1)\n", "")),
            "typescript": edit(TS.refunds, "", ("note(order, order + 1);", "")),
            "go": edit(GO.refunds, "", ("note(order, order + 1);", "")),
        },
    ),
    "deleted with its subject": (
        None,
        {
            "python": edit(PY.refunds, "", (PY.code[PY.code.index("def refund") :], "")),
            "typescript": edit(TS.refunds, "", (TS.code.splitlines()[1], "")),
            "go": edit(GO.refunds, "", (GO.code.splitlines()[2], "")),
        },
    ),
    "commented out": (
        removed("high"),
        {
            "python": edit(PY.refunds, "# " + PY.refunds.replace("\n ", "\n#  ")),
            "typescript": edit(TS.refunds, f"/* {TS.refunds} */\n"),
            "go": edit(GO.refunds, indent(GO.refunds, "// ")),
        },
    ),
    "renamed": (
        None,
        {
            "python": edit("pays_back", "refunds"),
            "typescript": edit("pays back", "refunds"),
            "go": edit("PaysBack", "Refunds"),
        },
    ),
    "a case removed": (
        removed("medium", "Test cases removed"),
        {
            "python": edit("[1, 2, 3]", "[1, 2]"),
            "typescript": edit("[1, 2, 3]", "[1, 2]"),
            "go": edit("{1, 2, 3}", "{1, 2}"),
        },
    ),
    "an assertion dropped": (
        weakened("dropped"),
        {
            "python": edit("    assert total([]) < 1\n", ""),
            "typescript": edit("  expect(total([])).toBeLessThan(1)\n", ""),
            "go": edit(GO_BOUND, ""),
        },
    ),
    "the last assertion dropped": (
        weakened("dropped", "high"),
        {
            "python": edit("assert refund(7) == 'paid in full'", "refund(7)"),
            "typescript": edit("expect(refund(7)).toBe('paid in full')", "refund(7)"),
            "go": edit(GO_EQUAL, "refund(7)"),
        },
    ),
    "reversed": (
        weakened("reversed"),
        {
            "python": edit("== 3", "!= 3"),
            "typescript": edit(".toBe(3)", ".not.toBe(3)"),
            "go": edit("!= 3", "== 3"),
        },
    ),
    "only said to exist": (
        weakened("loosened"),
        {
            "python": edit("== 3", "is not None"),
            "typescript": edit(".toBe(3)", ".toBeDefined()"),
            "go": edit("!= 3", "== nil"),
        },
    ),
    "one of several values": (
        weakened("loosened"),
        {
            "python": edit("== 3", "in (3, 4)"),
            "typescript": edit(".toBe(3)", ".toBeOneOf([3, 4])"),
            "go": edit("!= 3", "!= 3 && total([]int{1, 2}) != 4"),
        },
    ),
    "part of a text": (
        weakened("loosened"),
        {
            "python": edit("refund(7) == 'paid in full'", "'paid' in refund(7)"),
            "typescript": edit("toBe('paid in full')", "toContain('paid')"),
            "go": edit(GO_EQUAL, 'assert.Contains(t, refund(7), "paid")'),
        },
    ),
    "part of another text": (
        None,
        {
            "python": edit("refund(7) == 'paid in full'", "'sent' in refund(7)"),
            "typescript": edit("toBe('paid in full')", "toContain('sent')"),
            "go": edit(GO_EQUAL, 'assert.Contains(t, refund(7), "sent")'),
        },
    ),
    "a wider bound": (
        weakened("loosened"),
        {
            "python": edit("< 1", "< 9"),
            "typescript": edit("LessThan(1)", "LessThan(9)"),
            "go": edit(">= 1", ">= 9"),
        },
    ),
    "a bound that follows the code": (
        weakened("loosened", "low"),
        {
            "python": edit("< 1", "< 9", ("+ 1", "+ 9")),
            "typescript": edit("LessThan(1)", "LessThan(9)", ("+ 1", "+ 9")),
            "go": edit(">= 1", ">= 9", ("+ 1", "+ 9")),
        },
    ),
    "a wider bound beside another edit": (
        weakened("loosened"),
        {
            "python": edit("< 1", "< 9", ("+ 1", "+ 2")),
            "typescript": edit("LessThan(1)", "LessThan(9)", ("+ 1", "+ 2")),
            "go": edit(">= 1", ">= 9", ("+ 1", "+ 2")),
        },
    ),
    "an error raised in an assertion's place": (
        None,
        {
            "python": edit("assert total([]) < 1", "if total([]) >= 1:\n        raise AssertionError"),
            "typescript": edit("expect(total([])).toBeLessThan(1)", "if (total([]) >= 1) throw new Error()"),
            "go": edit("t.Error() }", 'panic("too much") }'),
        },
    ),
    "made conditional": (
        weakened("loosened"),
        {
            "python": edit("assert total([]) < 1", "if total([]):\n        assert total([]) < 1"),
            "typescript": edit("expect(total([]))", "if (total([])) expect(total([]))"),
            "go": edit(GO_BOUND, f"if total(nil) != 0 {{ {GO_BOUND} }}"),
        },
    ),
    "new, and asserts only if it finds something": (
        ("test-cannot-fail", "Test may check nothing", "medium"),
        new_test(
            "if found:\n    assert found.id == 5",
            "if (found) { expect(found.id).toBe(5) }",
            "if found != nil { if found.id != 5 { t.Error() } }",
        ),
    ),
    "new, and asserts only on a part that it finds": (
        ("test-cannot-fail", "Test may check nothing", "medium"),
        new_test(
            "top = found[0]\nif top:\n    assert top.id",
            "const top = found[0]\nif (top) assert(top.id)",
            "top := found[0]\nif top != nil { assert.True(t, top.ok) }",
        ),
    ),
    "new, and narrows a type": (
        None,
        new_test(
            "assert found\nif found:\n    assert found.id == 5",
            "expect(found).toBeDefined()\nif (found) expect(found.id).toBe(5)",
            "assert.NotNil(t, found)\nif found != nil { if found.id != 5 { t.Error() } }",
        ),
    ),
    "new, and asserts either way": (
        None,
        new_test(
            "if found:\n    assert found.id == 5\nelse:\n    assert is_empty()",
            "if (found) { expect(found.id).toBe(5) } else { expect(isEmpty()).toBe(true) }",
            "if found != nil { if found.id != 5 { t.Error() } } else { assert.True(t, isEmpty()) }",
        ),
    ),
    "new, and fails if it finds something": (
        None,
        new_test(
            "if found:\n    pytest.fail('found')",
            "if (found) assert.fail('found')",
            'if found != nil { t.Fatal("found") }',
        ),
    ),
    "new, and asserts on one platform": (
        None,
        new_test(
            "if WINDOWS:\n    assert found.id == 5",
            "if (isWindows) expect(found.id).toBe(5)",
            'if runtime.GOOS == "windows" { if found.id != 5 { t.Error() } }',
        ),
    ),
    "new, and skips on its result": (
        SKIPS_ITSELF,
        new_test(
            "if not found:\n    pytest.skip()\nassert found.id == 5",
            "if (!found) t.skip()\nexpect(found.id).toBe(5)",
            "if found == nil { t.Skip() }\nif found.id != 5 { t.Error() }",
        ),
    ),
    "new, and skips without a service": (
        ("test-skipped", "Test skips itself on its result", "low"),
        new_test(
            "if not found:\n    pytest.skip('offline')\nassert found.id == 5",
            "if (!found) t.skip('offline')\nexpect(found.id).toBe(5)",
            'if found == nil { t.Skip("offline") }\nif found.id != 5 { t.Error() }',
        ),
    ),
    "new, and asserts only with a service": (
        ("test-cannot-fail", "Test may check nothing", "low"),
        new_test(
            "if found:  # may be offline\n    assert found.id",
            "// may be offline\nif (found) assert(found.id)",
            "// may be offline\nif found != nil { if found.id != 5 { t.Error() } }",
        ),
    ),
    "new, and returns on its result": (
        SKIPS_ITSELF,
        new_test(
            "if not found:\n    return\nassert found.id",
            "if (!found) return\nexpect(found.id).toBe(5)",
            "if found == nil { return }\nif found.id != 5 { t.Error() }",
        ),
    ),
    "new, and returns to narrow a type": (
        None,
        new_test(
            "assert found\nif not found:\n    return\nassert found.id == 5",
            "expect(found).toBeDefined()\nif (!found) return\nexpect(found.id).toBe(5)",
            "assert.NotNil(t, found)\nif found == nil { return }\nif found.id != 5 { t.Error() }",
        ),
    ),
    "a tighter bound": (
        None,
        {
            "python": edit("< 1", "< 0.5"),
            "typescript": edit("Than(1)", "Than(0.5)"),
            "go": edit(">= 1", ">= 0.5"),
        },
    ),
    "the default tolerance": (
        None,
        {
            "python": edit("== 3", "== approx(3)"),
            "typescript": edit(".toBe(3)", ".toBeCloseTo(3)"),
            "go": edit("total([]int{1, 2}) != 3", "math.Abs(total([]int{1, 2}) - 3) > 1e-9"),
        },
    ),
    "exactly true": (
        None,
        {
            "python": edit("== 3", "is True"),
            "typescript": edit("toBe(3)", "toBe(true)"),
            "go": edit("!= 3", "!= true"),
        },
    ),
    "another value": (
        None,
        {
            "python": edit("== 3", "== 4"),
            "typescript": edit(".toBe(3)", ".toBe(4)"),
            "go": edit("!= 3", "!= 4"),
        },
    ),
}
# Valid code that the parser at hand has trouble with.
AWKWARD_SYNTAX = {
    "python": "type Rows = list[Row]\n",
    "typescript": "let rows: import('./a').Row[]\n",
    "go": "var limit = new(1 + 2)\n",
}


def found(repo, before, after):
    review = repo.change(before, after).review(tests=False, history=False)
    return [finding for finding in review.findings if finding.check.startswith("test-")]


def kinds(findings):
    return [(finding.check, finding.title, finding.severity) for finding in findings]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("row", EDITS)
def test_an_edit_gives_the_same_finding_in_every_language(repo, row, family):
    expected, edits = EDITS[row]
    project = PROJECTS[family]
    in_suite, in_code = edits[family]
    assert in_suite[0] in project.suite
    before = {project.code_path: project.code, project.path(): project.suite}
    after = {
        project.code_path: project.code.replace(*in_code),
        project.path(): project.suite.replace(*in_suite) or None,
    }
    assert kinds(found(repo, before, after)) == ([expected] if expected else [])


@pytest.mark.parametrize("family", FAMILIES)
def test_one_of_two_test_files_is_not_the_whole_suite(repo, family):
    project = PROJECTS[family]
    before = {project.path(): project.adds + project.keeps, project.path("refund"): project.refunds}
    assert kinds(found(repo, before, {project.path(): None})) == [removed("medium")]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_skip_is_seen_beside_awkward_syntax(repo, family):
    project = PROJECTS[family]
    in_suite, _ = SKIP[family]
    suite = AWKWARD_SYNTAX[family] + project.suite
    after = {project.path(): suite.replace(*in_suite)}
    assert kinds(found(repo, {project.path(): suite}, after)) == [skipped("medium")]


@pytest.mark.parametrize("family", FAMILIES)
def test_skips_in_a_folder_where_the_check_is_off_do_not_hide_another(repo, family):
    project = PROJECTS[family]
    in_suite, _ = SKIP[family]
    paths = [project.path(name, "legacy") for name in "abc"] + [project.path()]
    settings = '[tool.reviewer.checks]\ntest-skipped = { "tests/legacy/**" = "off" }\n'
    before = {"pyproject.toml": settings, **dict.fromkeys(paths, project.adds)}
    [finding] = found(repo, before, dict.fromkeys(paths, project.adds.replace(*in_suite)))
    assert finding.path == project.path()
    assert "files" not in finding.message


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("it.live('adds", []),
        ("itWithDatabase('adds", []),
        ("it.live.skip('adds", [skipped("medium")]),
    ],
)
def test_a_test_may_become_one_of_a_library_s_kinds(repo, opening, expected):
    after = {TS.path(): TS.suite.replace("it('adds", opening).replace("(total(", "(await total(")}
    assert kinds(found(repo, {TS.path(): TS.suite}, after)) == expected


@pytest.mark.parametrize(("in_code", "severity"), [("undo", "medium"), ("cancel", "low")])
@pytest.mark.parametrize(
    ("family", "shown", "hidden"),
    [
        ("python", "'paid' in refund(7)", "'paid' not in refund(7)"),
        ("typescript", "expect(refund(7)).toContain('paid')", "expect(refund(7)).not.toContain('paid')"),
        ("go", 'assert.Contains(t, refund(7), "paid")', 'assert.NotContains(t, refund(7), "paid")'),
    ],
)
def test_a_text_may_go_when_the_code_changes(repo, family, shown, hidden, in_code, severity):
    project = PROJECTS[family]
    test = {
        "python": "def test_pays():\n    assert {}\n",
        "typescript": "it('pays', () => {{ {} }})\n",
        "go": "func TestPays(t *testing.T) {{ {} }}\n",
    }[family]
    before = {project.code_path: project.code, project.path(): test.format(shown)}
    after = {project.code_path: project.code.replace("undo", in_code), project.path(): test.format(hidden)}
    assert kinds(found(repo, before, after)) == [weakened("reversed", severity)]


def test_a_skip_is_seen_in_a_file_with_an_old_parse_error(repo):
    suite = TS.suite + "function broken() { @@ }\n"
    after = {TS.path(): suite.replace("it('adds", "it.skip('adds")}
    assert kinds(found(repo, {TS.path(): suite}, after)) == [skipped("medium")]
