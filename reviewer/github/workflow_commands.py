"""Lines for the log of a workflow. The runner obeys that log, so nothing else may write to it."""

from reviewer.prose import visible
from reviewer.report.annotations import Annotation

# The runner finds this older form of a command anywhere in a line.
_OLD_FORM = "##["
_COMMANDS = {"failure": "error", "warning": "warning", "notice": "notice"}


def log_line(text: str) -> str:
    return f"reviewer: {_inert(text)}"


def command(name: str, message: str, **properties: str | int) -> str:
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    return f"::{name}{' ' if listed else ''}{listed}::{_data(message)}"


def annotate(note: Annotation) -> str:
    name = _COMMANDS[note.annotation_level]
    return command(
        name, note.message, title=note.title, file=note.path, line=note.start_line, endLine=note.end_line
    )


def _inert(text: str) -> str:
    return visible(text).replace(_OLD_FORM, "## [")


def _data(text: str) -> str:
    return _inert(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
