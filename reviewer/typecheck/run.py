"""Running the type checkers that a change calls for, beside its tests. One that fails costs only itself."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from reviewer.errors import ReviewerError
from reviewer.findings import incomplete
from reviewer.gate.plan import TestPlan
from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.typecheck.fault import TypeCheck

_CHECKS = ("bad-reference", "bad-call")


class TypeCheckers:
    """They start at once, and are ended with `stack` at the latest."""

    def __init__(self, reading: Reading, plan: TestPlan | None, stack: ExitStack) -> None:
        self._result = TypeCheck()
        self._running: list[tuple[str, Callable[[TypeCheck], None]]] = []
        if all(reading.settings.checks.get(name) == "off" for name in _CHECKS):
            return
        deadline = plan.deadline if plan else math.inf
        if _changes_code_in("python", reading):
            from reviewer.typecheck.python.checker import PythonChecker

            with self._failure_listed("Python"):
                python = PythonChecker(reading, plan if _runs_code(plan) else None, deadline, stack)
                self._running.append(("Python", python.finish))
        if _changes_code_in("typescript", reading) and _runs_code(plan):
            from reviewer.typecheck.typescript.checker import TypeScriptChecker

            with self._failure_listed("TypeScript"):
                typescript = TypeScriptChecker(reading, deadline, stack)
                self._running.append(("TypeScript", typescript.finish))

    def finish(self) -> TypeCheck:
        for language, finish in self._running:
            with self._failure_listed(language):
                finish(self._result)
        return self._result

    @contextmanager
    def _failure_listed(self, language: str) -> Iterator[None]:
        try:
            yield
            return
        except ReviewerError as error:
            why = str(error)
        except OSError as error:
            why = f"its files could not be written: {code(error.strerror or str(error))}"
        except RecursionError:
            why = "some code is nested too deeply"
        except Exception as error:
            why = incomplete.describe_crash(error)
        self._result.incomplete.append(Incomplete(what=incomplete.type_check_of(language), why=why))


def _changes_code_in(family: str, reading: Reading) -> bool:
    for file in reading.files:
        if file.family != family or not file.is_handwritten or reading.roles.is_sample(file.path):
            continue
        if file.comparison and (file.status != "modified" or not file.comparison.same_tree):
            return True
    return False


def _runs_code(plan: TestPlan | None) -> bool:
    if plan is None:
        return False
    return not plan.junit or plan.command_writes_junit or plan.runs_beside
