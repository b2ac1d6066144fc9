"""Running `setup_command` in a checkout, without letting it change what the user has installed."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.environment import for_tests
from reviewer.runners.process import Ended
from reviewer.runners.python.interpreter import Interpreter, describe_packages
from reviewer.runners.runner import SetupFailed
from reviewer.runners.workspace import Workspace

_NODE_INSTALL = re.compile(
    r"\b(npm|pnpm|yarn|bun)\b[^;&|\n]*\s(ci|clean-install|install|i|add|update|rebuild)(?![\w:-])"
    r"|\byarn(\s+--[\w-]+)*[ \t]*($|[;&|\n])"
)
# Each sends an installer to some other environment than the one that is active.
_INSTALL_PLACES = ("UV_PYTHON", "UV_SYSTEM_PYTHON", "PIP_PYTHON", "PIP_PREFIX", "PIP_TARGET", "PIP_USER")
_SHOWN_LINES = 3


class CommandFailed(SetupFailed):
    """Keeps the end of the output, of which the message has only the error."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def installs_node_packages(command: str) -> bool:
    return _NODE_INSTALL.search(command) is not None


def run_setup(
    command: str, place: Workspace, interpreter: Interpreter | None, copies: Sequence[Path], seconds: float
) -> Workspace:
    """Run the command at the checkout's root, and return the workspace in which the tests then run."""
    environ = {name: value for name, value in place.environ.items() if name not in _INSTALL_PLACES}
    environ["PWD"] = str(place.checkout)
    programs = [place.checkout / "node_modules" / ".bin"]
    for_the_tests = dict(place.environ)
    if interpreter:
        prefix = place.scratch / "environment"
        own_programs, site = _make_environment(prefix, interpreter, place)
        programs += [own_programs, interpreter.path.parent]
        environ["VIRTUAL_ENV"] = str(prefix)
        # The tests see what the command installs, after the checkout and before the user's packages.
        roots = for_the_tests.get("REVIEWER_IMPORT_ROOTS", "")
        for_the_tests["REVIEWER_IMPORT_ROOTS"] = f"{roots}{os.pathsep}{site}"
    environ["PATH"] = os.pathsep.join([*map(str, programs), environ.get("PATH", os.defpath)])

    before = _describe_installs(interpreter, copies)
    ended = replace(place, folder=place.checkout, environ=environ).run(command, seconds)
    for name, state in _describe_installs(interpreter, copies).items():
        if state != before[name]:
            raise ReviewerError(
                f"Your own install in {code(name)} changed while `setup_command` ran, and may now point at "
                "a checkout that is gone. Install your project there again. In `setup_command`, only build, "
                "or call the installer by its bare name, as in `pip install -e .` or `npm ci`."
            )
    if ended.exit_code != 0:
        raise CommandFailed(_describe_failure(ended, place), place.relative(ended.output_tail))
    return replace(place, environ=for_the_tests, setup_seconds=ended.seconds)


def _make_environment(prefix: Path, interpreter: Interpreter, place: Workspace) -> tuple[Path, Path]:
    """Make an environment that sees the user's packages. Installers write to it, and remove nothing outside.

    Return its folders for programs and for packages.
    """
    ended = place.run([interpreter.path, "-I", "-m", "venv", "--without-pip", prefix], 60)
    if ended.exit_code != 0:
        raise SetupFailed(f"no environment could be made for `setup_command`: {_last_lines(ended, place)}")
    site = next(prefix.rglob("site-packages"))
    lines = [f"import site; site.addsitedir({str(folder)!a})\n" for folder in interpreter.sites]
    (site / "users-packages.pth").write_text("".join(lines))
    programs = prefix / ("Scripts" if os.name == "nt" else "bin")
    # The user's own `pip` names the user's interpreter in its first line.
    launcher = f'#!/bin/sh\nexec {shlex.quote((programs / "python").as_posix())} -m pip "$@"\n'
    for name in ("pip", "pip3", "pip{}.{}".format(*interpreter.version)):
        (programs / name).write_bytes(os.fsencode(launcher))
        (programs / name).chmod(0o755)
    return programs, site


def _describe_installs(interpreter: Interpreter | None, copies: Sequence[Path]) -> dict[str, object]:
    installs: dict[str, object] = {}
    if interpreter:
        installs[str(interpreter.path.parent.parent)] = describe_packages(interpreter, for_tests(os.environ))
    for copy in copies:
        modules = copy / "node_modules"
        lent = [*modules.glob("[!.]*"), *modules.glob(".bin/*"), *modules.glob(".pnpm/*")]
        installs[str(modules)] = {path: path.lstat().st_mtime_ns for path in lent}
    return installs


def _describe_failure(ended: Ended, place: Workspace) -> str:
    if ended.stopped:
        return f"`setup_command` was stopped, as {ended.stopped}"
    return f"`setup_command` failed with {_last_lines(ended, place)}"


def _last_lines(ended: Ended, place: Workspace) -> str:
    lines = [line.strip() for line in place.relative(ended.output_tail).splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"\berror\b", line, re.IGNORECASE)]
    shown = errors[:1] or lines[-_SHOWN_LINES:]
    return code(" ".join(shown)) if shown else f"exit code {ended.exit_code}"
