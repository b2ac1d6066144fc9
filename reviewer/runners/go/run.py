"""One run of `go test` in a module."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.go.coverage import Coverage
from reviewer.runners.go.events import Events, id_of
from reviewer.runners.go.packages import LIST_COMMAND, Package, read_packages
from reviewer.runners.process import Ended
from reviewer.runners.record import Record, Result
from reviewer.runners.runner import Selection
from reviewer.runners.workspace import Workspace

# A longer pattern might not fit in one argument.
_MAX_PATTERN = 20_000


class _Chosen(NamedTuple):
    package: Package
    # The test functions to run.
    functions: list[str]
    # The test files that were asked for by name.
    files: list[str]


def run_module(reading: Reading, place: Workspace, seconds: float, selection: Selection) -> Record:
    listed = place.run(LIST_COMMAND, seconds)
    if listed.exit_code != 0:
        return _could_not_start(listed, place)
    packages = read_packages(place)
    chosen = _choose(packages, selection)
    if selection.list_only or not chosen:
        record = Record(ended=listed)
        for package, functions, _ in chosen:
            record.collected.update({id_of(package, name): package.functions[name] for name in functions})
        return record

    place = replace(place, setup_seconds=listed.seconds)
    coverage = Coverage(reading, place, packages, selection.traced or {})
    record = _test(place, seconds, chosen, selection, coverage.flags)
    assert record.ended
    has_failed_test = any(test in record.collected for test in record.having("failed"))
    is_in_doubt = bool(coverage.flags and record.ended.exit_code and not has_failed_test)
    if is_in_doubt:
        # Coverage rewrites the code, and may be what failed to build.
        record = _test(replace(place, setup_seconds=record.ended.seconds), seconds, chosen, selection, [])
    coverage.add_to(record, is_usable=not is_in_doubt)
    return record


def _could_not_start(ended: Ended, place: Workspace) -> Record:
    if ended.stopped:
        return Record(ended=ended, gap=ended.stopped)
    lines = place.relative(ended.output_tail).splitlines()
    error = " ".join(line.strip() for line in lines if not line.startswith("go: downloading"))
    gap = f"`go` cannot load the module: {code(error)}"
    return Record(ended=ended, gap=gap, setup_failure=Result("failed", error))


def _test(
    place: Workspace, seconds: float, chosen: Sequence[_Chosen], selection: Selection, flags: Sequence[str]
) -> Record:
    # With a count, no result comes from Go's cache.
    command = ["go", "test", "-json", "-count=1", *flags]
    if selection.paths is None and selection.tests is None:
        command.append("./...")
    else:
        command += [*_pattern(chosen), *(each.package.name for each in chosen)]
    ended = place.run(command, seconds)

    record = Record(ended=ended)
    events = Events(place, was_stopped=ended.stopped is not None)
    for package, functions, files in chosen:
        events.add_to(record, package, functions, files)
    if ended.stopped:
        record.gap = ended.stopped
    elif ended.exit_code and not record.results:
        return _could_not_start(ended._replace(output_tail=events.own_words), place)
    record.exit_code_overwritten = ended.exit_code == 0 and bool(record.having("failed"))
    _keep_chosen(record, chosen, selection)
    return record


def _pattern(chosen: Sequence[_Chosen]) -> list[str]:
    names: set[str] = set()
    for each in chosen:
        names.update(each.functions)
    pattern = "|".join(sorted(names))
    return [f"-run=^({pattern})$"] if len(pattern) <= _MAX_PATTERN else []


def _keep_chosen(record: Record, chosen: Sequence[_Chosen], selection: Selection) -> None:
    """One pattern serves all packages, and so may have run a test's namesakes too."""
    if selection.paths is None and selection.tests is None:
        return
    wanted: set[tuple[str, str]] = set()
    for package, functions, _ in chosen:
        wanted.update((package.folder, name) for name in functions)
    for test, case in list(record.collected.items()):
        if (_folder_of(case.path), _function_of(test)) not in wanted:
            del record.collected[test]
            record.results.pop(test, None)


def _choose(packages: Sequence[Package], selection: Selection) -> list[_Chosen]:
    paths = {".": None} if selection.paths is None else selection.paths
    chosen = []
    for package in packages:
        is_whole = any(PurePosixPath(package.folder).is_relative_to(path) for path in paths)
        files = [path for path in paths if _folder_of(path) == package.folder and path.endswith(".go")]
        if not is_whole and not files:
            continue
        functions = set(package.functions) if is_whole else set()
        for path in files:
            functions.update(_functions_for(path, paths[path], package))
        if selection.tests is not None:
            here = [test for test in selection.tests if _folder_of(test.partition("::")[0]) == package.folder]
            functions.intersection_update(map(_function_of, here))
            if not here and not files:
                continue
        in_order = [name for name in package.functions if name in functions]
        chosen.append(_Chosen(package, in_order, [path for path in files if path in package.test_files]))
    return chosen


def _functions_for(path: str, names: Sequence[str] | None, package: Package) -> list[str]:
    """Return the functions that run these tests of a file."""
    cases = [case for case in package.cases.values() if case.path == path]
    if names is not None:
        cases = [case for case in cases if case.name.rpartition(".")[2] in names]
    functions = [case.name.partition("/")[0] for case in cases]
    # Any function may be the one that starts a suite's methods.
    if any(name not in package.functions for name in functions):
        return list(package.functions)
    return functions


def _folder_of(path: str) -> str:
    return str(PurePosixPath(path).parent)


def _function_of(test: str) -> str:
    return test.partition("::")[2].partition("/")[0]
