"""The list of what applied to a change and was not done."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from reviewer.git.change import Change
from reviewer.limits import MAX_NEW_FILE_BYTES
from reviewer.matching import grouped
from reviewer.model.results import Incomplete, Measurement
from reviewer.prose import code

UNMEASURED = "measuring and checking"
NOT_COVERED = "no suite that ran covers that code"

# Reasons that the tests' own line gives already.
TESTS_FAIL = "tests fail"
NOT_ALL_RAN = "not all tests ran"
UNCONFIRMED = "the tests are unconfirmed"
TAMPERED = "the results of the run cannot be trusted"
SUITE_TOO_SLOW = "the whole suite is not known to fit in `extra_run_timeout`; `--coverage` needs no run"
_STANDING_LIMIT = re.compile(r"`\w+` is off|reviewer cannot [a-z ]+ with .+|only the [\d,]+ files nearest .+")


def setting_is_off(name: str) -> str:
    return f"`{name}` is off"


def runner_cannot(ability: str, runner: str) -> str:
    return f"reviewer cannot {ability} with {runner}"


def type_check_of(language: str) -> str:
    return f"checking references and calls in {language}"


def lacks_ability(entry: Incomplete) -> bool:
    return entry.why.startswith("reviewer cannot ")


def is_routine(entry: Incomplete) -> bool:
    """Whether an entry is no news. Its words decide, so that a review read from JSON shows the same."""
    if entry.why in (TESTS_FAIL, NOT_ALL_RAN, UNCONFIRMED, TAMPERED, SUITE_TOO_SLOW):
        return True
    is_suite = entry.what.startswith(("running tests", "running the tests"))
    return not is_suite and _STANDING_LIMIT.fullmatch(entry.why) is not None


def unmeasured_files(measurement: Measurement) -> Iterator[Incomplete]:
    for file in measurement.files:
        if file.unmeasured and file.role not in ("generated", "vendored"):
            yield Incomplete(what=UNMEASURED, why=file.unmeasured, paths=(file.path,))


def files_left_out(change: Change) -> Iterator[Incomplete]:
    if change.too_large:
        why = f"a new file may have {MAX_NEW_FILE_BYTES // 2**20} MiB; `git add` it, or ignore it"
        yield Incomplete(what="reading the uncommitted work", why=why, paths=change.too_large)


def merged(*entries: Incomplete) -> tuple[Incomplete, ...]:
    """Say each thing once, with all of its files."""
    result = []
    for alike in grouped(entries, lambda entry: (entry.what, entry.why)):
        paths = dict.fromkeys(path for entry in alike for path in entry.paths)
        result.append(replace(alike[0], paths=tuple(paths)))
    return tuple(result)


def describe_crash(error: Exception) -> str:
    return f"it stopped at a bug in reviewer: {code(repr(error))}"
