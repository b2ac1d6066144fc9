"""The ways in which a TypeScript or JavaScript test is kept from running, or from counting."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reviewer.languages.typescript.nodes import arguments, last_name, line_of, parts, shown
from reviewer.languages.typescript.parse import text_of
from reviewer.languages.typescript.tests.assertions import Chain
from reviewer.model.test_records import Skip
from reviewer.prose import code

_OFF = re.compile(r"skip|todo|fails?|failing|fixme|ignore|x(it|test|describe|context|specify)")
_IN_CI = r"(?:!!|Boolean\()?process\.env\.(?:CI|GITHUB_ACTIONS)\)?"
_SKIPPING_CONDITIONS = {"skipIf": re.compile(rf"true|{_IN_CI}"), "runIf": re.compile(rf"false|!{_IN_CI}")}
_OPTION = re.compile(r"""(skip|todo|fails): ?(true|["'`].*)""")
_SKIPPING_CALL = re.compile(r"((this|t|ctx|context|test)\.(skip|fixme)|skip|pending)\(")


def skips_in(declaration: Chain, body: Sequence[Node]) -> Iterator[Skip]:
    names, calls = declaration
    line = line_of(calls[-1])
    if any(map(_OFF.fullmatch, names)):
        yield Skip(line, code(".".join(names)), "always")
    for call in calls[:-1]:
        condition = "".join(map(text_of, arguments(call)))
        pattern = _SKIPPING_CONDITIONS.get(last_name(call))
        if pattern and pattern.fullmatch(condition):
            yield Skip(line, shown(call), "in CI" if "process" in condition else "always")
    for options in arguments(calls[-1]):
        if options.type == "object":
            for option in parts(options):
                if _OPTION.fullmatch(text_of(option)):
                    yield Skip(line_of(option), shown(option), "always")
    for index, statement in enumerate(body):
        if _is_early_return(statement, body[index + 1 : index + 2]):
            yield Skip(line_of(statement), "a `return` above the rest of its body", "always")
        elif _is_skipping_call(statement):
            yield Skip(line_of(statement), shown(statement), "always")


def _is_early_return(statement: Node, following: Sequence[Node]) -> bool:
    if statement.type != "return_statement" or parts(statement):
        return False
    return any(node.type != "function_declaration" for node in following)


def _is_skipping_call(statement: Node) -> bool:
    if statement.type != "expression_statement" or not _SKIPPING_CALL.match(text_of(statement)):
        return False
    given = arguments(parts(statement)[0])
    return not given or given[0].type in ("string", "true")
