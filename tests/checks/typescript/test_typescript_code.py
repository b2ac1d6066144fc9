import pytest


def severities(found):
    return " ".join(finding.severity for finding in found)


def saving(body):
    return {"src/orders.ts": f"export async function save(order) {{\n{body}\n}}\n"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("try { await write(order) } catch {}", "medium"),
        ("try { return await write(order) } catch (e) { return null }", "medium"),
        ("return write(order).catch(() => [])", "medium"),
        ("try { await write(order) } catch { /* the next run retries */ }", "low"),
        ("try { await write(order) } catch (e) { if (!isBusy(e)) throw e }", ""),
        ("try { await write(order) } catch (cause) { return { cause } }", ""),
        ("try { return navigator.userAgent } catch {}", "low"),
        ("try { await socket.close() } catch {}", ""),
        ("try { return JSON.parse(order) } catch { return null }", ""),
        ("try { await write(order) } catch {} @@", ""),
    ],
)
def test_error_swallowed(findings, body, expected):
    assert severities(findings("error-swallowed", saving("await write(order)"), saving(body))) == expected


def test_a_minified_bundle_is_not_checked(findings):
    bundle = "".join(f"function f{n}(o){{try{{write(o,{n})}}catch{{}}}};" for n in range(100))
    assert findings("error-swallowed", {}, {"plugin/server.cjs": bundle}) == []


def test_syntax_that_the_parser_rejects_elsewhere_hides_nothing(findings):
    rejected = "function other() { return @@ }\n"
    before = {"a.ts": rejected}
    after = {"a.ts": rejected + "function save() { try { write() } catch {} }\n"}
    assert severities(findings("error-swallowed", before, after)) == "medium"


def test_added_lines_that_the_parser_rejects_are_listed(repo):
    rejected = "function other() { return @@ }\n"
    working = "function one() {\n  first()\n  second()\n}\n"
    review = repo.change({"a.ts": rejected + working}, {"a.ts": working + rejected}).review(tests=False)
    assert [(entry.what, entry.paths) for entry in review.incomplete] == [
        ("checking some added lines", ("a.ts",))
    ]


def test_a_handler_that_moved_is_not_new(findings):
    before = saving("try { await write(order) } catch {}")
    after = {
        **saving("await store(order)"),
        "src/store.js": "function store(order) { try { await write(order); } catch {} }\n",
    }
    assert findings("error-swallowed", before, after) == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("export const tax = () => {\n  // TODO: look up the rate\n  return 0\n}", "medium"),
        ("// In a real implementation, this would ask the bank.\nexport const rate = 1", "medium"),
        ("class Base { tax() { throw new Error('Not implemented') } }", ""),
        ("export const prompt = '// In a real implementation'", ""),
        ("export function fakeTax() { throw new Error('Not implemented') }", ""),
    ],
)
def test_placeholder(findings, code, expected):
    before = {"src/tax.ts": "export function fee() { return rate() * 2 }\n"}
    assert severities(findings("placeholder", before, {"src/tax.ts": code + "\n"})) == expected


TALLY = """export function tally(rows) {
  const totals = new Map()
  const unit = settings.currency.toUpperCase().trim()
  for (const row of rows) {
    if (!row.amount) continue
    totals.set(row.key, (totals.get(row.key) ?? 0) + row.amount)
  }
  return { unit, sums: [...totals.entries()].sort() }
}
"""


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"src/b.js": TALLY.replace("tally", "sum").replace("totals", "byKey")}, "low"),
        ({"src/b.ts": TALLY, "src/a.ts": "export { tally } from './b'\n"}, ""),
        ({"src/b.test.ts": TALLY}, ""),
    ],
)
def test_duplicate_code(findings, after, expected):
    assert severities(findings("duplicate-code", {"src/a.ts": TALLY}, after)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("let a = 1\n", "// @ts-nocheck\nlet a = 1\n", "medium"),
        ("let a = 1\n", "let a = 1\n// @ts-nocheck\n", ""),
        ("// @ts-nocheck\nlet a = 1\n", "// @ts-nocheck\nlet a = 2\n", ""),
    ],
)
def test_nocheck(findings, old, new, expected):
    assert severities(findings("ci-loosened", {"src/a.ts": old}, {"src/a.ts": new})) == expected


TSCONFIG = """\ufeff{\r
  // Shared by every package.\r
  "compilerOptions": { "paths": { "@/*": ["src/*"] }, /* keep */ "strict": true, },\r
}"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("true", "false", ["`strict` is now `false`."]),
        ('"strict": true,', "", ["`strict` is no longer set."]),
        ("true,", 'true, "noImplicitAny": false', ["`noImplicitAny` is now `false`."]),
        ("true, },", 'true }, "exclude": ["dist", "src/old"]', ["`exclude` gains `src/old`."]),
        ('"strict": true, },', '}, "extends": "./base.json"', []),
        ("true,", 'true, "noUnusedLocals": true', []),
        ("true,", 'true, "noUnusedLocals": false', []),
    ],
)
def test_tsconfig(findings, old, new, expected):
    path = "web/tsconfig.app.json"
    found = findings("ci-loosened", {path: TSCONFIG}, {path: TSCONFIG.replace(old, new)})
    assert [finding.message for finding in found] == expected


def test_a_tsconfig_that_does_not_parse_is_listed_and_not_judged(repo):
    path = "web/tsconfig.app.json"
    repo.change({path: TSCONFIG}, {path: TSCONFIG.replace("true, }", "false")})
    review = repo.review(tests=False, history=False)
    assert [finding for finding in review.findings if finding.check == "ci-loosened"] == []
    assert [(entry.what, entry.paths) for entry in review.incomplete] == [
        ("the check `ci-loosened`", (path,))
    ]
