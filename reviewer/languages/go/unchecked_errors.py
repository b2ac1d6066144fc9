"""`error-swallowed`: a call whose error goes to `_`, or nowhere.

Such a call leaves no handler for the shared check to see, and often only the base shows that it can fail.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.code import handlers
from reviewer.languages.go.code.read import GoCode
from reviewer.languages.trees import line_of, nodes_in, text_of
from reviewer.matching import unpaired
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version


class _Call(NamedTuple):
    file: SourceFile
    owner: str
    node: Node
    # What its results are assigned to. A call that stands alone has nothing here.
    targets: list[Node]

    @property
    def place(self) -> tuple[SourceFile, str, str]:
        return self.file, self.owner, syntax.callee(self.node)

    @property
    def is_checked(self) -> bool:
        return bool(self.targets) and syntax.is_error_name(self.targets[-1])

    @property
    def is_dropped(self) -> bool:
        return not self.targets or text_of(self.targets[-1]) == "_"


def check(reading: Reading) -> Iterator[Hit]:
    before: list[_Call] = []
    after: list[_Call] = []
    for file in reading.checked("implementation"):
        if file.family == "go" and not reading.roles.is_sample(file.path):
            before += _calls(file, file.old)
            after += _calls(file, file.new)
    no_longer_checked = _checked_places(before) - _checked_places(after)
    newly_dropped = unpaired(
        [call for call in after if call.is_dropped],
        [call for call in before if call.is_dropped],
        lambda call: (call.place, call.node.text),
        lambda call: call.place,
        lambda call: call.node.text,
    )
    for call in newly_dropped:
        if handlers.writes_to_stream(call.node) or handlers.is_unwinding(call.node):
            continue
        is_clean_up = handlers.is_clean_up(syntax.last_name(call.node))
        shown = syntax.shown(call.node)
        if call.place in no_longer_checked and not _may_no_longer_fail(call, reading):
            message = f"{code(call.owner)} looked at the error of {shown} before, and now drops it."
            yield _hit(call, "low" if is_clean_up else "medium", message)
        elif {text_of(target) for target in call.targets} == {"_"} and not is_clean_up:
            # Its author chose this, and half the time with good reason.
            yield _hit(call, "low", f"{code(call.owner)} assigns all that {shown} returns to `_`.")


def _calls(file: SourceFile, version: Version) -> Iterator[_Call]:
    for declaration in GoCode(version).changed_declarations:
        for node in nodes_in(declaration):
            call = handlers.assigned_call(node) or syntax.call_of(node)
            if call:
                yield _Call(file, syntax.owner_of(call), call, handlers.targets_of(node))


def _checked_places(calls: Sequence[_Call]) -> Counter[tuple[SourceFile, str, str]]:
    return Counter(call.place for call in calls if call.is_checked)


def _may_no_longer_fail(call: _Call, reading: Reading) -> bool:
    """Whether the change may have taken the error out of the function's results."""
    name = syntax.last_name(call.node)
    for file in reading.files:
        # So may another version of a dependency.
        if file.path.endswith("go.mod") and not call.targets:
            return True
        if file.family != "go" or name not in file.new.text:
            continue
        for node in nodes_in(file.new.once(syntax.root_of)):
            is_signature = node.type in (*syntax.DECLARED_FUNCTIONS, "method_elem")
            if (
                is_signature
                and text_of(syntax.field(node, "name")) == name
                and not handlers.returns_error(node)
            ):
                return True
    return False


def _hit(call: _Call, severity: Severity, message: str) -> Hit:
    return Hit(
        check="error-swallowed",
        severity=severity,
        path=call.file.path,
        line=line_of(call.node),
        title="Error swallowed",
        message=message,
        group=call.file.path,
        key=(call.owner, syntax.callee(call.node)),
    )
