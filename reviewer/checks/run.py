"""Runs every check. Each is a module here with one function, `check(scene)`, that yields findings."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from reviewer.checks.grading import grade, is_off_everywhere
from reviewer.checks.names import STATIC_CHECKS
from reviewer.checks.scene import Scene
from reviewer.cores import spread
from reviewer.errors import ReviewerError
from reviewer.prose import code, count
from reviewer.results import SEVERITIES, Finding
from reviewer.units.languages import LANGUAGES

# For each changed file, where most checks cost 1.
_COSTS = {"undefined-name": 6, "stale-caller": 10}
_COST_WORTH_A_PROCESS = 100
# A helper ends up with its own copy of the syntax trees.
_MAX_SHARED_FILES = 300


class Checked(NamedTuple):
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]


def run_checks(scene: Scene, from_tests: Iterable[Finding] = ()) -> Checked:
    wanted = [
        (name, module) for name, module in _modules(scene) if not is_off_everywhere(name, scene.settings)
    ]
    files = len(scene.python_files) if len(scene.python_files) <= _MAX_SHARED_FILES else 0
    weights = [files * _COSTS.get(name, 1) / _COST_WORTH_A_PROCESS for name, _ in wanted]
    # Every process would otherwise parse them anew. A failure comes again in the checks, which report it.
    with suppress(Exception):
        scene.edits()
    done = spread(lambda check: _run(*check, scene), wanted, weights)
    findings = [*from_tests, *(finding for checked in done for finding in checked.findings)]
    graded = sorted(grade(findings, scene), key=lambda finding: SEVERITIES.index(finding.severity))
    notes = [note for checked in done for note in checked.notes]
    if scene.unread_files:
        notes.append(
            f"The checks left out {count(scene.unread_files, 'Python file')}: this change is too large."
        )
    return Checked(tuple(graded), tuple(notes))


def _run(name: str, module: str, scene: Scene) -> Checked:
    try:
        return Checked(tuple(import_module(module).check(scene)), ())
    except ReviewerError as error:
        note = f"The check `{name}` stopped: {error}"
    except OSError:
        raise
    except RecursionError:
        note = f"The check `{name}` stopped at code that is nested too deeply."
    except Exception as error:
        # The rest of the review is still worth having.
        note = f"The check `{name}` stopped at a bug in reviewer: {code(repr(error))}."
    return Checked((), (note,))


def _modules(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each check's name with its module, and again with that of each language that has its own."""
    entries = dict.fromkeys(language.checks for language in LANGUAGES if language.checks)
    tables = [import_module(entry).checks_for(scene) for entry in entries]
    for name, module in STATIC_CHECKS.items():
        yield name, f"reviewer.checks.{module}"
        yield from ((name, table[name]) for table in tables if name in table)
