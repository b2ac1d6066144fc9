"""Which of tsc's errors mean a name that does not exist, or a call that does not fit."""

import re
from posixpath import basename, dirname, join, normpath, splitext

from reviewer.prose import code, count
from reviewer.reading.ignored import is_ignored
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths
from reviewer.typecheck.fault import Diagnostic, Fault, Origin

_NO_NAME = ("2304", "2552", "2662", "2663", "18004")
_NO_PROPERTY = ("2339", "2551")
_NO_OPTION = ("2353", "2561")
_NO_EXPORT = ("2305", "2459", "2460", "2614", "2724")
_NO_MODULE = "2307"
_ARGUMENT_COUNT = ("2554", "2555")
_PROMISE_AS_CONDITION = "2801"
_OWN_MODULE = (".", "@/", "~/")
# Such a value may well have the property, though its type does not say so.
_VAGUE_TYPE = re.compile(r"never|unknown|object|Object|\{\}|Window\b.*|typeof globalThis|ImportMeta|[A-Z]")
_BUILT_IN = re.compile(r"(string|number|boolean|Date|Math|JSON|\w+Constructor|(Map|Set)<.*|.*\[\])")


def judge(diagnostic: Diagnostic, reading: Reading) -> Fault | None:
    rule = diagnostic.rule
    quoted = re.findall(r"(?<!\w)'(.+?)'(?=[ .,?]|$)", diagnostic.message)
    if rule in _NO_NAME:
        evidence = f"{code(quoted[0])} is used, but not defined there"
        return _fault(diagnostic, "undefined-name", "Undefined name", evidence, quoted[0], "project")
    if rule in _NO_PROPERTY or rule in _NO_OPTION:
        return _missing_property(diagnostic, quoted[0], quoted[1], reading)
    if rule in _NO_EXPORT:
        module = quoted[0].strip('"')
        origin: Origin = "project" if module.startswith(_OWN_MODULE) else "unknown"
        evidence = f"The module {code(module)} does not export {code(quoted[1])} by that name"
        return _fault(diagnostic, "bad-reference", "No such name", evidence, quoted[1], origin)
    if rule == _NO_MODULE and _is_missing(quoted[0], diagnostic.path, reading):
        evidence = f"There is no module {code(quoted[0])}"
        return _fault(diagnostic, "bad-reference", "No such module", evidence, quoted[0], "project")
    if rule in _ARGUMENT_COUNT:
        return _wrong_count(diagnostic)
    if rule == _PROMISE_AS_CONDITION:
        evidence = f"The condition in {code(diagnostic.text, 80)} is a promise, and so always true"
        return _fault(diagnostic, "bad-call", "Missing await", evidence, diagnostic.text, "project")
    return None


def _fault(diagnostic: Diagnostic, check: str, title: str, evidence: str, name: str, origin: Origin) -> Fault:
    line = diagnostic.line
    return Fault(check, title, evidence, name, origin, diagnostic.path, line, range(line, line + 1))


def _missing_property(diagnostic: Diagnostic, name: str, owner: str, reading: Reading) -> Fault | None:
    if owner.startswith("Promise<") and diagnostic.rule in _NO_PROPERTY:
        evidence = f"This line reads {code(name)} from a promise, without awaiting it"
        return _fault(diagnostic, "bad-call", "Missing await", evidence, name, "project")
    if _VAGUE_TYPE.fullmatch(owner) or _is_union(owner):
        return None
    is_called = re.search(rf"\.{re.escape(name)}\s*[(<]", diagnostic.text)
    title = "No such method" if is_called else "No such attribute"
    evidence = f"{code(owner, 80)} has no {code(name)}"
    return _fault(diagnostic, "bad-reference", title, evidence, name, _origin_of(owner, reading))


def _is_union(described: str) -> bool:
    outer = described
    removed = 1
    while removed:
        outer, removed = re.subn(r"<[^<>]*>|\{[^{}]*\}|\([^()]*\)", "", outer)
    return "|" in outer


def _origin_of(owner: str, reading: Reading) -> Origin:
    if _BUILT_IN.fullmatch(owner):
        return "standard"
    if owner.startswith("{"):
        return "project"
    name = re.split(r"\W", owner.removeprefix("typeof "))[0]
    declarations = [f"{keyword} {name}" for keyword in ("class", "interface", "type", "enum")]
    return "project" if name and reading.head_files_holding(declarations, "*.ts", "*.tsx") else "unknown"


def _wrong_count(diagnostic: Diagnostic) -> Fault:
    *expected, given = map(int, re.findall(r"\d+", diagnostic.message))
    title = "Missing argument" if given < expected[0] else "Too many arguments"
    takes = " to ".join(map(str, expected))
    if "at least" in diagnostic.message:
        takes = f"at least {takes}"
    passes = count(given, "argument")
    evidence = f"A call in {code(diagnostic.text, 80)} passes {passes}, where the function takes {takes}"
    return _fault(diagnostic, "bad-call", title, evidence, diagnostic.text, "project")


def _is_missing(module: str, importer: str, reading: Reading) -> bool:
    """tsc also misses packages that are not installed, files of other kinds, and what a build makes."""
    if not module.startswith(_OWN_MODULE) or "?" in module:
        return False
    head = reading.change.head
    stem = re.sub(r"\.[cm]?[jt]sx?$", "", module)
    if module.startswith("."):
        places = [normpath(join(dirname(importer), stem))]
        if places[0].startswith("..") or places[0] in head or basename(stem) in ("$types", "+types"):
            return False
    else:
        # Where the alias leads is in settings that tsc may not share with the bundler.
        places = [stem[2:], f"src/{stem[2:]}"]
        ending = f"/{stem[2:]}"
        for path in reading.once(head_paths):
            if any(f"/{form}".endswith(ending) for form in (path, splitext(path)[0], dirname(path))):
                return False
    endings = ("", ".ts", ".js", "/index.ts")
    is_generated = re.search(r"generated|\.gen\b|\+types/", module)
    return not is_generated and not any(is_ignored(head, place + end) for place in places for end in endings)
