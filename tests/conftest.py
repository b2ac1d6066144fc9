import sys

# Even under PYTHONDONTWRITEBYTECODE, so that each worker need not rewrite every test's assertions anew.
sys.dont_write_bytecode = False

pytest_plugins = [
    "tests.support.quick",
    "tests.support.repository",
    "tests.support.emulator",
    "tests.support.git_server",
    "tests.support.browser",
    "tests.support.checking",
    "tests.support.speed",
]
