"""What is installed for a repository's tests."""

import os

from reviewer.git.repository import Repository
from reviewer.runners.environment import for_tests
from reviewer.runners.node.packages import describe_node_packages
from reviewer.runners.python.interpreter import Interpreter, describe_packages
from reviewer.runners.workspace import working_copies


def describe_installed(repository: Repository, interpreter: Interpreter | None) -> str:
    """Describe the Python and Node packages at the root. Any install changes the answer."""
    python = describe_packages(interpreter, for_tests(os.environ))
    node = describe_node_packages(working_copies(repository), ".")
    return repr([python, node])
