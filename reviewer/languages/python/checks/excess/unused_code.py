"""A new function, method or class that nothing in the head tree names."""

import ast
import re
from collections.abc import Iterator

from reviewer.languages.python.checks.head_tree import OTHER_TEXT, head_tree, names_among
from reviewer.languages.python.edits import Edit, Function, definitions_in, edits_in, python_files
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading

_REGISTERS_NOTHING = re.compile(
    r"(\w+\.)?(staticmethod|classmethod|(cached_)?property|(lru_)?cache|dataclass|(async)?contextmanager)\b"
)
_CALLED_BY_CONVENTION = re.compile(r"_.*_$|(test|Test|pytest_|main$|setup$)")
_LOOKUP_BY_NAME = re.compile(r"\b(globals\(\)|getmembers\(|dir\((self|cls)\))")


def check(reading: Reading) -> Iterator[Finding]:
    new = [edit for edit in edits_in(reading, "implementation") if _needs_a_caller(edit)]
    if not new:
        return
    head = head_tree(reading)
    # Most are named by the change itself, which is quicker to search than the tree.
    uses = names_among({*map(_name, new)}, (file.new.text for file in python_files(reading)))
    new = [edit for edit in new if uses[_name(edit)] == 1]
    holders = head.python_holding({_name(edit) for edit in new})
    new = [edit for edit in new if holders[_name(edit)] == [edit.file.path] and not _may_be_looked_up(edit)]
    if not new:
        return
    others = [head.text(path) for path in reading.head_files_holding({*map(_name, new)}, *OTHER_TEXT)]
    mentions = names_among({*map(_name, new)}, others)
    unused = [edit for edit in new if not mentions[_name(edit)]]
    owners = {(edit.file.path, edit.name) for edit in unused}
    unused = [edit for edit in unused if (edit.file.path, edit.name.rpartition(".")[0]) not in owners]
    groups: dict[Severity, list[Edit]] = {}
    for edit in unused:
        is_certain = _name(edit).startswith("_") and not _may_override(edit)
        groups.setdefault("medium" if is_certain else "low", []).append(edit)
    for severity, edits in groups.items():
        subject = "is new, and nothing names it" if len(edits) == 1 else "are new, and nothing names them"
        yield Finding(
            check="unused-code",
            severity=severity,
            path=edits[0].file.path,
            line=getattr(edits[0].new, "lineno", None),
            title="Unused code",
            message=f"{listing([code(edit.name) for edit in edits])} {subject}, not even a test.",
            question="Is a call missing, or is this left over?",
            fingerprint=fingerprint(*sorted(edit.name for edit in edits)),
        )


def _name(edit: Edit) -> str:
    return edit.name.rpartition(".")[2]


def _needs_a_caller(edit: Edit) -> bool:
    node, path = edit.new, edit.file.path
    if edit.old or not isinstance(node, (Function, ast.ClassDef)) or not path.endswith(".py"):
        return False
    return (
        not (_CALLED_BY_CONVENTION.match(node.name) or is_sample(path))
        and all(_REGISTERS_NOTHING.match(ast.unparse(decorator)) for decorator in node.decorator_list)
        # Frameworks read inner classes such as `Meta`.
        and not (isinstance(node, ast.ClassDef) and "." in edit.name)
    )


def _may_override(edit: Edit) -> bool:
    """Whether a base class may call this method, or register this class."""
    owner = dict(definitions_in(edit.file.new.tree)).get(edit.name.rpartition(".")[0] or edit.name)
    return isinstance(owner, ast.ClassDef) and bool(owner.bases or owner.keywords)


def _may_be_looked_up(edit: Edit) -> bool:
    name, text = _name(edit), edit.file.new.text
    prefixes = [name[: match.end()] for match in re.finditer(r"(?<=[^_])_", name)]
    return bool(
        _LOOKUP_BY_NAME.search(text)
        or any(re.search(rf"""["']{prefix}["'{{%]""", text) for prefix in prefixes)
        or ("." in edit.name and not name.startswith("_") and _may_override(edit))
    )
