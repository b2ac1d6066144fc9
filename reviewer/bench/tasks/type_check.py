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
# A package, its types or its globals are not installed.
_NOT_INSTALLED = {"2304", "2307", "2580", "2582", "2591", "2593", "7016"}
_SYNTAX_RULE = re.compile(r"1\d{3}")


def with_types_checked(passed: Grade, place: Workspace, seconds: float, own_files: Collection[str]) -> Grade:
    """`own_files` are the task's, which the solver cannot change."""
    tsc = place.checkout / "node_modules" / TSC
    ended = place.run([tsc, "--project", TSCONFIG, "--noEmit", "--pretty", "false"], seconds)
    if ended.stopped:
        return replace(passed, status="timeout", reason=f"The type check was stopped: {ended.stopped}.")
    printed = place.relative(place.log.read_text(encoding="utf-8", errors="replace"))
    graded = replace(passed, output=f"{passed.output}\n{ended.output_tail}".strip())
    errors = list(_ERROR.finditer(printed))
    obstacles = [error[0] for error in errors if _stops_the_check(error)]
    if obstacles or (ended.exit_code and not errors):
        cause = obstacles[0] if obstacles else printed.strip()
        reason = f"tsc could not check the types: {code(cause)}. Install the `typescript` that the task uses."
        return replace(graded, status="error", reason=reason)

    # Where the task's own file lacks a package, its other errors may follow from that.
    excused = {error["path"] for error in errors if error["rule"] in _NOT_INSTALLED} & set(own_files)
    for error in errors:
        if error["path"] not in excused and "node_modules/" not in error["path"]:
            return replace(graded, status="fail", reason=f"The types are wrong: {code(error[0])}")
    return graded


def _stops_the_check(error: re.Match[str]) -> bool:
    """After an error in its settings, or in a package's syntax, tsc looks at no types."""
    if error["path"] in (None, TSCONFIG):
        return True
    return "node_modules/" in error["path"] and bool(_SYNTAX_RULE.fullmatch(error["rule"]))
