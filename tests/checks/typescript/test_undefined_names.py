import pytest

PRICES = {"src/prices.ts": "export class Cart {}\nexport function tax(n: number) { return n }\n"}
CALL = "export const total = tax(1)\n"


def view(text, suffix="ts"):
    return {f"src/view.{suffix}": text}


# The base, the change, the name, and the severity.
FIRES = {
    "never imported": ({}, view(CALL), "tax", "high"),
    "import removed": (view("import { tax } from './prices'\n" + CALL), view(CALL), "tax", "high"),
    "imported under another name": ({}, view("import { tax as t } from './prices'\n" + CALL), "tax", "high"),
    "of another function": ({}, view("function a(n) {}\nexport function b() { return n }\n"), "n", "high"),
    "class": ({}, view("export const cart = new Cart()\n"), "Cart", "high"),
    "constant": ({}, view("export const a = MAX_SIZE\n"), "MAX_SIZE", "high"),
    "component": ({}, view("export const a = <div><Cart /></div>\n", "tsx"), "Cart", "high"),
    "shorthand": ({}, view("module.exports = { total }\n", "js"), "total", "high"),
    "type": ({}, view("export let cart: Cart\n"), "Cart", "medium"),
    "CRLF and BOM": ({}, view(CALL.replace("\n", "\r\n").encode("utf-8-sig")), "tax", "high"),
}
DECLARATIONS = """\
import d, * as all from 'a'
import type { T as U } from 'a'
import old = require('a')
export { elsewhere } from 'a'
export * as more from 'a'
const { a, b: c, e = 1, f: [g, h = 2, ...i], ...j } = d
enum Size { Big, Bigger = Size.Big }
namespace space.inner { export const k = 1 }
type Keys<V> = { [key in keyof V]: V[key] extends (infer item)[] ? item : never }
type Pair = [first: string, rest?: U]
interface Table { [row: string]: (cell: number, ...cells: all.Cell[]) => void }
export class Shelf<W> {
  constructor(private size: W, { deep }: Table) { label: for (const l of [size, deep]) { l; break label } }
  is(other: unknown): other is Pair { try { later() } catch ({ message }) { return message } }
}
function later(m?: Keys<Size>) { return [a, c, e, g, h, i, j, m, old, space, n => n, function o() { o() }] }
"""
QUIET = {
    "declarations": ({}, view(DECLARATIONS)),
    "the type of a module": ({}, view("export const a = (f: any) => f<typeof import('node:fs')>()\n")),
    "a global that an export extends": (
        {},
        view("export class Late extends Error {}\nexport class Tick extends CustomEvent {}\n"),
    ),
    "await before a bracket": (
        {},
        view("export async function f(g) { await (g)(); await [g].map(g)[0] }\n", "js"),
    ),
    "there before": (view(CALL), view("export const a = 1\n" + CALL)),
    "globals": ({}, view("export const a = [fetch, process.env, Buffer, new PaymentRequest(), __DEV__]\n")),
    "a global that a package exports too": (
        {"src/a.ts": "import { Request, MouseEvent } from 'a'\n"},
        view("export const a = [Request, MouseEvent]\n"),
    ),
    "ambient": ({"env.d.ts": "declare function tax(n: number): number\n"}, view(CALL)),
    "set on the global object": ({"src/setup.ts": "import 'a'\nglobalThis.tax = Number\n"}, view(CALL)),
    "defined by the bundler": ({"vite.config.ts": "export default { define: { tax: 1 } }\n"}, view(CALL)),
    "used so elsewhere": ({"src/other.ts": CALL}, view(CALL)),
    "auto-imports": ({"package.json": '{"devDependencies": {"nuxt": "3"}}'}, view(CALL)),
    "bundle": ({}, view("var __defProp = 1\n" + CALL, "js")),
    "script": ({}, view("tax(1)\n", "js")),
    "asked for": ({}, view("export const a = typeof tax === 'function' && tax(1)\n")),
    "silenced": ({}, view("// @ts-expect-error\n" + CALL)),
    "test framework": ({}, {"src/a.test.ts": "import 'a'\nit('a', () => expect(vi.fn()).toBe(1))\n"}),
}


@pytest.mark.parametrize(("before", "after", "name", "severity"), FIRES.values(), ids=FIRES)
def test_fires(findings, before, after, name, severity):
    (finding,) = findings("undefined-name", PRICES | before, after)
    assert (finding.severity, finding.message) == (severity, f"`{name}` is used, but not defined there.")


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("undefined-name", PRICES | before, after) == []
