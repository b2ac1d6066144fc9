"""A file that parsed before the change, or is new, and does not parse after it."""

import json
import re
import tomllib
from collections.abc import Iterator

from reviewer.measurement.measure import compare_files
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding
from reviewer.model.unmeasurable import DOES_NOT_PARSE, Unmeasurable
from reviewer.prose import code, count
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_BROKEN_ON_PURPOSE = re.compile(r"invalid|broken|malformed|bad_|syntax_?err", re.IGNORECASE)


def check(reading: Reading) -> Iterator[Finding]:
    broken = [
        (file, error)
        for file in reading.files
        if file.role != "vendored" and (error := _new_error(file)) and not _is_material(file)
    ]
    if not broken:
        return
    file, error = min(broken, key=lambda entry: _may_be_a_fragment(entry[0]))
    rest = f" The same goes for {count(len(broken) - 1, 'other file')}." if broken[1:] else ""
    yield Finding(
        check="unparsable",
        severity="low" if _may_be_a_fragment(file) else "high",
        path=file.path,
        line=error.line,
        title="Syntax error",
        message=f"{code(file.path)} does not parse: {code(error.detail or error.reason)}.{rest}",
        question="Was it run after the last edit?",
        fingerprint=fingerprint(*(file.path for file, _ in broken)),
    )


def _is_material(file: SourceFile) -> bool:
    on_purpose = file.role == "test" and _BROKEN_ON_PURPOSE.search(file.path)
    return file.status == "added" and bool(on_purpose or is_sample(file.path))


def _may_be_a_fragment(file: SourceFile) -> bool:
    return is_sample(file.path) or (file.role == "docs" and file.status == "added")


def _new_error(file: SourceFile) -> Unmeasurable | None:
    if file.path.endswith(".toml") or file.path.rpartition("/")[2] == "package.json":
        error = _error_in_settings(file.path, file.new.text)
        return error if error and not _error_in_settings(file.path, file.old.text) else None
    if file.family != "python" and file.role != "test" and (conflict := _CONFLICT.search(file.new.text)):
        line = file.new.text.count("\n", 0, conflict.start()) + 1
        # Docs about git show such markers in a code block.
        is_quoted = file.new.text.count("```", 0, conflict.start()) % 2 or _CONFLICT.search(file.old.text)
        if not is_quoted and "\n>>>>>>> " in file.new.text:
            return Unmeasurable(DOES_NOT_PARSE, "a merge conflict is left in it", line)
    if file.unmeasurable is None or file.unmeasurable.reason != DOES_NOT_PARSE:
        return None
    base_alone = file.changed._replace(new=None)
    before = compare_files([base_alone], {file.path: file.role}).get(file.path)
    return None if isinstance(before, Unmeasurable) else file.unmeasurable


def _error_in_settings(path: str, text: str) -> Unmeasurable | None:
    try:
        tomllib.loads(text) if path.endswith(".toml") else json.loads(text or "{}")
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        return Unmeasurable(DOES_NOT_PARSE, str(error), int(line[1]) if line else None)
    return None
