"""A file that parsed before the change, or is new, and does not parse after it."""

import json
import re
import tomllib
from collections.abc import Iterator
from posixpath import basename

from reviewer.checks.ci.yaml_nodes import scan_nesting
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Incomplete
from reviewer.model.unmeasurable import DOES_NOT_PARSE, Unmeasurable
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml")
_BROKEN_ON_PURPOSE = re.compile(r"invalid|broken|malformed|bad_|syntax_?err", re.IGNORECASE)


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    for file in reading.files:
        if file.role == "vendored":
            continue
        if _is_settings(file.path) and file.new.blob and file.new.blob.size > MAX_FILE_BYTES:
            yield Incomplete(what="the check `unparsable`", why="a file is too large", paths=(file.path,))
            continue
        error = _new_error(file)
        if error is None or _is_new_test_material(file, reading):
            continue
        yield Hit(
            check="unparsable",
            severity="low" if _may_be_a_fragment(file, reading) else "high",
            path=file.path,
            line=error.line,
            title="Syntax error",
            message=f"{code(file.path)} does not parse: {code(error.detail or error.reason)}.",
            subject=code(file.path),
            group=WHOLE_CHANGE,
            member_key=file.path,
        )


def _is_new_test_material(file: SourceFile, reading: Reading) -> bool:
    if file.status != "added":
        return False
    if file.role == "test" and _BROKEN_ON_PURPOSE.search(file.path):
        return True
    return reading.roles.is_sample(file.path)


def _may_be_a_fragment(file: SourceFile, reading: Reading) -> bool:
    return reading.roles.is_sample(file.path) or (file.role == "docs" and file.status == "added")


def _is_settings(path: str) -> bool:
    return path.endswith(".toml") or basename(path) == "package.json" or bool(_WORKFLOW.fullmatch(path))


def _new_error(file: SourceFile) -> Unmeasurable | None:
    if _is_settings(file.path):
        if _error_in_settings(file.path, file.old.text):
            return None
        return _error_in_settings(file.path, file.new.text)
    conflict = _new_merge_conflict(file)
    if conflict:
        return conflict
    if file.unmeasurable and file.unmeasurable.reason == DOES_NOT_PARSE and _is_sound(file.old):
        return file.unmeasurable
    return None


def _is_sound(version: Version) -> bool:
    """Whether a source file parses, or is absent."""
    if version.blob is None or version.language is None:
        return True
    try:
        version.language.outline(version.blob.data, version.path)
    except Unmeasurable:
        return False
    return True


def _new_merge_conflict(file: SourceFile) -> Unmeasurable | None:
    # Python's parser tells a conflict from a string that shows one, and tests may hold any text.
    if file.family == "python" or file.role == "test":
        return None
    text = file.new.text
    conflict = _CONFLICT.search(text)
    if conflict is None or "\n>>>>>>> " not in text or _CONFLICT.search(file.old.text):
        return None
    above = text[: conflict.start()]
    # Docs about git show such markers in a code block.
    if above.count("```") % 2:
        return None
    return Unmeasurable(DOES_NOT_PARSE, "a merge conflict is left in it", above.count("\n") + 1)


def _error_in_settings(path: str, text: str) -> Unmeasurable | None:
    if _WORKFLOW.fullmatch(path):
        return _error_in_yaml(text)
    try:
        if path.endswith(".toml"):
            tomllib.loads(text)
        elif text:
            json.loads(text)
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        return Unmeasurable(DOES_NOT_PARSE, str(error), int(line[1]) if line else None)
    return None


def _error_in_yaml(text: str) -> Unmeasurable | None:
    import yaml

    try:
        # `ci-loosened` lists a file that is too deep as unread.
        scan_nesting(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        return Unmeasurable(DOES_NOT_PARSE, str(error.problem), line)
    except yaml.YAMLError:
        # Another encoding, which the runner may read. `ci-loosened` lists the file as unread.
        return None
    return None
