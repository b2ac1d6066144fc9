"""The ways in which a TypeScript or JavaScript test is kept from running, or from counting."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reviewer.languages.trees import line_of, parts, text_of
from reviewer.languages.typescript.nodes import arguments, last_name, shown
from reviewer.languages.typescript.tests.assertions import Chain, asserting_chains
from reviewer.languages.typescript.tests.guards import condition_of
from reviewer.languages.typescript.tests.results import results_read_by, variables_in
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
        elif statement.type == "if_statement":
            yield from _on_the_result(statement, body[:index], body[index + 1 :], calls[-1])


def _on_the_result(fork: Node, earlier: Sequence[Node], later: Sequence[Node], test: Node) -> Iterator[Skip]:
    """Find an `if` that leaves the test because of a value that the test goes on to assert on."""
    branch = fork.child_by_field_name("consequence")
    if branch is None:
        return
    steps = parts(branch) if branch.type == "statement_block" else [branch]
    exits = list(filter(_is_skipping_call, steps))
    # After an assertion, a `return` mostly narrows a type.
    if not _asserted_variables([*earlier, fork]):
        exits += [step for step in steps if step.type == "return_statement" and not parts(step)]
    condition = condition_of(fork)
    if exits and results_read_by(condition, test) & _asserted_variables(later):
        yield Skip(line_of(exits[0]), f"{shown(exits[0])} if {shown(condition)}", "on the result")


def _asserted_variables(statements: Sequence[Node]) -> set[str]:
    variables: set[str] = set()
    for statement in statements:
        for chain in asserting_chains(statement):
            variables |= variables_in(chain.calls[-1])
    return variables


def _is_early_return(statement: Node, following: Sequence[Node]) -> bool:
    if statement.type != "return_statement" or parts(statement):
        return False
    return any(node.type != "function_declaration" for node in following)


def _is_skipping_call(statement: Node) -> bool:
    if statement.type != "expression_statement" or not _SKIPPING_CALL.match(text_of(statement)):
        return False
    given = arguments(parts(statement)[0])
    return not given or given[0].type in ("string", "true")
