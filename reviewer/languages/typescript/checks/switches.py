"""The ways to keep a test from running, or from failing the run."""

import re
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.typescript.nodes import arguments, last_name, line_of, parts, shown, statements
from reviewer.languages.typescript.parse import text_of
from reviewer.prose import code

_OFF = {
    *("skip", "todo", "fails", "failing", "fail", "fixme", "ignore"),
    *("xit", "xtest", "xdescribe", "xcontext", "xspecify"),
}
_IN_CI = r"(?:!!|Boolean\()?process\.env\.(?:CI|GITHUB_ACTIONS)\)?"
_ALWAYS = re.compile(rf"true|{_IN_CI}")
_NEVER = re.compile(rf"false|!{_IN_CI}")
_OPTION = re.compile(r"""(skip|todo|fails): ?(true|["'`].*)""")
_SKIPPING_CALL = re.compile(r"((this|t|ctx|context|test)\.(skip|fixme)|skip|pending)\(")


class Switch(NamedTuple):
    line: int
    text: str
    only_in_ci: bool = False


def switch_on(names: list[str], calls: list[Node], body: Node | None) -> Switch | None:
    """One that depends on the platform or on a dependency does not count."""
    line = line_of(calls[-1])
    if _OFF.intersection(names):
        return Switch(line, code(".".join(names)))
    for call in calls[:-1]:
        condition = "".join(map(text_of, arguments(call)))
        pattern = {"skipIf": _ALWAYS, "runIf": _NEVER}.get(last_name(call))
        if pattern and pattern.fullmatch(condition):
            return Switch(line, shown(call), "process" in condition)
    for options in arguments(calls[-1]):
        for option in parts(options) if options.type == "object" else ():
            if _OPTION.fullmatch(text_of(option)):
                return Switch(line_of(option), shown(option))
    steps = statements(body) if body else []
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        if step.type == "return_statement" and not parts(step) and following:
            if following.type != "function_declaration":
                return Switch(line_of(step), "a `return` above the rest of its body")
        elif step.type == "expression_statement" and _SKIPPING_CALL.match(text_of(step)):
            given = arguments(parts(step)[0])
            if not given or given[0].type in ("string", "true"):
                return Switch(line_of(step), shown(step))
    return None
