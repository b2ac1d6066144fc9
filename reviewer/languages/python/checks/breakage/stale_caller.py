"""A call or an import that a changed signature, or a name that is gone, left behind."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping

from reviewer.languages.python.checks.breakage.bindings import Lost, lost_names
from reviewer.languages.python.checks.breakage.dependencies import STANDARD_LIBRARY
from reviewer.languages.python.checks.breakage.references import Reference, references
from reviewer.languages.python.checks.breakage.resolver import UNKNOWN, Place, Resolver
from reviewer.languages.python.checks.breakage.signatures import may_break_calls, misfit
from reviewer.languages.python.checks.head_tree import HeadTree, head_tree, times_named
from reviewer.languages.python.edits import Function, definitions_in, edits_in
from reviewer.measurement.roles import path_role
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding
from reviewer.prose import code, count
from reviewer.reading.reading import Reading

_Signatures = Mapping[Place, tuple[Function, Function]]


def check(reading: Reading) -> Iterator[Finding]:
    gone = {
        (lost.file.source.old_path, lost.name): lost.node
        for lost in lost_names(reading)
        if _may_have_users(lost)
    }
    changed = {
        (edit.file.path, edit.name): (edit.old, edit.new)
        for edit in edits_in(reading)
        if isinstance(edit.old, Function) and isinstance(edit.new, Function)
        if may_break_calls(edit.old, edit.new)
    }
    if not gone and not changed:
        return
    head, resolver = head_tree(reading), Resolver(reading)
    suspects = _suspects(head, gone, changed)
    stale: dict[str, dict[tuple[str, int], tuple[str, str]]] = {}
    for path in sorted(suspects, key=lambda path: (path_role(path) != "implementation", path)):
        for use in () if is_sample(path) else references(head.tree(path), head.text(path), suspects[path]):
            parts = [use.parts, [*use.parts, "__init__"]] if use.call else [use.parts]
            places = [place for name in parts for place in resolver.follow(path, name, use.via)]
            for place in places[: places.index(UNKNOWN)] if UNKNOWN in places else places:
                # A file's use of its own missing global is for `undefined-name`.
                if place in gone and place != (path, use.parts[0]) and resolver.lacks(place):
                    fault = f"is gone from {code(place[0])}, but is still used here"
                elif not (fault := _misfit(changed, place, use)) or _is_redefined(
                    head.outline(place[0]), place[1]
                ):
                    continue
                stale.setdefault(place[0], {}).setdefault((path, use.line), (place[1], fault))
                break
    yield from map(_finding, stale.values())


def _may_have_users(lost: Lost) -> bool:
    """Tests and imports from the standard library go all the time, and searching for them is slow."""
    node = lost.node
    if isinstance(node, ast.ImportFrom):
        return bool(node.level) or (node.module or "").partition(".")[0] not in STANDARD_LIBRARY
    if isinstance(node, ast.Import):
        return lost.name not in STANDARD_LIBRARY
    return not (lost.file.role == "test" and lost.name.rpartition(".")[2].startswith("test_"))


def _suspects(head: HeadTree, gone: Collection[Place], changed: Collection[Place]) -> dict[str, set[str]]:
    """The names that each file may use, judged by its text: parsing is what takes the time."""
    wanted = []
    for path, name in (*gone, *changed):
        owner, _, word = name.removesuffix(".__init__").rpartition(".")
        if owner:
            wanted.append((owner, word, rf"\.{word}\b"))
        elif (path, name) in changed:
            wanted.append((word, word, rf"{word}(?<!def {word})(\(| as )"))
        elif word != "*":
            module = path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
            source = re.escape(module)
            imported = rf" import (\([^)]{{0,5000}}|.{{0,500}})\b{word}\b"
            pattern = rf"{source}(\.{word}\b| as |{imported})"
            if path.endswith("__init__.py"):
                wanted.append((word, word, rf"from \.+{imported}"))
            wanted.append((module, word, pattern))
    holders = head.python_holding({word for _, word, _ in wanted})
    suspects: dict[str, set[str]] = {}
    for key, word, pattern in wanted:
        for path in holders[word]:
            if times_named(key, head.text(path)) and re.search(pattern, head.text(path)):
                suspects.setdefault(path, set()).add(word)
    return suspects


def _misfit(changed: _Signatures, place: Place, use: Reference) -> str:
    if place not in changed or use.call is None:
        return ""
    is_construction = place[1].endswith(".__init__") and use.parts[-1] != "__init__"
    before, after = (misfit(side, use.call, use.on_instance or is_construction) for side in changed[place])
    return f"has a new signature, but this call {after}" if after and not before else ""


def _is_redefined(tree: ast.Module, name: str) -> bool:
    return sum(found == name for found, _ in definitions_in(tree)) > 1


def _finding(uses: Mapping[tuple[str, int], tuple[str, str]]) -> Finding:
    (path, line), (name, fault) = next(iter(uses.items()))
    rest = f" The change leaves {count(len(uses) - 1, 'more use')} behind." if len(uses) > 1 else ""
    return Finding(
        check="stale-caller",
        severity="high" if path_role(path) == "implementation" else "medium",
        path=path,
        line=line,
        title="Caller left behind",
        message=f"{code(name)} {fault}.{rest}",
        question="Should this have changed too?",
        fingerprint=fingerprint(path, *sorted({name for name, _ in uses.values()})),
    )
