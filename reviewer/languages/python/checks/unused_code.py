"""A new function, method or class that nothing in the head tree names."""

import ast
import re
from collections.abc import Iterator

from reviewer.languages.python.edits import Edit, Function, definitions_in, edits_in, python_files, side_of
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.search import TEXT_FILES, count_names, files_naming
from reviewer.reading.version import Version

_REGISTERS_NOTHING = re.compile(
    r"(\w+\.)?(staticmethod|classmethod|(cached_)?property|(lru_)?cache|dataclass|(async)?contextmanager)\b"
)
_CALLED_BY_CONVENTION = re.compile(r"_.*_$|[tT]ests?(?![a-z])|pytest_|main$|setup$")
_LOOKUP_BY_NAME = re.compile(r"\b(globals\(\)|getmembers\(|dir\((self|cls)\))")


def check(reading: Reading) -> Iterator[Hit]:
    unused = _unused_definitions(reading)
    places = {(edit.file.path, edit.name) for edit in unused}
    for edit in unused:
        # An unused class stands for its methods.
        if (edit.file.path, _owner(edit)) in places:
            continue
        is_certain = _name(edit).startswith("_") and not _may_override(edit)
        severity: Severity = "medium" if is_certain else "low"
        yield Hit(
            check="unused-code",
            severity=severity,
            path=edit.file.path,
            line=getattr(edit.new, "lineno", None),
            title="Unused code",
            message=f"{code(edit.name)} is new, and nothing uses it, not even a test.",
            subject=code(edit.name),
            group=severity,
            member_key=edit.name,
        )


def _unused_definitions(reading: Reading) -> list[Edit]:
    new = [edit for edit in edits_in(reading, "implementation") if _needs_a_caller(edit, reading)]
    if not new:
        return []
    # Most are named by the change itself, which is quicker to search than the tree.
    changed_text = "\n".join(file.new.text for file in python_files(reading))
    uses = count_names(set(map(_name, new)), changed_text)
    new = [edit for edit in new if uses[_name(edit)] == 1 and not _may_be_looked_up(edit)]
    holders = files_naming(reading, set(map(_name, new)), *TEXT_FILES)
    return [edit for edit in new if holders[_name(edit)] == [edit.file.path]]


def _name(edit: Edit) -> str:
    return edit.name.rpartition(".")[2]


def _owner(edit: Edit) -> str:
    return edit.name.rpartition(".")[0]


def _needs_a_caller(edit: Edit, reading: Reading) -> bool:
    node = edit.new
    if edit.old or not isinstance(node, (Function, ast.ClassDef)):
        return False
    if not edit.file.path.endswith(".py") or reading.roles.is_sample(edit.file.path):
        return False
    if _CALLED_BY_CONVENTION.match(node.name):
        return False
    # Frameworks read inner classes such as `Meta`.
    if isinstance(node, ast.ClassDef) and _owner(edit):
        return False
    return all(_REGISTERS_NOTHING.match(ast.unparse(decorator)) for decorator in node.decorator_list)


def _may_override(edit: Edit) -> bool:
    """Whether a base class may call this method, or register this class."""
    owner = edit.file.source.new.once(_definitions_by_name).get(_owner(edit) or edit.name)
    return isinstance(owner, ast.ClassDef) and bool(owner.bases or owner.keywords)


def _may_be_looked_up(edit: Edit) -> bool:
    name = _name(edit)
    version = edit.file.source.new
    if version.once(_looks_up_by_name):
        return True
    for underscore in re.finditer(r"(?<=[^_])_", name):
        if name[: underscore.end()] in version.once(_quoted_prefixes):
            return True
    is_public_method = bool(_owner(edit)) and not name.startswith("_")
    return is_public_method and _may_override(edit)


def _looks_up_by_name(version: Version) -> bool:
    return _LOOKUP_BY_NAME.search(version.text) is not None


def _quoted_prefixes(version: Version) -> set[str]:
    """As `f"on_{event}"` leads to `on_click`."""
    return set(re.findall(r"""["'](\w+_)(?=["'{%])""", version.text))


def _definitions_by_name(version: Version) -> dict[str, Function | ast.ClassDef]:
    return dict(definitions_in(version.once(side_of).pruned))
