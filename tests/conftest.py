pytest_plugins = [
    "tests.support.repository",
    "tests.support.emulator",
    "tests.support.git_server",
    "tests.support.browser",
    "tests.support.checking",
]
