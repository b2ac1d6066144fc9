"""The suites that the settings name under `[[suites]]`."""

from dataclasses import replace

from reviewer import globs
from reviewer.reading.reading import Reading
from reviewer.runners.command import Command
from reviewer.runners.runner import RunnerOptions, Suite


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite]:
    """Return each suite whose globs match a changed file. A command or report that is given wins."""
    if options.junit or options.command_writes_junit:
        return []
    suites = []
    for setting in reading.settings.suites:
        matches = globs.matcher(setting.paths)
        covers = tuple(file.path for file in reading.files if matches(file.path))
        # A file that moves out can break the suite, which no longer speaks for it.
        loses_a_file = any(matches(file.old_path) for file in reading.files)
        if covers or loses_a_file:
            reports = (setting.junit,) if setting.junit else ()
            suites.append(Suite(Command(reading, setting.command, reports, options.python), covers))
    return suites


def left_over(reading: Reading, suites: list[Suite]) -> Reading:
    """Return the change without the files that these suites cover, for the other discoveries."""
    covered: set[str] = set()
    for suite in suites:
        covered.update(suite.covers)
    if not covered:
        return reading
    files = [file for file in reading.files if file.path not in covered]
    changed = tuple(file for file in reading.change.files if file.path not in covered)
    change = replace(reading.change, files=changed)
    return Reading(change, reading.settings, reading.roles, reading.language_of, files, reading.measurement)
