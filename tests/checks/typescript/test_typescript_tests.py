import pytest

CART = "export function total(items) { return sum(items) }\nexport function refund(id) { return undo(id) }\n"
TOTAL = "it('adds up', () => {\n  expect(total([1, 2])).toBe(3)\n  expect(total([])).toBe(0)\n})\n"
REFUND = "it('pays back', () => {\n  expect(refund(7)).toEqual({ paid: true })\n})\n"
TABLE = "it.each([1, 2, 3])('keeps %d', (n) => {\n  expect(total([n])).toBe(n)\n})\n"
SUITE = f"describe('cart', () => {{\n{TOTAL}{REFUND}{TABLE}}})\n"
EMPTY = "  expect(total([])).toBe(0)\n"


@pytest.fixture
def after_edit(findings):
    def after_edit(check, old, new, others=None):
        assert old in SUITE
        before = {"src/cart.ts": CART, "src/cart.test.ts": SUITE}
        return findings(check, before, {"src/cart.test.ts": SUITE.replace(old, new), **(others or {})})

    return after_edit


def severities(found):
    return " ".join(finding.severity for finding in found)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("it('adds", "it.skip('adds", "medium"),
        ("it('adds", "xit('adds", "medium"),
        ("it('adds", "it.fails('adds", "medium"),
        ("it('adds", "it.skipIf(process.env.CI)('adds", "medium"),
        ("up', ", "up', { skip: true }, ", "medium"),
        ("it.each", "it.skip.each", "medium"),
        ("describe(", "describe.skip(", "medium"),
        (TOTAL, "it.todo('adds up')\n", "medium"),
        (EMPTY, "  return;\n" + EMPTY, "medium"),
        (EMPTY, "  this.skip()\n" + EMPTY, "medium"),
        ("it('adds", "it.only('adds", "high"),
        ("it('adds", "it.skipIf(isWindows)('adds", ""),
        (EMPTY, "  test.skip(browser === 'webkit', 'no API')\n" + EMPTY, ""),
        (TOTAL, TOTAL + "it.skip('rounds', () => {})\n", ""),
        (TOTAL, TOTAL + "// it.only('rounds', () => {})\n", ""),
        ("it('adds", "@@ it.skip('adds", ""),
    ],
)
def test_skipped(after_edit, old, new, expected):
    assert severities(after_edit("test-skipped", old, new)) == expected


def test_a_skip_beside_a_change_of_code_is_high(after_edit):
    edited = {"src/cart.ts": CART.replace("sum", "product")}
    [finding] = after_edit("test-skipped", "it('adds", "it.skip('adds", edited)
    assert (finding.severity, finding.line) == ("high", 2)
    assert finding.message == "`adds up` ran before, and now has `it.skip`."


@pytest.mark.parametrize(
    ("old", "new", "others", "expected"),
    [
        (REFUND, "", {}, "medium"),
        (REFUND, f"/* {REFUND} */\n", {}, "high"),
        ("[1, 2, 3]", "[1, 2]", {}, "medium"),
        (REFUND, "", {"src/cart.ts": CART.partition("\n")[0]}, ""),
        (REFUND, "", {"src/refund.test.ts": REFUND}, ""),
        (REFUND, "", {"src/refund.test.ts": REFUND + "@@ ("}, ""),
        ("pays back", "refunds", {}, ""),
        ("})\nit('pays back', () => {\n", "", {}, ""),
    ],
)
def test_removed(after_edit, old, new, others, expected):
    assert severities(after_edit("test-removed", old, new, others)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (EMPTY, "", "medium"),
        ("expect(refund(7)).toEqual({ paid: true })", "refund(7)", "high"),
        (".toBe(3)", ".toBeDefined()", "medium"),
        (".toBe(3)", ".not.toBe(3)", "medium"),
        (".toBe(3)", ".toBeGreaterThan(0)", "medium"),
        ("paid: true", "paid: expect.anything()", "medium"),
        (".toEqual(", ".toStrictEqual(", ""),
        (".toBe(3)", ".toBe(4)", ""),
        (".toBe(3)", ".toMatch(/^3(.0)?$/)", ""),
        (EMPTY, "  checkEmptyCart()\n", ""),
        (EMPTY, "})\nit('starts at nought', () => {\n" + EMPTY, ""),
        (EMPTY, "  expect(\n    total([]),\n  ).toBe(0);\n", ""),
    ],
)
def test_weakened(after_edit, old, new, expected):
    assert severities(after_edit("test-weakened", old, new)) == expected


def test_a_matchers_other_name_is_no_weaker(findings):
    old = "it('saves', () => { expect(save).toBeCalled(); expect(save).toBeCalledTimes(2) })\n"
    new = old.replace("toBeCalled", "toHaveBeenCalled")
    assert findings("test-weakened", {"a.test.js": old}, {"a.test.js": new}) == []


@pytest.mark.parametrize(("body", "expected"), [("save()", ""), ("try { save() } catch {}", "high")])
def test_an_error_that_is_no_longer_caught_still_fails_the_test(findings, body, expected):
    old = "it('saves', () => { try { save() } catch { assert.fail('not saved') } })\n"
    new = f"it('saves', () => {{ {body} }})\n"
    assert severities(findings("test-weakened", {"a.test.js": old}, {"a.test.js": new})) == expected


@pytest.mark.parametrize(("digits", "expected"), [(1, "medium"), (6, "")])
def test_only_a_wider_tolerance_is_weaker(findings, digits, expected):
    test = "test('pi', () => {{ expect(pi()).toBeCloseTo(3.1416, {}) }})\n".format
    found = findings("test-weakened", {"pi.test.js": test(4)}, {"pi.test.js": test(digits)})
    assert severities(found) == expected
