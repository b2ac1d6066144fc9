"""`error-swallowed`: a call whose error a function looked at, and that now stands alone.

Such a call leaves no handler for the shared check to see, and only the base shows that it can fail.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.code import handlers
from reviewer.languages.go.code.read import GoCode
from reviewer.languages.trees import line_of, nodes_in
from reviewer.model.hit import Hit
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version


class _Calls(NamedTuple):
    """Each is keyed by its owner and its callee."""

    checked: Counter[tuple[str, str]]
    alone: dict[tuple[str, str], list[Node]]


def check(reading: Reading) -> Iterator[Hit]:
    files = [file for file in reading.checked("implementation") if file.family == "go"]
    for file in files:
        before = _calls(file.old)
        after = _calls(file.new)
        for key in before.checked - after.checked:
            calls = after.alone.get(key, [])
            if len(calls) <= len(before.alone.get(key, [])):
                continue
            written = [call for call in calls if line_of(call) in file.added_lines]
            call = (written or calls)[0]
            if not _no_longer_fails(call, reading):
                yield _hit(file, call)


def _calls(version: Version) -> _Calls:
    calls = _Calls(Counter(), {})
    for declaration in GoCode(version).changed_declarations:
        owner = syntax.name_of(declaration)
        for node in nodes_in(declaration):
            assigned = handlers.assigned_call(node)
            if assigned and syntax.is_error_name(handlers.targets_of(node)[-1]):
                calls.checked[owner, syntax.callee(assigned)] += 1
            alone = syntax.call_of(node)
            if alone and not handlers.may_fail_freely(alone) and not handlers.is_unwinding(alone):
                calls.alone.setdefault((owner, syntax.callee(alone)), []).append(alone)
    return calls


def _no_longer_fails(call: Node, reading: Reading) -> bool:
    """Whether the change may have taken the error out of the function's results."""
    name = syntax.last_name(call)
    for file in reading.files:
        if file.path.endswith("go.mod"):
            return True
        if file.family != "go" or name not in file.new.text:
            continue
        for node in nodes_in(file.new.once(syntax.root_of)):
            is_signature = node.type in (*syntax.DECLARED_FUNCTIONS, "method_elem")
            declared = syntax.field(node, "name") if is_signature else None
            if declared and declared.text == name.encode() and not handlers.returns_error(node):
                return True
    return False


def _hit(file: SourceFile, call: Node) -> Hit:
    owner = syntax.owner_of(call)
    return Hit(
        check="error-swallowed",
        severity="low" if handlers.is_clean_up(syntax.last_name(call)) else "medium",
        path=file.path,
        line=line_of(call),
        title="Error swallowed",
        message=f"{code(owner)} looked at the error of {syntax.shown(call)} before, and now drops it.",
        group=file.path,
        key=(owner, syntax.callee(call)),
    )
