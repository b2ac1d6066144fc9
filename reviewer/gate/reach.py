"""Which of the base's tests a change edits, removes or gives other surroundings."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from reviewer.gate.suite_change import SuiteChange
from reviewer.reading.source import SourceFile

# Files and folders, each with the bare names of the tests there. None stands for all of them.
Reach = dict[str, Sequence[str] | None]


def affected_old_tests(suite: SuiteChange) -> Reach:
    if len({*suite.test_files, *suite.settings_files}) == len(suite.change.files):
        # With the base's tests put back, this would be the base.
        return {}
    reach: Reach = {}
    helpers = []
    for file in suite.test_files:
        if file.old.blob is None or file in suite.steering_files:
            continue
        if not suite.tests_in(file.old):
            if not _is_only_renamed(file) and suite.changes_support(file):
                helpers.append(file.old_path)
        elif suite.changes_support(file):
            reach[file.old_path] = None
        else:
            names = _edited_or_removed(file, suite)
            if names:
                reach[file.old_path] = names
    modules = _test_modules_of_base(suite) if helpers else {}
    for helper in helpers:
        reach.update(dict.fromkeys(_users_of(helper, modules, suite)))
    for file in suite.steering_files:
        reach[str(PurePosixPath(file.path).parent)] = None
    return reach


def _is_only_renamed(file: SourceFile) -> bool:
    return bool(file.old.blob and file.new.blob and file.old.blob.oid == file.new.blob.oid)


def _edited_or_removed(file: SourceFile, suite: SuiteChange) -> list[str]:
    now = suite.tests_in(file.new)
    names = []
    for name, test in suite.tests_in(file.old).items():
        if name not in now or now[name].code != test.code:
            names.append(name.rpartition(".")[2])
    return names


def _test_modules_of_base(suite: SuiteChange) -> dict[str, bytes]:
    modules = {}
    for path, blob in suite.change.base.blobs():
        if suite.is_in_our_language(path) and suite.reading.roles.by_name(path) == "test":
            modules[path] = blob.data
    return modules


def _users_of(helper: str, modules: dict[str, bytes], suite: SuiteChange) -> list[str]:
    """Return the test files that name a helper or data file, or else the folder of tests around it."""
    stem = PurePosixPath(helper).stem
    users = [path for path, content in modules.items() if stem in path or stem.encode() in content]
    users = [path for path in users if path != helper]
    if users and all(suite.tests_in(suite.reading.version(suite.change.base, path)) for path in users):
        return users
    for folder in reversed(PurePosixPath(helper).parents):
        if suite.reading.roles.by_name(f"{folder}/x") == "test":
            has_modules = any(path.startswith(f"{folder}/") for path in modules)
            return [str(folder)] if has_modules else ["."]
    return ["."]
