"""Making a commit ready for its tests. Every runner gets its checkout here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from reviewer.reading.reading import Reading
from reviewer.runners.environment import for_tests
from reviewer.runners.node.packages import lend_packages
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.python.workspace import python_workspace
from reviewer.runners.runner import Overlay
from reviewer.runners.workspace import Workspace, working_copies, write_over


@contextmanager
def prepared(
    reading: Reading, commit: str, overlay: Overlay, interpreter: Interpreter | None, folder: str = "."
) -> Iterator[Workspace]:
    """Check a commit out with the user's installed packages. Commands start in `folder`."""
    repository = reading.change.repository
    # Even under another runner, any Python that the tests start must import the checkout.
    with python_workspace(repository, commit, interpreter, for_tests(os.environ), folder) as place:
        write_over(place.checkout, overlay)
        lend_packages(working_copies(repository), place.checkout)
        yield place
