"""Killing many mutants in one pytest process."""

import json
from collections.abc import Sequence
from dataclasses import replace

from reviewer.runners.pytest.ids import pytests_ids
from reviewer.runners.pytest.run import run_pytest
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.runner import Screening, Selection
from reviewer.runners.workspace import Workspace


def screen_mutants(
    place: Workspace,
    interpreter: Interpreter,
    seconds: float,
    selection: Selection,
    screenings: Sequence[Screening],
) -> list[int]:
    """Return the positions of the mutants that a test killed."""
    project = place.folder.relative_to(place.checkout).as_posix()
    orders = []
    for mutant, seconds_by_test in screenings:
        limits = {}
        for test, limit in seconds_by_test.items():
            limits.update(dict.fromkeys(pytests_ids(test, project), limit))
        order = {
            "path": str(place.checkout / mutant.path),
            "span": mutant.span,
            "replacement": mutant.replacement,
            "seconds_by_test": limits,
        }
        orders.append(order)
    folder = place.new_folder()
    (folder / "mutants.json").write_text(json.dumps(orders))
    killed = folder / "killed"
    killed.touch()
    place = replace(place, environ={**place.environ, "REVIEWER_SCREENING": str(folder)})
    run_pytest(place, interpreter, seconds, selection, plugin="reviewer_screening_plugin")
    return [int(line) for line in killed.read_text().split()]
