"""Telling what a Python test computed from what it found out about its environment."""

import ast
import re

from reviewer.languages.python.nodes import calls_in, dotted, names_in
from reviewer.languages.python.tests.syntax import assignments_in

ENVIRONMENT = re.compile(
    r"platform|environ|getenv|version|which|find_spec|import|avail|install|support|sys\.|\bos\.|getoption"
    r"|api_?key|credential|symlink|docker|network|connect",
    re.IGNORECASE,
)


def results_read_by(condition: ast.expr, test: ast.AST) -> set[str]:
    """Return the variables in a condition that the test got from a call, or from another such variable."""
    if ENVIRONMENT.search(ast.unparse(condition)):
        return set()
    results: set[str] = set()
    for assignment in assignments_in(test):
        calls = calls_in(assignment.value)
        is_computed = bool(calls) and not ENVIRONMENT.search(dotted(calls[0]))
        if is_computed or names_in(assignment.value) & results:
            results |= names_in(assignment.targets[0])
    return (results & names_in(condition)) - {"self"}
