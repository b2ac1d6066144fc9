import re

import pytest

from reviewer import ReviewerError
from reviewer.settings import Settings, read_settings
from scripts import settings_reference


@pytest.fixture
def read(tmp_path):
    def read(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        return read_settings(tmp_path)

    return read


@pytest.mark.parametrize(
    "files",
    [
        {"reviewer.toml": b"test_timeout = 5\n"},
        {"reviewer.toml": b"\xef\xbb\xbf\r\n# Seconds.\r\ntest_timeout = 5\r\n\r\n"},
        {"pyproject.toml": b"[tool.reviewer]\ntest_timeout = 5\n"},
        {"reviewer.toml": b"test_timeout = 5\n", "pyproject.toml": b"not TOML, and not about us"},
    ],
)
def test_settings_are_read_as_people_save_them(read, files):
    assert read(files) == Settings(test_timeout=5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"test_timeot = 5", "Unknown setting `test_timeot` in reviewer.toml. Did you mean `test_timeout`?"),
        (b"[tool.reviewer]\nonly_ai = true", "Put the keys at the top level"),
        (b'[checks]\napi-removed = "off"\nfail_on = "never"', "move it above this table's header"),
        (b"[roles]\ntest_timeout = 5", "move it above this table's header"),
        (b'checks.error_swallowed = "off"', "Did you mean `error-swallowed`?"),
        (b"checks.api-removed = false", 'Each check takes "off"'),
        (b'roles.tests = ["x"]', "Unknown role `tests` in reviewer.toml. Did you mean `test`?"),
        (b'fail_on = "always"', "`fail_on`"),
        (b"test_timeout = 0", "`test_timeout`"),
        (b"only_ai = yes", "is not valid TOML"),
        ("only_ai = true".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_setting_is_named(read, content, message):
    with pytest.raises(ReviewerError, match=re.escape(message)):
        read({"reviewer.toml": content})


def test_settings_in_two_places_are_refused(read):
    with pytest.raises(ReviewerError, match="Keep them in one place"):
        read({"reviewer.toml": b"", "pyproject.toml": b"[tool.reviewer]"})


def test_local_commands_read_the_working_copy(repo):
    repo.change({"README": ""}, {"tool.py": "x = 1\n"})
    repo.write({"reviewer.toml": 'roles.vendored = ["tool.py"]'})
    assert repo.measure().files[0].role == "vendored"


def test_the_reference_is_current():
    assert settings_reference.PAGE.read_text("utf-8") == settings_reference.current_page(), (
        "run `make schemas`"
    )
