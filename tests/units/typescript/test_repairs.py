"""Valid code that the grammars reject is read all the same."""

import pytest

from reviewer.languages.typescript.parse import parse
from reviewer.languages.typescript.reader import read_whole
from reviewer.model.outline import units_of

# Each has code, and an edit to the part that is rejected.
FORMS = [
    ("a.tsx", "x = <p>Help & support</p>", "&", "|"),
    ("a.jsx", "x = <p>Q&A &amp; more && {a && b} &</p>", "Q&A", "Q_A"),
    ("a.js", "x = <p>\n  Terms\n  & conditions\n</p>", "& ", ""),
    ("a.tsx", "x = <a href=\"?a=1&b=2\" title='R & D' />", "&b", "|b"),
    ("a.ts", "let rows: import('./a').Row[]", "./a", "./b"),
    ("a.ts", "let rows: import('./a').Row<string>[]", "./a", "./b"),
    ("a.ts", "x = await load<typeof import('./a')>()", "./a", "./b"),
    ("a.ts", "export type * from 'a'", "type ", ""),
    ("a.ts", "export type * as all from 'a'", "all", "any"),
    ("a.ts", "interface A<in T, in out U> {}", "in T", "out T"),
    ("a.ts", "export { a } from './a.json' with { type: 'json' }", "'json'", "'css'"),
    ("a.ts", "x = sql<{ id: number }[]>`select`", "number", "string"),
    ("a.tsx", "x = styled.div<{\n  on: Set<() => void>;\n}>`color: red`", "on:", "off:"),
    ("a.ts", "interface A {\n  <T>(a: T): T\n  // Two.\n  <U>(b: U): U\n}", "b:", "c:"),
]
SOUND = "\nconst y = (a & b) && import('./c')\nlet z: import('./d').Z\nconst s = 'a & <in T>'\n"


def units(code, path):
    return units_of(read_whole(code.encode(), path))


@pytest.mark.parametrize(("path", "code", "old", "new"), FORMS)
def test_rejected_code_is_read_as_written_and_its_edits_count(path, code, old, new):
    root = parse(code.encode(), path)
    assert not root.has_error
    assert root.text == code.encode()
    assert units(code, path) != units(code.replace(old, new), path)


@pytest.mark.parametrize(("path", "code"), [form[:2] for form in FORMS])
def test_a_repair_leaves_other_code_alone(path, code):
    assert units(code + SOUND, path) == units(code, path) + units(SOUND, path)


def test_all_forms_are_read_in_one_file():
    source = ";\n".join(form[1] for form in FORMS * 2)
    assert not parse(source.encode(), "a.tsx").has_error


def test_invalid_code_stays_an_error():
    assert parse(b"x = <p>a & b</p>; y = a & ;", "a.tsx").has_error


@pytest.mark.parametrize("rejected", ["const help = <p>Help & support</p>", "let rows: import('./a').Row[]"])
def test_a_test_file_with_rejected_code_is_measured_and_checked(repo, rejected):
    test = f"it('adds', () => {{\n  {rejected}\n  expect(add(1, 1)).toBe(2)\n}})\n"
    repo.change({"a.test.tsx": test}, {"a.test.tsx": test.replace("it(", "it.skip(")})
    review = repo.review(tests=False, history=False)
    assert review.files[0].churn == 1
    assert [finding.check for finding in review.findings] == ["test-skipped"]
