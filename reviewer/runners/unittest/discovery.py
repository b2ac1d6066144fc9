"""Telling a project whose tests are unittest's or Django's from one whose tests are pytest's."""

from reviewer.reading.reading import Reading
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.runner import Runner


def runner_for(reading: Reading, folder: str, interpreter: Interpreter | None) -> Runner | None:
    """Return the runner of the project in `folder`, or None if pytest is right for it."""
    return None
