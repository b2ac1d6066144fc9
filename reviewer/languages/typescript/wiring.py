"""Which TypeScript and JavaScript files a program runs: imports, entry points and routes."""

import json
import re
from collections.abc import Iterator
from posixpath import dirname, join, normpath

from reviewer.git.snapshot import Snapshot
from reviewer.reading.conventions import Use, UseKind, Wiring

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_ENTRY_FIELDS = ("main", "module", "browser", "bin", "exports")
_COMMENT_LINE = re.compile(r"\n[ \t]*+(?://|/?\*).*")
_IMPORT = re.compile(r"""(from|import|require)\s*(\(?)\s*["']([^"'\n]+)["']""")
_TYPE_IMPORT = re.compile(r"""import type [^"']*["']""")
_ALIAS = re.compile(r"^(?:[@~#]/|[~#$])")
_SCRIPT_SUFFIX = re.compile(r"\.[cm]?jsx?$")
_TESTS = re.compile(
    rb"""^[ \t]*(it|test|describe|suite|Deno\.test)(\.\w+)*[(`]"""
    rb"""|["'](vitest|@jest/globals|(node|bun):test|@playwright/test|@testing-library/[\w-]+)["']""",
    re.MULTILINE,
)
# The names that Next.js and SvelteKit reserve speak for themselves. Other routes need their framework.
_ROUTE = re.compile(
    r"^(?P<project>(.*?/)??)(src/)?("
    r"(?P<reserved>app/(.*/)?(page|route|layout|template|default|loading|error|not-found)"
    r"|routes/(.*/)?\+[\w.@]+)"
    r"|(pages|(app/)?routes|server/(api|routes))/(?!(.*/)?__\w+__/).+"
    r")\.[cm]?[jt]sx?$"
)
_ROUTER = re.compile(rb'"(next|nuxt|astro|gatsby|@remix-run/\w+|@react-router/dev|@tanstack/\w+-router)"\s*:')


def _uses(path: str, source: bytes) -> Iterator[Use]:
    text = "\n" + source.decode("utf-8-sig", "replace")
    if path.endswith(".json"):
        for entry in _entry_points(text):
            yield Use(normpath(join("/" + dirname(path), entry)), "mention")
        return
    is_script = text.startswith("\n#!")
    code = _TYPE_IMPORT.sub("", _COMMENT_LINE.sub("", text))
    for keyword, bracket, name in _IMPORT.findall(code):
        is_dynamic = keyword == "import" and bracket
        kind: UseKind = "mention" if is_dynamic or is_script else "import"
        if name.startswith("."):
            yield Use(normpath(join("/" + dirname(path), name)), kind)
        else:
            yield Use(_ALIAS.sub("", name), kind)


def _entry_points(manifest: str) -> Iterator[str]:
    try:
        fields = json.loads(manifest)
    except (ValueError, RecursionError):
        # The package manager would refuse it too, so it runs nothing.
        return
    if not isinstance(fields, dict):
        return
    pending = [fields.get(name) for name in _ENTRY_FIELDS]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending.extend(value.values())
        elif isinstance(value, str):
            yield value


def _resolve(use: Use, importer: str, tree: Snapshot) -> Iterator[str]:
    # TypeScript imports `a.ts` as `a.js`.
    name = _SCRIPT_SUFFIX.sub("", use.name.lstrip("/"))
    roots = [""] if use.name.startswith("/") else _alias_roots(importer, tree)
    for root in roots:
        for path in _files_named(join(root, name)):
            if tree.blob(path):
                yield path
                return


def _files_named(stem: str) -> Iterator[str]:
    yield stem
    for suffix in _SUFFIXES:
        yield stem + suffix
    for suffix in _SUFFIXES:
        yield f"{stem}/index{suffix}"


def _alias_roots(importer: str, tree: Snapshot) -> list[str]:
    """List the folders that `@/`, `~/`, `$lib` and `baseUrl` usually stand for."""
    package = _package_of(importer, tree)
    return [join(package, "src"), package, join(package, "app")]


def _package_of(path: str, tree: Snapshot) -> str:
    folder = dirname(path)
    while folder and f"{folder}/package.json" not in tree:
        folder = dirname(folder)
    return folder


def _holds_tests(source: bytes) -> bool:
    return _TESTS.search(source) is not None


def _route(file: re.Match[str], tree: Snapshot) -> Use | None:
    if not file["reserved"]:
        manifest = tree.read(file["project"] + "package.json") or b""
        if not _ROUTER.search(manifest):
            return None
    return Use("/" + file.string, "route")


WIRING = Wiring(("package.json",), _uses, _resolve, _holds_tests, _ROUTE, _route)
