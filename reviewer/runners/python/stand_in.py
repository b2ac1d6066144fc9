"""A virtual environment in the checkout, for commands such as `source venv/bin/activate && pytest`."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

_SETTINGS = "pyvenv.cfg"
_MAX_SCRIPT_BYTES = 64 * 1024


def lend_environments(working_copies: Sequence[Path], checkout: Path) -> None:
    """Give the checkout a stand-in for each environment at the top of a working copy, or a folder down.

    A stand-in sees the user's packages, and what is installed goes into it alone. Through a link,
    `uv run` or `pip install -e .` would point the user's own install at the checkout.
    """
    for copy in working_copies:
        for settings in (*copy.glob(f"*/{_SETTINGS}"), *copy.glob(f"*/*/{_SETTINGS}")):
            original = settings.parent
            target = checkout / original.relative_to(copy)
            has_place = target.parent.is_dir() and not target.parent.is_symlink()
            if has_place and not os.path.lexists(target) and (original / "bin").is_dir():
                _make_stand_in(original, target)


def _make_stand_in(original: Path, target: Path) -> None:
    (target / "bin").mkdir(parents=True)
    (target / ".gitignore").write_text("*\n")
    shutil.copyfile(original / _SETTINGS, target / _SETTINGS)
    for packages in original.glob("lib/*/site-packages"):
        own_packages = target / packages.relative_to(original)
        own_packages.mkdir(parents=True)
        (own_packages / "reviewer-lent.pth").write_text(f"import site; site.addsitedir({str(packages)!a})\n")
    for program in (original / "bin").iterdir():
        if program.is_file():
            _lend_program(program, original, target)


def _lend_program(program: Path, original: Path, target: Path) -> None:
    """Link to a program, or copy it if it is a script, which names its environment."""
    lent = target / "bin" / program.name
    if program.is_symlink() or not _is_script(program):
        lent.symlink_to(program.resolve())
        return
    script = program.read_bytes()
    for spelling in {original, original.resolve()}:
        script = script.replace(os.fsencode(spelling), os.fsencode(target))
    lent.write_bytes(script)
    shutil.copymode(program, lent)


def _is_script(program: Path) -> bool:
    return program.stat().st_size <= _MAX_SCRIPT_BYTES and b"\0" not in program.read_bytes()
