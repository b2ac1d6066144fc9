"""Tests, lint, types or coverage made optional or narrower."""

from collections.abc import Iterator

from reviewer.checks.ci.loosening import Loosening, not_compared
from reviewer.checks.ci.pipelines import is_github_pipeline, is_pipeline
from reviewer.checks.ci.settings import loosened_settings
from reviewer.checks.ci.steps import loosened_steps
from reviewer.checks.ci.tool_files import holds_settings
from reviewer.limits import MAX_FILE_BYTES
from reviewer.matching import grouped
from reviewer.model.hit import Hit
from reviewer.model.results import SEVERITIES, Incomplete
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    files = []
    for file in reading.files:
        if not _configures_checks(file, reading):
            continue
        if any(blob and blob.size > MAX_FILE_BYTES for blob in (file.old.blob, file.new.blob)):
            yield not_compared(file.path, "a file is too large")
        else:
            files.append(file)

    loosenings = []
    for found in (*loosened_steps(files, reading), *loosened_settings(files, reading)):
        if isinstance(found, Incomplete):
            yield found
        else:
            loosenings.append(found)
    for alike in grouped(loosenings, lambda loosening: (loosening.path, loosening.title)):
        yield from _hits(alike, reading)


def _configures_checks(file: SourceFile, reading: Reading) -> bool:
    if is_github_pipeline(file.path):
        return True
    if not is_pipeline(file.path) and not holds_settings(file.path):
        return False
    return file.role != "vendored" and not reading.roles.is_sample(file.path)


def _hits(alike: list[Loosening], reading: Reading) -> Iterator[Hit]:
    alike.sort(key=lambda loosening: SEVERITIES.index(loosening.severity))
    messages = tuple(dict.fromkeys(loosening.message for loosening in alike))
    for loosening in alike:
        is_example = reading.roles.of(loosening.path) == "docs" and not is_github_pipeline(loosening.path)
        yield Hit(
            check="ci-loosened",
            severity="low" if is_example else loosening.severity,
            path=loosening.path,
            line=loosening.line,
            in_base=loosening.in_base,
            title=loosening.title,
            message=loosening.message,
            question="What would fail without this?",
            subject=loosening.subject,
            group=loosening.path,
            key=messages,
        )
