"""Holding a TypeScript solution to its task's `tsconfig.json`."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from reviewer.bench.task import Grade
from reviewer.prose import code
from reviewer.runners.workspace import Workspace

TSCONFIG = "tsconfig.json"
TSC = ".bin/tsc"
_ERROR = re.compile(r"^(?:(?P<path>.+)\(\d+,\d+\): )?error TS(?P<rule>\d+): .*", re.MULTILINE)
# The commonest errors of syntax.
_SYNTAX_RULES = {"1002", "1003", "1005", "1109", "1128", "1434"}


def with_types_checked(passed: Grade, place: Workspace, seconds: float, own_files: Collection[str]) -> Grade:
    """`own_files` are the task's, which the solver cannot change."""
    tsc = place.checkout / "node_modules" / TSC
    ended = place.run([tsc, "--project", TSCONFIG, "--noEmit", "--pretty", "false"], seconds)
    if ended.stopped:
        return replace(passed, status="timeout", reason=f"The type check was stopped: {ended.stopped}.")
    printed = place.relative(place.log.read_text(encoding="utf-8", errors="replace"))
    graded = replace(passed, output=f"{passed.output}\n{ended.output_tail}".strip())
    errors = list(_ERROR.finditer(printed))
    # Exercism's own tests have type errors that no solution can mend.
    faults = [error[0] for error in errors if _is_the_solvers(error["path"], own_files)]
    if faults:
        return replace(graded, status="fail", reason=f"The types are wrong: {code(faults[0])}")
    obstacles = [error[0] for error in errors if _stops_the_check(error)]
    if obstacles or (ended.exit_code and not errors):
        cause = obstacles[0] if obstacles else printed.strip()
        reason = f"tsc could not check the types: {code(cause)}. Install the `typescript` that the task uses."
        return replace(graded, status="error", reason=reason)
    return graded


def _is_the_solvers(path: str | None, own_files: Collection[str]) -> bool:
    return path is not None and path not in own_files and "node_modules/" not in path


def _stops_the_check(error: re.Match[str]) -> bool:
    """After an error of syntax or in its settings, tsc looks at no types."""
    return error["path"] in (None, TSCONFIG) or error["rule"] in _SYNTAX_RULES
