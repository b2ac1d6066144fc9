"""A name that nothing declares, in a module where that was not so before. No compiler is needed."""

import re
from collections.abc import Iterator

from reviewer.languages.typescript.checks.global_names import is_global, may_be_global
from reviewer.languages.typescript.checks.scopes import Use, names_of
from reviewer.languages.typescript.nodes import root_of
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.search import files_naming, times_named
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

# Scripts share their names with other scripts.
_MODULE = re.compile(r"^\s*(import|export)\b|\brequire\(|\bmodule\.exports\b", re.MULTILINE)
_AUTO_IMPORTS = ('"nuxt"', '"unplugin-auto-import"', '"unimport"', '"nitropack"', '"nitro"', '"wxt"')
_WHERE_NAMES_ARE_DECLARED = ("*.ts", "*.tsx", "*.[cm]ts", "*.js", "*.jsx", "*.[cm]js", "*.html", "*eslintrc*")
_SETTINGS_FILE = re.compile(r"\.d\.[cm]?ts$|\.config\.|eslintrc|\.html$")
_BUNDLERS_MARKS = ("var __commonJS", "var __defProp", "function __webpack_require__")
_MAX_MEAN_LINE_LENGTH = 200
# Parsing every file that has a common word would take long.
_MAX_OTHER_USERS = 20


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    suspects = {}
    for file in reading.checked("implementation", "test"):
        if file.family != "typescript" or reading.roles.is_sample(file.path) or ".d." in file.path:
            continue
        uses = _new_uses(file, reading) if _is_written_module(file.new) else []
        if uses:
            suspects[file] = uses
    if not suspects or reading.head_files_holding(_AUTO_IMPORTS, "*package.json", whole_words=False):
        return

    names = {use.name for uses in suspects.values() for use in uses}
    holders = files_naming(reading, names, *_WHERE_NAMES_ARE_DECLARED)
    for file, uses in suspects.items():
        missing = [use for use in uses if _is_missing(use.name, file, holders[use.name], reading)]
        if missing and file.new.once(root_of).has_error:
            why = "the grammar rejects part of a file"
            yield Incomplete(what="the check `undefined-name`", why=why, paths=(file.path,))
            continue
        for use in missing:
            yield Hit(
                check="undefined-name",
                severity=_severity(file, use),
                path=file.path,
                line=use.line,
                title="Undefined name",
                message=f"{code(use.name)} is used, but not defined there.",
                subject=code(use.name),
                key=(file.path,),
                member_key=use.name,
            )


def _is_written_module(version: Version) -> bool:
    return not _is_bundle(version) and _MODULE.search(version.text) is not None


def _is_bundle(version: Version) -> bool:
    """A bundle is built from other files, and takes long to read."""
    is_minified = len(version.text) > _MAX_MEAN_LINE_LENGTH * len(version.lines)
    return is_minified or any(mark in version.text for mark in _BUNDLERS_MARKS)


def _new_uses(file: SourceFile, reading: Reading) -> list[Use]:
    """List the first use of each undeclared name, unless the base used it so too."""
    first_uses: dict[str, Use] = {}
    for use in sorted(file.new.once(names_of).undeclared, key=lambda use: use.is_type):
        if not is_global(use.name):
            first_uses.setdefault(use.name, use)
    for other in reading.checked_files:
        if other.family != "typescript" or not any(times_named(name, other.old.text) for name in first_uses):
            continue
        if other is file or _is_written_module(other.old):
            for use in other.old.once(names_of).undeclared:
                first_uses.pop(use.name, None)
    return list(first_uses.values())


def _is_missing(name: str, file: SourceFile, holders: list[str], reading: Reading) -> bool:
    word = re.escape(name)
    if re.search(rf"typeof {word}\s*[!=]=|/\*\s*globals?\b[^*]*\b{word}\b|@ts-nocheck", file.new.text):
        return False
    if _is_silenced(name, file):
        return False
    versions = [reading.version(reading.change.head, path) for path in holders]
    texts = {version.path: version.text for version in versions if not _is_bundle(version)}
    if any(_makes_global(word, path, text) for path, text in texts.items()):
        return False
    # A capital marks most of the globals that we do not know, so such a name must be the project's own.
    if not name[0].islower() or may_be_global(name):
        own = rf"\bexport\s+((?!extends|implements)\w+\s+){{1,3}}{word}\b"
        imported = rf"\bimport\s[^;'\"]*\b{word}\b[^;'\"]*\bfrom\b"
        pattern = own if may_be_global(name) else f"{own}|{imported}"
        was_declared = name in file.old.once(names_of).declared or name in file.new.once(names_of).declared
        is_constant = re.fullmatch(r"[A-Z]+(_[A-Z0-9]+)+", name) and not may_be_global(name)
        if not (was_declared or is_constant or any(re.search(pattern, text) for text in texts.values())):
            return False
    return not _is_used_as_global(name, holders, reading)


def _is_silenced(name: str, file: SourceFile) -> bool:
    for use in file.new.once(names_of).undeclared:
        nearby = "\n".join(file.new.lines[max(0, use.line - 2) : use.line])
        if use.name == name and re.search(r"@ts-(ignore|expect-error)|no-undef", nearby):
            return True
    return False


def _makes_global(word: str, path: str, text: str) -> bool:
    if _SETTINGS_FILE.search(path) or "declare global" in text:
        return True
    assigned = rf"\b(globalThis|global|window|self)( as \w+\))?\.{word}\s*(\?\?|\|\|)?=(?!=)"
    stubbed = rf"""(stubGlobal\(|defineProperty\((globalThis|global|window), *)["']{word}["']"""
    if re.search(f"{assigned}|{stubbed}", text):
        return True
    at_top_level = rf"^(declare )?(var|let|const|function|class|interface|type|namespace) {word}\b"
    return not _MODULE.search(text) and re.search(at_top_level, text, re.MULTILINE) is not None


def _is_used_as_global(name: str, holders: list[str], reading: Reading) -> bool:
    """Whether a file that the change leaves alone uses the name without declaring it."""
    changed = {file.path for file in reading.files}
    unchanged = [path for path in holders if path not in changed and reading.language_of(path)]
    for path in unchanged[:_MAX_OTHER_USERS]:
        version = reading.version(reading.change.head, path)
        if not _is_written_module(version):
            continue
        if any(use.name == name for use in version.once(names_of).undeclared):
            return True
    return False


def _severity(file: SourceFile, use: Use) -> Severity:
    return "high" if file.role == "implementation" and not use.is_type else "medium"
