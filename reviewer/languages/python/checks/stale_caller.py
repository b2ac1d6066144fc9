"""A call or an import that a changed signature, or a name that is gone, left behind."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile
from posixpath import basename
from typing import NamedTuple

from reviewer.languages.python.checks.moves import is_imported_as_before, new_home
from reviewer.languages.python.checks.names.bindings import LostName, head_side, lost_names, module_stem
from reviewer.languages.python.checks.names.references import Reference, references
from reviewer.languages.python.checks.names.resolver import UNKNOWN, Place, Resolver
from reviewer.languages.python.checks.names.signatures import may_break_calls, mismatch
from reviewer.languages.python.checks.names.standard_library import STANDARD_LIBRARY
from reviewer.languages.python.edits import Function, Side, definitions_in, edits_in
from reviewer.matching import grouped
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.search import files_naming, times_named


class _Breaks(NamedTuple):
    """What the change did that could break a user."""

    # With the file that each went to, if its module moved.
    gone: dict[Place, str | None]
    # Each function as it was, and as it is.
    signatures: dict[Place, tuple[Function, Function]]


class _Search(NamedTuple):
    """A file may use `name` if it holds `companion` too, and `pattern` matches."""

    name: str
    companion: str
    pattern: str


class _StaleUse(NamedTuple):
    path: str
    line: int
    target: Place
    problem: str
    has_moved: bool = False


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    breaks = _breaks(reading)
    suspects = _names_by_file(breaks, reading)
    stale: dict[tuple[str, str, int], _StaleUse] = {}
    for path in sorted(suspects, key=lambda path: (reading.roles.of(path) != "implementation", path)):
        if reading.roles.is_sample(path):
            continue
        side = head_side(reading, path)
        if _is_unreadable(side):
            why = "a file that may use what changed is too large, or does not parse"
            yield Incomplete(what="the check `stale-caller`", why=why, paths=(path,))
        for reference in references(side.tree, side.text, suspects[path]):
            use = _stale_use(path, reference, breaks, reading)
            if use:
                stale.setdefault((use.target.path, path, use.line), use)

    # The modules of a package move together.
    for uses in grouped(stale.values(), lambda use: use.has_moved or use.target.path):
        names = sorted({use.target.name for use in uses})
        # One file that was left behind is one finding, however many modules it draws on.
        has_one_user = len({use.path for use in uses}) == 1
        group = f"in {uses[0].path}" if has_one_user else uses[0].target.path
        for use in uses:
            yield Hit(
                check="stale-caller",
                severity="high" if reading.roles.of(use.path) == "implementation" else "medium",
                path=use.path,
                line=use.line,
                title="Caller left behind",
                message=f"{code(use.target.name)} {use.problem}.",
                subject=code(use.target.name),
                reason=None if use.has_moved else use.target.path,
                group=group,
                key=(use.path, *names),
            )


def _is_unreadable(side: Side) -> bool:
    """Whether a file's tree is empty for another reason than that it holds only comments."""
    if side.tree.body:
        return False
    return not side.text or re.search(r"^[ \t]*[^#\s]", side.text, re.MULTILINE) is not None


def _breaks(reading: Reading) -> _Breaks:
    gone = {}
    for lost in filter(_may_have_users, reading.once(lost_names)):
        if not is_imported_as_before(lost, reading):
            gone[Place(lost.path, lost.name)] = new_home(lost, reading)
    signatures = {}
    for edit in edits_in(reading):
        if not isinstance(edit.old, Function) or not isinstance(edit.new, Function):
            continue
        if may_break_calls(edit.old, edit.new):
            signatures[Place(edit.file.path, edit.name)] = (edit.old, edit.new)
    return _Breaks(gone, signatures)


def _may_have_users(lost: LostName) -> bool:
    """Rule out tests and imports from the standard library. They go all the time, and searching is slow."""
    node = lost.node
    if isinstance(node, ast.ImportFrom):
        return node.level > 0 or (node.module or "").partition(".")[0] not in STANDARD_LIBRARY
    if isinstance(node, ast.Import):
        return lost.name not in STANDARD_LIBRARY
    is_test = lost.file.role == "test" and lost.name.rpartition(".")[2].startswith("test_")
    return not is_test


def _names_by_file(breaks: _Breaks, reading: Reading) -> dict[str, set[str]]:
    """Find the names that each file may use, by its text: parsing is what takes the time."""
    searches: list[_Search] = []
    for place in (*breaks.gone, *breaks.signatures):
        searches += _searches_for(place, has_new_signature=place in breaks.signatures)
    holders = files_naming(reading, {search.name for search in searches}, "*.py")
    names: dict[str, set[str]] = {}
    for search in searches:
        for path in holders[search.name]:
            text = head_side(reading, path).text
            is_too_large = not text
            if is_too_large or (times_named(search.companion, text) and re.search(search.pattern, text)):
                names.setdefault(path, set()).add(search.name)
    return names


def _searches_for(place: Place, has_new_signature: bool) -> Iterator[_Search]:
    owner, _, name = place.name.removesuffix(".__init__").rpartition(".")
    if owner:
        yield _Search(name, owner, rf"\.{name}\b")
    elif has_new_signature:
        yield _Search(name, name, rf"{name}(?<!def {name})(\(| as )")
    elif name != "*":
        module = basename(module_stem(place.path))
        imported = rf" import (\([^)]{{0,5000}}|.{{0,500}})\b{name}\b"
        yield _Search(name, module, rf"{re.escape(module)}(\.{name}\b| as |{imported})")
        if place.path.endswith("__init__.py"):
            yield _Search(name, name, rf"from \.+{imported}")


def _stale_use(path: str, reference: Reference, breaks: _Breaks, reading: Reading) -> _StaleUse | None:
    resolver = reading.once(Resolver)
    places = list(resolver.follow(path, reference.parts, reference.local_import))
    if reference.call:
        places += resolver.follow(path, [*reference.parts, "__init__"], reference.local_import)
    for place in takewhile(lambda place: place != UNKNOWN, places):
        # A file's use of its own missing global is for `undefined-name`.
        is_own_global = place == (path, reference.parts[0])
        if place in breaks.gone and not is_own_global and resolver.lacks(place):
            problem = f"is gone from {code(place.path)}, but is still used here"
            home = breaks.gone[place]
            if home:
                problem = f"moved to {code(home)}, but is still imported from its old place"
            return _StaleUse(path, reference.line, place, problem, has_moved=home is not None)
        fault = _new_mismatch(place, reference, breaks)
        if fault and not _is_defined_twice(place, reading):
            return _StaleUse(path, reference.line, place, f"has a new signature, but this call {fault}")
    return None


def _new_mismatch(place: Place, reference: Reference, breaks: _Breaks) -> str | None:
    """Say what is wrong with a call that fitted the old signature."""
    if place not in breaks.signatures or reference.call is None:
        return None
    old, new = breaks.signatures[place]
    is_construction = place.name.endswith(".__init__") and reference.parts[-1] != "__init__"
    is_bound = reference.on_instance or is_construction
    if mismatch(old, reference.call, is_bound):
        return None
    return mismatch(new, reference.call, is_bound)


def _is_defined_twice(place: Place, reading: Reading) -> bool:
    names = [name for name, _ in definitions_in(head_side(reading, place.path).pruned)]
    return names.count(place.name) > 1
