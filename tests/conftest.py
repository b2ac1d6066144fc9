pytest_plugins = ["tests.support.repository", "tests.support.emulator", "tests.support.browser"]
