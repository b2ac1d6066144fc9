"""Running ty, and reading what it prints. It sees Python source and our settings, and nothing else."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.python.interpreter import Interpreter
from reviewer.typecheck.background import Background
from reviewer.typecheck.fault import Diagnostic

# Without an environment, the project's Python is not known.
_ASSUMED_VERSION = (3, 14)
_KNOWN_VERSIONS = ((3, 7), (3, 15))
# Only this format has both the whole message and the notes on unions.
_DIAGNOSTIC = re.compile(r"::\w+ title=ty \((?P<rule>[\w-]+)\)[^:]*::(?P<path>.+?):(\d+):(\d+): \1: (.*)")
_REMEDY = "Run `pip install --force-reinstall ty`, or turn the checks `bad-reference` and `bad-call` off."


class Ty:
    def __init__(self, scratch: Path, interpreter: Interpreter | None, deadline: float, stack: ExitStack):
        self.folder = scratch / "sources"
        self.folder.mkdir()
        self._scratch = scratch
        self._interpreter = interpreter
        self._deadline = deadline
        self._stack = stack

    def start(self, paths: Sequence[str], roots: Sequence[str]) -> Background:
        try:
            from ty import find_ty_bin

            program = find_ty_bin()
        except (ImportError, OSError) as error:
            raise ReviewerError(f"ty did not start: {code(str(error))}. {_REMEDY}") from error
        arguments = self._scratch / "arguments"
        arguments.write_text("".join(f"./{path}\n" for path in paths), encoding="utf-8")
        command = [program, "check", "--config-file", str(self._write_settings(roots))]
        command += ["--output-format=github", "--exit-zero", "--no-respect-ignore-files", f"@{arguments}"]
        # The tests need the other cores.
        environ = {"TY_MAX_PARALLELISM": "2", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
        return Background(command, self.folder, environ, self._deadline, self._stack)

    def _write_settings(self, roots: Sequence[str]) -> Path:
        oldest, newest = _KNOWN_VERSIONS
        version = self._interpreter.version if self._interpreter else _ASSUMED_VERSION
        major, minor = min(max(version, oldest), newest)
        environment = {
            "root": [f"./{root}" for root in roots if (self.folder / root).is_dir()],
            "python": str(self._interpreter.path if self._interpreter else self._empty_environment()),
            "python-version": f"{major}.{minor}",
            "python-platform": "all",
        }
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in environment.items()]
        settings = self._scratch / "ty.toml"
        settings.write_text("\n".join(["[environment]", *lines]), encoding="utf-8")
        return settings

    def _empty_environment(self) -> Path:
        """Given none, ty would take the one that it is installed in."""
        prefix = self._scratch / "environment"
        for packages in ("lib/python3.14/site-packages", "Lib/site-packages"):
            (prefix / packages).mkdir(parents=True, exist_ok=True)
        return prefix


def diagnostics_of(run: Background) -> list[Diagnostic]:
    exit_code, output = run.wait()
    if exit_code != 0:
        detail = output.strip() or f"exit status {exit_code}"
        raise ReviewerError(f"ty failed: {code(detail)}")
    diagnostics = []
    for printed in output.split("\n"):
        match = _DIAGNOSTIC.match(printed.rstrip())
        if match is None:
            continue
        rule, path, line, column, text = map(unquote, match.groups())
        message, _, notes = text.partition("\n")
        diagnostics.append(Diagnostic(Path(path).as_posix(), int(line), int(column), rule, message, notes))
    return diagnostics
