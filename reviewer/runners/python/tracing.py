"""Recording which changed statements a run executes, and under which tests."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reviewer.model.unmeasurable import Unmeasurable
from reviewer.runners.python.injected.tracing import AT_IMPORT, MARKS, MISSED, RAN, SHARED, VARIABLE
from reviewer.runners.python.statements import statements_for_tests
from reviewer.runners.record import Record, Statement, TestTrace, Traced
from reviewer.runners.workspace import Workspace

_NOT_STARTED = "Python did not load reviewer's `sitecustomize`"
_OTHER_COMPILER = "the tests compile it in a way of their own, without reviewer's probes"
# These translate a function's bytecode, and would fail on a probe.
_READS_BYTECODE = re.compile(rb"^\s*(?:from|import) numba\b|\btorch\.compile\b", re.MULTILINE)


class Tracing:
    """Run the tests in `place`, then call `add_to` with their record."""

    def __init__(self, place: Workspace, lines_by_path: Mapping[str, Sequence[int]]) -> None:
        self._statements: list[tuple[str, Statement]] = []
        self._untraced: dict[str, str] = {}
        for path, lines in lines_by_path.items():
            # Stubs never run.
            if not path.endswith(".pyi"):
                self._add_statements(path, (place.checkout / path).read_bytes(), set(lines))

        self._folder = place.new_folder()
        places = [(str(place.checkout / path), each.line, each.column) for path, each in self._statements]
        orders = {"checkout": str(place.checkout), "statements": places}
        (self._folder / "orders.json").write_text(json.dumps(orders))
        (self._folder / "marks").write_bytes(bytes(len(places) * MARKS))
        self.place = place
        if places:
            self.place = replace(place, environ={**place.environ, VARIABLE: str(self._folder)})

    def _add_statements(self, path: str, source: bytes, lines: set[int]) -> None:
        if _READS_BYTECODE.search(source):
            self._untraced[path] = "it uses a compiler that reads bytecode"
            return
        try:
            statements = statements_for_tests(source)
        except Unmeasurable:
            self._untraced[path] = "the file cannot be parsed"
            return
        for statement in statements:
            if not lines.isdisjoint(range(statement.line, statement.last_line + 1)):
                self._statements.append((path, statement))

    def add_to(self, record: Record) -> None:
        record.untraced = dict(self._untraced)
        logs = list(self._folder.glob("tests-*.jsonl"))
        all_marks = (self._folder / "marks").read_bytes()
        for number, (path, statement) in enumerate(self._statements):
            marks = all_marks[number * MARKS : (number + 1) * MARKS]
            if marks[MISSED] or not logs:
                record.untraced[path] = _OTHER_COMPILER if logs else _NOT_STARTED
            traced = Traced(
                path,
                statement,
                has_run=bool(marks[RAN]),
                at_import=bool(marks[AT_IMPORT]),
                is_shared=bool(marks[SHARED]),
            )
            record.traced.append(traced)
        for log in logs:
            # A killed process may leave its last line unfinished.
            for line in log.read_bytes().split(b"\n")[:-1]:
                test, *facts = json.loads(line)
                record.test_traces[self.place.relative(test)] = TestTrace(*facts)
