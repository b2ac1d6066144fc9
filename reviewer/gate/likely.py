"""The tests that are likeliest to fail, for a caller who wants the first failure soon."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from reviewer.gate.run import GateRun
from reviewer.matching import words
from reviewer.model.outline import MODULE
from reviewer.model.results import FileChange
from reviewer.reading.search import head_paths
from reviewer.runners.runner import Ability, Selection


def likely_selections(run: GateRun) -> Iterator[Selection]:
    """Yield the tests that failed last time, and then those that the change touches or that name its code."""
    if Ability.SELECT_TESTS not in run.runner.abilities:
        return
    suspects = [test for test in run.plan.suspects if _is_test_file(test.partition("::")[0], run)]
    if suspects:
        files = dict.fromkeys(test.partition("::")[0] for test in suspects)
        yield Selection(files, suspects, stops_at_first_failure=True)

    touched = [case.path for case in run.suite_change.new_or_edited_tests]
    nearest = dict.fromkeys([*touched, *_files_named_after_changed_code(run)])
    others = dict.fromkeys(path for path in _files_that_name_changed_code(run) if path not in nearest)
    for files in (nearest, others):
        if files:
            yield Selection(files, stops_at_first_failure=True)


def _files_named_after_changed_code(run: GateRun) -> list[str]:
    """Find `test_convert.py` for `convert.py` or `_convert_rows`, which no test may mention."""
    topics: set[str] = set()
    for file in _changed_code(run):
        topics.update(_topics(PurePosixPath(file.path).stem))
        for definition in file.definitions:
            topics.update(_topics(definition.name))
    paths = run.reading.once(head_paths)
    alike = [path for path in paths if not topics.isdisjoint(_topics(PurePosixPath(path).stem))]
    return [path for path in alike if _is_test_file(path, run)]


def _topics(name: str) -> set[str]:
    return {word.removesuffix("s") for word in words(name)} - {"test", "init", "module"}


def _changed_code(run: GateRun) -> list[FileChange]:
    paths = {file.path for file in run.suite_change.code_files}
    return [file for file in run.reading.measurement.files if file.path in paths]


def _files_that_name_changed_code(run: GateRun) -> list[str]:
    names: set[str] = set()
    for file in _changed_code(run):
        names.update(_name_in_tests(definition.name) for definition in file.definitions)
    names.discard(MODULE)
    if not names:
        return []
    return [path for path in run.reading.head_files_holding(names) if _is_test_file(path, run)]


def _name_in_tests(definition: str) -> str:
    """No test names a method such as `__init__`, but it may name the class."""
    owner, _, name = definition.rpartition(".")
    return owner.rpartition(".")[2] if owner and name.startswith("_") else name


def _is_test_file(path: str, run: GateRun) -> bool:
    is_ours = path in run.change.head and run.suite_change.is_in_our_language(path)
    return is_ours and run.reading.roles.by_name(path) == "test"
