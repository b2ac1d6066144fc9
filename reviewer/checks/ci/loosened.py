"""Tests, lint, types or coverage made optional or narrower."""

from collections.abc import Iterator

from msgspec.structs import replace

from reviewer.checks.ci.loosening import hits_of, not_compared
from reviewer.checks.ci.pipelines import is_github_pipeline, is_pipeline
from reviewer.checks.ci.settings import loosened_settings
from reviewer.checks.ci.steps import loosened_steps
from reviewer.checks.ci.tool_files import holds_settings
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete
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
    for hit in hits_of(loosenings):
        is_example = reading.roles.of(hit.path) == "docs" and not is_github_pipeline(hit.path)
        yield replace(hit, severity="low") if is_example else hit


def _configures_checks(file: SourceFile, reading: Reading) -> bool:
    if is_github_pipeline(file.path):
        return True
    if not is_pipeline(file.path) and not holds_settings(file.path):
        return False
    return file.role != "vendored" and not reading.roles.is_sample(file.path)
