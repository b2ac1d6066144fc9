"""Runs every check. Each is a module here with one function, `check(scene)`, that yields findings."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

from reviewer.checks.grading import grade, is_off_everywhere
from reviewer.checks.names import STATIC_CHECKS
from reviewer.checks.scene import Scene
from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.results import SEVERITIES, Finding
from reviewer.units.languages import LANGUAGES


class Checked(NamedTuple):
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Syntax trees hold no cycles, and looking through them for some takes a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def run_checks(scene: Scene, from_tests: Iterable[Finding] = ()) -> Checked:
    findings, notes = list(from_tests), []
    for name, module in _modules(scene):
        if is_off_everywhere(name, scene.settings):
            continue
        try:
            findings += import_module(module).check(scene)
        except ReviewerError as error:
            notes.append(f"The check `{name}` stopped: {error}")
        except OSError:
            raise
        except RecursionError:
            notes.append(f"The check `{name}` stopped at code that is nested too deeply.")
        except Exception as error:
            # The rest of the review is still worth having.
            notes.append(f"The check `{name}` stopped at a bug in reviewer: {code(repr(error))}.")
    graded = sorted(grade(findings, scene), key=lambda finding: SEVERITIES.index(finding.severity))
    return Checked(tuple(graded), tuple(notes))


def _modules(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each check's name with its module, and again with that of each language that has its own."""
    entries = dict.fromkeys(language.checks for language in LANGUAGES if language.checks)
    tables = [import_module(entry).checks_for(scene) for entry in entries]
    for name, module in STATIC_CHECKS.items():
        yield name, f"reviewer.checks.{module}"
        yield from ((name, table[name]) for table in tables if name in table)
