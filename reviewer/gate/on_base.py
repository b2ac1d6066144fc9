"""Finding the head's tests on the base."""

from collections.abc import Iterable
from typing import NamedTuple

from reviewer.gate.run import GateRun
from reviewer.runners.record import moved_id
from reviewer.runners.runner import Selection


class BaseTests(NamedTuple):
    # The base's id for each of the head's ids.
    ids: dict[str, str]
    # Their files on the base.
    paths: dict[str, None]

    @property
    def selection(self) -> Selection:
        return Selection(self.paths, list(self.ids.values()))


def find_on_base(tests: Iterable[str], run: GateRun) -> BaseTests:
    """Return those of these tests that the base may have too."""
    suite = run.suite_change
    found = BaseTests({}, {})
    for test in tests:
        case = run.record.collected.get(test)
        if case and case in suite.new_or_edited_tests and suite.is_new(case):
            continue
        path = run.record.path_of(test)
        # A report's paths may start from any folder.
        if not path or path not in run.change.head:
            found.ids[test] = test
            found.paths["."] = None
            continue
        base_path = suite.path_in_base(path)
        if base_path in run.change.base:
            found.ids[test] = moved_id(test, path, base_path)
            found.paths[base_path] = None
    return found
