"""Runs every check. Each is a module here with one function, `check(scene)`, that yields findings."""

from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple

from reviewer.checks.grading import grade, is_off_everywhere
from reviewer.checks.names import STATIC_CHECKS
from reviewer.checks.scene import Scene
from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.results import SEVERITIES, Finding


class Checked(NamedTuple):
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]


def run_checks(scene: Scene, from_tests: Iterable[Finding] = ()) -> Checked:
    findings, notes = list(from_tests), []
    for name, module in STATIC_CHECKS.items():
        if is_off_everywhere(name, scene.settings):
            continue
        try:
            findings += import_module(f"reviewer.checks.{module}").check(scene)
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
