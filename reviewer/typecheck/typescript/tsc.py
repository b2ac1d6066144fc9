"""Running the project's own `tsc`, and reading what it prints."""

import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.environment import for_tests
from reviewer.runners.node.packages import program_folders
from reviewer.typecheck.background import Background
from reviewer.typecheck.fault import Diagnostic

_DIAGNOSTIC = re.compile(r"(?:(.+)\((\d+),(\d+)\): )?error TS(\d+): (.*)")
# After an error of syntax or of its settings, tsc looks at no types. These are the commonest.
_SYNTAX_ERRORS = {"1002", "1003", "1005", "1109", "1127", "1128", "1160", "1161", "1185", "1434", "17008"}


class Compiled(NamedTuple):
    diagnostics: list[Diagnostic]
    paths: set[str]


def find_tsc(folder: Path, config: str) -> str | None:
    programs = program_folders((folder / config).parent, folder)
    return shutil.which("tsc", path=os.pathsep.join(map(str, programs)))


def start_tsc(program: str, folder: Path, config: str, deadline: float, stack: ExitStack) -> Background:
    command = [program, "--project", f"./{config}", "--noEmit", "--listFiles", "--pretty", "false"]
    return Background(command, folder, for_tests(os.environ), deadline, stack)


def result_of(run: Background, folder: Path) -> Compiled:
    """Raise ReviewerError if tsc did not get as far as the types."""
    exit_code, output = run.wait()
    output = output.replace(f"{folder.as_posix()}/", "")
    compiled = Compiled([], set())
    for printed in output.splitlines():
        match = _DIAGNOSTIC.fullmatch(printed)
        if match is None:
            compiled.paths.add(printed)
            continue
        path, line, column, rule, message = match.groups()
        # A file that only lists other projects has no inputs of its own.
        if rule in ("18002", "18003"):
            return compiled
        if path is None or path.endswith(".json") or rule in _SYNTAX_ERRORS:
            raise ReviewerError(f"tsc stopped at {code(printed, 200)}")
        if "node_modules/" not in path and not path.startswith("../"):
            text = _line_of(folder / path, int(line))
            compiled.diagnostics.append(Diagnostic(path, int(line), int(column), rule, message, text=text))
    if exit_code != 0 and "error TS" not in output:
        detail = output.strip() or f"exit status {exit_code}"
        raise ReviewerError(f"tsc failed: {code(detail, 200)}")
    return compiled


def _line_of(file: Path, number: int) -> str:
    lines = file.read_text("utf-8-sig", "replace").split("\n")
    return lines[number - 1].strip() if number <= len(lines) else ""
