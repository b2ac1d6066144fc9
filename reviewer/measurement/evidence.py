"""The files that a commit's implementation runs, although their paths suggest another role."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from posixpath import basename, splitext

import pygit2
from pygit2.enums import FileMode

from reviewer.git import cache
from reviewer.git.snapshot import REGULAR_MODES, Blob, Snapshot, entry_name
from reviewer.languages.table import LANGUAGES, language_of
from reviewer.limits import MAX_FILE_BYTES
from reviewer.measurement import names
from reviewer.model.results import Role
from reviewer.reading.conventions import Use, UseKind, Wiring
from reviewer.reading.language import Language

# What outranks each guess. Vendored and generated code is imported by design, and scripts reach into tests.
_OUTRANKED_BY: dict[Role, tuple[UseKind, ...]] = {
    "implementation": ("import", "mention", "route", "app"),
    "docs": ("import", "mention", "route", "app"),
    "test": ("import", "route"),
    "config": ("import",),
    "generated": ("route", "app"),
    "vendored": ("route", "app"),
}
# Code that serves development. What it imports is not thereby part of the product.
_TOOLING = re.compile(
    r"^(tools|ci|dev|hack)/|(^|/)(scripts?/|\.)|^(tasks|fabfile)\."
    r"|(?<![a-z])(run)?(test|mock|bench|stories)|Test|\.setup\."
)
_MAX_REMEMBERED = 100_000
_MAX_DEPTH = 100
_LEADS_WORTH_KEEPING = 100

# A file that may lead to a doubtful one, and its uses that may. None: a framework may load this file.
_Lead = tuple[str, Use | None]
# By object and path, since neighbouring commits share nearly all of them.
_Leads = dict[str, list[_Lead]]


def can_be_outranked(path: str) -> bool:
    """Whether any evidence could make this file implementation. It reads nothing."""
    wiring = names.conventions_of(path).wiring
    if wiring is None or names.is_plainly_implementation(path) or names.is_placeholder(path):
        return False
    if names.is_numbered_migration(path):
        return False
    return names.path_role(basename(path)) != "generated"


def holds_tests(path: str, blob: Blob | None) -> bool:
    wiring = names.conventions_of(path).wiring
    return wiring is not None and wiring.holds_tests(_content(blob))


def is_at_hand(tree: Snapshot, oid: pygit2.Oid) -> bool:
    """Whether an object can be read with no fetch. A partial clone is judged by what it has."""
    return tree.repository.objects.odb.exists(oid)


def files_in_use(tree: Snapshot, is_set_aside: Callable[[str], bool]) -> set[str]:
    """Follow imports and routes from the implementation. A file that is set aside is no part of it."""
    used: set[str] = set()
    pending = _leads_in_tree(tree)
    while pending:
        user, use = pending.pop()
        use = use or _framework_use(tree, user)
        if use is None or is_set_aside(user):
            continue
        for path in _files_loaded(tree, user, use):
            if path in used or not _outranks(use, path):
                continue
            blob = tree.blob(path)
            if blob and is_at_hand(tree, blob.oid) and not holds_tests(path, blob):
                used.add(path)
                pending.extend((path, onward) for onward in _doubtful_uses(path, blob))
    return used


def _outranks(use: Use, path: str) -> bool:
    if not can_be_outranked(path):
        return False
    role = names.path_role(path)
    if use.kind == "route" and names.has_test_name(path):
        return False
    # A `billing_test.py` that holds no tests has only its name to make it one.
    if role == "test" and use.kind == "mention" and not names.is_in_test_folder(path):
        return True
    if role == "generated" and names.is_migration(path):
        return not use.whole_folder
    return use.kind in _OUTRANKED_BY[role]


def _files_loaded(tree: Snapshot, user: str, use: Use) -> Iterator[str]:
    _, wiring = _reader_of(user)
    for path in wiring.resolve(use, user, tree):
        yield path
        if use.whole_folder:
            yield from _implementation_within(tree, path)


def _implementation_within(tree: Snapshot, top: str) -> Iterator[str]:
    """List a folder's files, but for its own tests, migrations and the like."""
    pending = tree.entries(top)
    while pending:
        path, is_folder = pending.pop()
        if is_folder:
            pending.extend(tree.entries(path))
        elif names.is_plainly_implementation(path.removeprefix(f"{top}/")):
            yield path


def _framework_use(tree: Snapshot, path: str) -> Use | None:
    _, wiring = _reader_of(path)
    found = wiring.framework_file.search(path)
    return wiring.framework_use(found, tree) if found else None


def _leads_in_tree(tree: Snapshot) -> list[_Lead]:
    """Finding them reads every source file, so they are kept on disk too."""
    known = _known_leads(tree.repository.common_dir)
    if len(known) > _MAX_REMEMBERED:
        known.clear()
    # What a partial clone holds may grow.
    if tree.repository.is_partial:
        return _leads_in_folder(tree, "", tree.tree.id, known)
    store = cache.Store(tree.repository, "leads-1", _Leads, max_entries=1)
    if not known:
        known.update(store.recall(cache.entry_name()) or {})
    count_before = len(known)
    leads = _leads_in_folder(tree, "", tree.tree.id, known)
    if len(known) - count_before >= _LEADS_WORTH_KEEPING:
        store.remember(cache.entry_name(), known)
    return leads


@lru_cache(maxsize=1)
def _known_leads(git_folder: Path) -> _Leads:
    return {}


def _leads_in_folder(tree: Snapshot, prefix: str, oid: pygit2.Oid, known: _Leads) -> list[_Lead]:
    if prefix.count("/") > _MAX_DEPTH:
        return []
    leads = []
    for entry in tree.subtree(oid):
        path = prefix + entry_name(entry)
        key = f"{entry.id} {path}"
        if key not in known and is_at_hand(tree, entry.id):
            if entry.filemode == FileMode.TREE:
                known[key] = _leads_in_folder(tree, f"{path}/", entry.id, known)
            elif entry.filemode in REGULAR_MODES and _may_lead(path):
                known[key] = _leads_in_file(path, Blob(tree.repository, entry.id))
        leads += known.get(key, [])
    return leads


def _may_lead(path: str) -> bool:
    language = _MANIFESTS.get(basename(path)) or language_of(path)
    return language is not None and language.conventions.wiring is not None


def _leads_in_file(path: str, blob: Blob) -> list[_Lead]:
    language, wiring = _reader_of(path)
    if basename(path) in _MANIFESTS:
        is_product = _is_plain_folder(path.removesuffix(basename(path)), language.suffixes)
    else:
        is_product = names.is_plainly_implementation(path) and not _TOOLING.search(path)
    if is_product:
        uses = _doubtful_uses(path, blob)
        if uses and not holds_tests(path, blob):
            return [(path, use) for use in uses]
        return []
    found = wiring.framework_file.search(path)
    if found and _is_plain_folder(found["project"], language.suffixes):
        return [(path, None)]
    return []


def _doubtful_uses(path: str, blob: Blob) -> list[Use]:
    """List a file's uses whose names suggest something other than implementation."""
    language, wiring = _reader_of(path)
    uses = dict.fromkeys(wiring.uses(path, _content(blob)))
    return [use for use in uses if _is_doubtful(use.name.lstrip("/"), language.suffixes)]


@lru_cache(maxsize=_MAX_REMEMBERED)
def _is_doubtful(name: str, suffixes: tuple[str, ...]) -> bool:
    stem, suffix = splitext(name)
    as_file = (stem if suffix in suffixes else name) + suffixes[0]
    return not (names.is_plainly_implementation(as_file) and _is_plain_folder(f"{name}/", suffixes))


def _is_plain_folder(prefix: str, suffixes: tuple[str, ...]) -> bool:
    return names.is_plainly_implementation(f"{prefix}file{suffixes[0]}")


def _reader_of(path: str) -> tuple[Language, Wiring]:
    language = _MANIFESTS.get(basename(path)) or language_of(path)
    assert language
    assert language.conventions.wiring
    return language, language.conventions.wiring


def _content(blob: Blob | None) -> bytes:
    return blob.data if blob and blob.size <= MAX_FILE_BYTES else b""


def _languages_by_manifest() -> dict[str, Language]:
    found = {}
    for language in LANGUAGES:
        if language.conventions.wiring:
            found.update(dict.fromkeys(language.conventions.wiring.manifests, language))
    return found


_MANIFESTS = _languages_by_manifest()
