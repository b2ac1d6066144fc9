"""The change's own tests, run on the base's code."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from reviewer.gate.extra_runs import ExtraRuns
from reviewer.gate.old_tests import NAME_IS_MISSING
from reviewer.gate.pytest_runner import Selection
from reviewer.gate.record import Record
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.suite_source import parse
from reviewer.git.history import commits_of
from reviewer.git.snapshot import Blob
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding
from reviewer.prose import code, count, listing

NEW_TESTS = "running the new tests on the base's code"
_KEEPS_BEHAVIOUR = re.compile(
    r"\brefactor|^\W*(perf|style|simplif|clean ?up|tidy|renam|extract|inline|speed up|optimi[sz])", re.I
)
_LOGIC = (ast.operator, ast.cmpop, ast.boolop, ast.unaryop, ast.If, ast.IfExp, ast.For, ast.While, ast.Raise)


def has_new_tests(suite: SuiteChange) -> bool:
    """Whether there are tests to try, and a change of behaviour for them to notice."""
    if not suite.fresh_tests:
        return False
    code_files = [file for file in suite.code if file.path.endswith(".py") and file not in suite.files]
    return _logic(file.old for file in code_files) != _logic(file.new for file in code_files)


def run_new_tests(head: Record, suite: SuiteChange, runs: ExtraRuns) -> tuple[list[Finding], list[str]]:
    """A finding if they all pass without the change, or a sentence on those that do not."""
    cases = {test: case for test, case in head.collected.items() if case in suite.fresh_tests}
    tests = [test for test in cases if head.outcome_of(test) == "passed"]
    if not tests:
        return [], []
    paths = dict.fromkeys(cases[test].path for test in tests)
    base = runs.run(
        NEW_TESTS, suite.change.base_commit, Selection(paths, tests), suite.suite_of(suite.change.head)
    )
    if base.leaked:
        runs.undone.add(NEW_TESTS, f"they loaded {code(base.leaked[0], 120)}, which is not the base's")
        return [], []
    broken = {result.path: result for test, result in base.results.items() if test not in base.collected}
    by_kind = defaultdict(list)
    for test in tests:
        result = base.results.get(test) or broken.get(cases[test].path) or base.broken_conftest
        if result and result.outcome == "failed":
            by_kind["unmet" if NAME_IS_MISSING.match(result.cause) else "failed"].append(test)
        elif result and result.outcome == "passed":
            by_kind["passed"].append(test)
    added = [test for test in tests if suite.is_new(cases[test])]
    if by_kind["failed"] or by_kind["unmet"]:
        noun = "new test" if len(added) == len(tests) else "new or edited test"
        return [], [_good_news(len(by_kind["failed"]), len(by_kind["unmet"]), len(tests), noun)]
    if base.gap and base.ended and not base.ended.stopped:
        runs.undone.add(NEW_TESTS, base.gap)
    # One that did not run, here or there, may be the one that notices.
    if len(by_kind["passed"]) < len(cases) or not added or _is_called_a_refactoring(suite):
        return [], []
    definition = suite.fresh_tests[cases[added[0]]]
    verb = "passes" if len(added) == 1 else "pass"
    finding = Finding(
        check="test-proves-nothing",
        severity="medium",
        path=cases[added[0]].path,
        line=definition.line,
        title="No new test needs the change",
        message=f"{listing([code(test, 120) for test in added], 2)} {verb} on the base's code too.",
        question="Which test would fail if the change were undone?",
        fingerprint=fingerprint(*sorted(test.code for test in suite.fresh_tests.values())),
    )
    return [finding], []


def _good_news(failed: int, unmet: int, total: int, noun: str) -> str:
    number = failed or unmet
    subject = f"The {noun}" if total == 1 else f"{number:,} of {count(total, noun)}"
    if not failed:
        return f"{subject} cannot run without the change, for want of a name that it adds."
    more = f", and {unmet:,} more cannot run without the names that it adds" if unmet else ""
    return f"{subject} {'fails' if number == 1 else 'fail'} without the change{more}."


def _is_called_a_refactoring(suite: SuiteChange) -> bool:
    subjects = [commit.message.partition("\n")[0] for commit in commits_of(suite.change)]
    about_code = [s for s in subjects if _KEEPS_BEHAVIOUR.search(s) or not re.search(r"\btests?\b", s, re.I)]
    return bool(about_code) and all(_KEEPS_BEHAVIOUR.search(subject) for subject in about_code)


def _logic(blobs: Iterable[Blob | None]) -> Counter[str]:
    """Values, operators, branches and outside names. Renaming, moving and extracting keep them."""
    parts: Counter[str] = Counter()
    own = set()
    for blob in filter(None, blobs):
        tree = parse(blob.data)
        if tree is None:
            parts[str(blob.oid)] += 1
        pending: list[ast.AST] = [tree] if tree else []
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue
            hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
            pending += [child for child in ast.iter_child_nodes(node) if child not in hints]
            match node:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                    own.add(name)
                case ast.Name(name, ast.Store()):
                    own.add(name)
                case ast.Name(name) | ast.Attribute(_, name):
                    parts[name] += 1
                case ast.Constant():
                    parts[ast.dump(node)] += 1
                case _ if isinstance(node, _LOGIC):
                    parts[f"<{type(node).__name__}>"] += 1
    return Counter({part: number for part, number in parts.items() if part not in own})
