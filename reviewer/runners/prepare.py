"""Making a commit ready for its tests. Every runner gets its checkout here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from reviewer.git.fetch import lacks_files
from reviewer.globs import matcher
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.borrowed import Borrowed
from reviewer.runners.builds import stale_note
from reviewer.runners.environment import for_tests
from reviewer.runners.ignored_files import build_outputs, copy_into, files_to_copy
from reviewer.runners.node.packages import lend_packages
from reviewer.runners.python.build_outputs import is_borrowing_note
from reviewer.runners.python.interpreter import Interpreter, interpreter_for
from reviewer.runners.python.workspace import python_workspace
from reviewer.runners.runner import Overlay
from reviewer.runners.secrets import secrets_in
from reviewer.runners.setup_command import installs_node_packages, run_setup
from reviewer.runners.workspace import Workspace, working_copies, write_over


@contextmanager
def prepared(
    reading: Reading,
    commit: str,
    overlay: Overlay,
    interpreter: Interpreter | None,
    folder: str = ".",
    *,
    seconds: float | None = None,
) -> Iterator[Workspace]:
    """Check a commit out with the user's installed packages, and apply `copy` and `setup_command`.

    Commands start in `folder`. The set-up may take `seconds`, or else `test_timeout`, and its time counts
    against the run that follows. If it fails, this raises SetupFailed.
    """
    repository = reading.change.repository
    copies = working_copies(repository)
    # Even under another runner, any Python that the tests start must import the checkout.
    with python_workspace(repository, commit, interpreter, for_tests(os.environ), folder) as place:
        if any(reading.roles.is_source(path) for path in place.unavailable):
            raise lacks_files(repository)
        place = _with_copied_files(reading, place)
        borrowed = Borrowed(place, interpreter, copies)
        write_over(place.checkout, overlay)
        if reading.settings.setup_command:
            borrowed.set_aside()
            place = _set_up(reading, place, interpreter, seconds or reading.settings.test_timeout)
            borrowed.bring_back()
        lend_packages(copies, place.checkout)

        notes = _notes_on_builds(reading, place, borrowed, interpreter)
        yield replace(place, notes=notes)
        # A test command may have made a build of its own.
        notes[:] = _notes_on_builds(reading, place, borrowed, interpreter)


def describe_preparation(reading: Reading) -> str:
    """Describe what is added to a checkout. A pass is reused only while this stays the same."""
    repository = reading.change.repository
    files = build_outputs(repository) | files_to_copy(repository, reading.settings.copy)
    copied = []
    for path, source in files.items():
        status = source.stat()
        copied.append((path, status.st_size, status.st_mtime_ns))
    return repr([reading.settings.setup_command, copied])


def _with_copied_files(reading: Reading, place: Workspace) -> Workspace:
    files = files_to_copy(reading.change.repository, reading.settings.copy)
    copy_into(place.checkout, files)
    notes = list(place.notes)
    for pattern in reading.settings.copy:
        if not pattern.startswith("!") and not any(map(matcher((pattern,)), files)):
            notes.append(f"{code(pattern)} in `copy` matches no ignored file of the working copy.")
    return replace(place, notes=notes, secrets=secrets_in(files.values()))


def _set_up(reading: Reading, place: Workspace, interpreter: Interpreter | None, seconds: float) -> Workspace:
    command = reading.settings.setup_command
    assert command
    copies = working_copies(reading.change.repository)
    # An installer would write through the links, into the user's packages.
    if not installs_node_packages(command):
        lend_packages(copies, place.checkout)
    interpreter = interpreter or interpreter_for(reading.change, ".", None, for_tests(os.environ))
    return run_setup(command, place, interpreter, copies, seconds)


def _notes_on_builds(
    reading: Reading, place: Workspace, borrowed: Borrowed, interpreter: Interpreter | None
) -> list[str]:
    in_use = borrowed.in_use()
    stale = stale_note(reading, in_use, interpreter)
    if in_use and not stale:
        return list(place.notes)
    notes = [note for note in place.notes if not is_borrowing_note(note)]
    return [*notes, stale] if stale else notes
