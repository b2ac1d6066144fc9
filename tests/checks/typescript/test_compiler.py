"""`bad-reference`, `bad-call` and `undefined-name`, through the project's own tsc."""

import pytest

from tests.support.programs import require_npm_file, search_path

STORE = """\
export class Store {
  add(item: string) { return item }
  async load() { return { rows: 1 } }
}
"""
OPTIONS = '"compilerOptions": {"strict": true, "types": [], "lib": ["es2022"], "module": "preserve"}'
PROJECT = {
    ".gitignore": "node_modules\nsrc/tables.ts\n",
    "package.json": '{"devDependencies": {"typescript": "*"}}',
    "tsconfig.json": f'{{{OPTIONS}, "include": ["src"]}}',
    "src/store.ts": STORE,
}


def using(line):
    return {"src/view.ts": f"import {{ Store }} from './store'\nconst store = new Store()\n{line}\n"}


INVENTED = using("store.list()")
NO_LIST = ("bad-reference", "`Store` has no `list`.")
# The base, the change, the check, and the message.
FIRES = {
    "method": ({}, INVENTED, *NO_LIST),
    "in a file that the change leaves alone": (
        INVENTED | {"src/store.ts": STORE.replace("load", "list")},
        {"src/store.ts": STORE},
        *NO_LIST,
    ),
    "in a project that the settings refer to": (
        {
            "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
            "tsconfig.app.json": PROJECT["tsconfig.json"],
        },
        INVENTED,
        *NO_LIST,
    ),
    "export": (
        {},
        using("import { Shelf } from './store'"),
        "bad-reference",
        "The module `./store` does not export `Shelf` by that name.",
    ),
    "module": ({}, using("import { a } from './shelf'"), "bad-reference", "There is no module `./shelf`."),
    "argument": (
        {},
        using("store.add()"),
        "bad-call",
        "A call in `store.add()` passes 0 arguments, where the function takes 1.",
    ),
    "await": (
        {},
        using("store.load().rows"),
        "bad-call",
        "This line reads `rows` from a promise, without awaiting it.",
    ),
    "name, told once": ({}, using("tax(1)"), "undefined-name", "`tax` is used, but not defined there."),
}
QUIET = {
    "there before": (INVENTED, using("store.add('a')\nstore.list()")),
    "wrong type alone": ({}, using("store.add(1)")),
    "union": ({}, using("export const f = (a: Store | string) => a.add('a')")),
    "a package that is not installed": ({}, using("import { z } from 'zod'")),
    "written by the build": ({}, using("import { a } from './tables'")),
    "a file of another kind": ({"src/a.svg": "<svg/>"}, using("import a from './a.svg'")),
}


@pytest.fixture
def review_of(repo, monkeypatch):
    def review_of(before, after, *, tests=True, installed=True):
        repo.change(PROJECT | before, after)
        monkeypatch.setenv("PATH", search_path())
        if installed:
            programs = repo.path / "node_modules" / ".bin"
            programs.mkdir(parents=True)
            (programs / "tsc").symlink_to(require_npm_file("typescript/bin/tsc"))
        return repo.review(tests=tests, history=False)

    return review_of


def not_done(review):
    return [entry.why for entry in review.incomplete if "references" in entry.what]


@pytest.mark.parametrize(("before", "after", "check", "message"), FIRES.values(), ids=FIRES)
def test_fires(review_of, before, after, check, message):
    (finding,) = [finding for finding in review_of(before, after).findings if finding.severity == "high"]
    assert (finding.check, finding.path, finding.line, finding.message) == (check, "src/view.ts", 3, message)


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(review_of, before, after):
    review = review_of(before, after)
    assert (review.findings, not_done(review)) == ((), [])


def test_where_no_code_may_run_neither_does_the_compiler(review_of):
    review = review_of({}, using("store.list(tax)"), tests=False)
    assert [finding.check for finding in review.findings] == ["undefined-name"]


def test_a_compiler_that_is_not_installed_is_listed(review_of):
    review = review_of({}, INVENTED, installed=False)
    assert not_done(review) == ["tsc is not installed; install the project's packages"]


def test_settings_that_stop_the_compiler_are_listed(review_of):
    review = review_of({"tsconfig.json": '{"compilerOptions": {"types": ["absent"]}}'}, INVENTED)
    (why,) = not_done(review)
    assert why.startswith("tsc stopped at `error TS2688")
