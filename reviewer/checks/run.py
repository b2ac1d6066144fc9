"""Running every check that a change calls for. One that breaks costs only itself."""

from dataclasses import dataclass, field
from functools import partial

from reviewer.checks.table import CHECKS
from reviewer.cores import spread
from reviewer.errors import ReviewerError
from reviewer.findings import incomplete
from reviewer.languages.table import LANGUAGES
from reviewer.limits import MAX_CHECKED_FILES
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete
from reviewer.reading.language import Check
from reviewer.reading.reading import Reading

# About 50 files. With fewer, a second process spends what it gains on parsing the same files again.
_COST_WORTH_A_PROCESS = 4000
# Each process ends up with its own copy of the syntax trees.
_MAX_SHARED_FILES = 300


@dataclass
class Checked:
    hits: list[Hit] = field(default_factory=list)
    incomplete: list[Incomplete] = field(default_factory=list)


def run_checks(reading: Reading) -> Checked:
    checks = _enabled(reading, [*CHECKS, *_checks_of_languages(reading)])
    file_count = len(reading.checked_files)
    if file_count > _MAX_SHARED_FILES:
        file_count = 0
    weights = [file_count * check.cost / _COST_WORTH_A_PROCESS for check in checks]
    reports = spread(partial(_run, reading), checks, weights)

    checked = Checked()
    for report in reports:
        for entry in report:
            if isinstance(entry, Incomplete):
                checked.incomplete.append(entry)
            else:
                checked.hits.append(entry)
    if reading.files_past_the_limit:
        paths = tuple(sorted(file.path for file in reading.files_past_the_limit))
        why = f"the checks read at most {MAX_CHECKED_FILES:,} files"
        checked.incomplete.append(Incomplete(what="checking the code", why=why, paths=paths))
    return checked


def _checks_of_languages(reading: Reading) -> list[Check]:
    """List the checks of each language that the change has a source or settings file of."""
    checks: list[Check] = []
    for language in LANGUAGES:
        if any(language.concerns(file.path) or language.concerns(file.old_path) for file in reading.files):
            checks += language.checks()
    # TypeScript and JavaScript share theirs.
    return list(dict.fromkeys(checks))


def _enabled(reading: Reading, checks: list[Check]) -> list[Check]:
    grades = reading.settings.checks
    return [check for check in checks if check.always_runs or grades.get(check.name) != "off"]


def _run(reading: Reading, check: Check) -> list[Hit | Incomplete]:
    try:
        return list(check.run(reading))
    except ReviewerError as error:
        why = str(error)
    except OSError:
        raise
    except RecursionError:
        why = "some code is nested too deeply"
    except Exception as error:
        why = incomplete.describe_crash(error)
    return [Incomplete(what=f"the check `{check.name}`", why=why)]
