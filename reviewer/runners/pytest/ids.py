"""Test ids that start at the repository's root. pytest's start at its `rootdir`, and so can collide."""

from dataclasses import replace
from typing import TypeVar

from reviewer.runners.python.monorepo import folders_above
from reviewer.runners.record import Record
from reviewer.runners.runner import Selection

T = TypeVar("T")


def with_pytests_ids(selection: Selection, folder: str) -> Selection:
    if selection.tests is None or folder == ".":
        return selection
    tests = []
    for test in selection.tests:
        tests += pytests_ids(test, folder)
    return selection._replace(tests=tests)


def pytests_ids(test: str, folder: str) -> list[str]:
    """Spell a test from every folder that could be the `rootdir`."""
    return [test.removeprefix(f"{root}/") for root in (folder, *folders_above(folder))]


def with_repositorys_ids(record: Record, folder: str) -> Record:
    if folder == ".":
        return record
    paths = {test: result.path for test, result in record.results.items()}
    for cases in (record.deselected, record.collected):
        paths.update({test: case.path for test, case in cases.items()})

    def full_id(test: str) -> str:
        file, separator, name = test.partition("::")
        path = paths.get(test)
        return f"{path}{separator}{name}" if path and path.endswith(f"/{file}") else test

    def renamed(by_test: dict[str, T]) -> dict[str, T]:
        return {full_id(test): value for test, value in by_test.items()}

    return replace(
        record,
        results=renamed(record.results),
        collected=renamed(record.collected),
        deselected=renamed(record.deselected),
        rewritten=renamed(record.rewritten),
        test_traces=renamed(record.test_traces),
        running=record.running and full_id(record.running),
    )
