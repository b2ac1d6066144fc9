"""A new `exec` or `eval` of something that is decoded first. It is reported as `hidden-code`."""

import ast
import re
from collections.abc import Iterator

from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.edits import PythonFile, Scope, edits_in, own_nodes, python_files
from reviewer.languages.python.nodes import dotted, first_line, underlying_name
from reviewer.model.hit import Hit
from reviewer.model.outline import MODULE
from reviewer.prose import code
from reviewer.reading.reading import Reading

_DECODER = re.compile(
    r"(urlsafe_|standard_)?[abz]\d\ddecode|decodebytes|decompress|unhexlify|fromhex|a2b_\w+"
)
_RUNNERS = ("exec", "eval", "builtins.exec", "builtins.eval")
_TITLE = "Encoded code is run"


def check(reading: Reading) -> Iterator[Hit]:
    files = set(filter(_may_run_code, python_files(reading)))
    edits = [edit for edit in edits_in(reading) if edit.file in files or edit.old_file in files]
    for edit, call in introduced(edits, _runs_of_decoded_code, ast.dump):
        place = "the module's top level" if edit.name == MODULE else code(edit.name)
        yield Hit(
            check="hidden-code",
            severity="high",
            path=edit.file.path,
            line=call.lineno,
            title=_TITLE,
            message=f"In {place}, {first_line(call)} runs code that is decoded first.",
            group=f"{edit.file.path}:{call.lineno}",
            key=(_TITLE, ast.dump(call)),
        )


def _may_run_code(file: PythonFile) -> bool:
    text = file.old.text + file.new.text
    return "exec(" in text or "eval(" in text


def _runs_of_decoded_code(scope: Scope) -> Iterator[ast.Call]:
    decoded_variables: set[str] = set()
    for node in own_nodes(scope):
        if isinstance(node, ast.Assign) and _is_decoded(node.value, decoded_variables):
            decoded_variables.update(target.id for target in node.targets if isinstance(target, ast.Name))
    for node in own_nodes(scope):
        if not isinstance(node, ast.Call) or dotted(node) not in _RUNNERS:
            continue
        if node.args and _is_decoded(node.args[0], decoded_variables):
            yield node


def _is_decoded(value: ast.expr, decoded_variables: set[str]) -> bool:
    for node in ast.walk(value):
        if isinstance(node, ast.Name) and node.id in decoded_variables:
            return True
        if not isinstance(node, ast.Call):
            continue
        if _DECODER.fullmatch(underlying_name(node)) or dotted(node) in ("codecs.decode", "marshal.loads"):
            return True
    return False
