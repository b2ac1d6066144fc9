"""How commands start on Windows. Elsewhere, a folder laid out as Git for Windows stands in for it."""

import io
import shutil
import subprocess
import sys
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from reviewer.cli import main
from reviewer.runners import windows
from reviewer.runners.workspace import Workspace

AWKWARD = 'it\'s "100%" & more'


@pytest.fixture(autouse=True)
def git_for_windows(tmp_path, monkeypatch):
    if sys.platform != "win32":
        (tmp_path / "Git/bin").mkdir(parents=True)
        for name in ("sh", "bash"):
            (tmp_path / f"Git/bin/{name}.exe").symlink_to(shutil.which(name))
        monkeypatch.setenv("GIT_EXEC_PATH", str(tmp_path / "Git/mingw64/libexec/git-core"))
    windows._git_shell.cache_clear()


def test_a_shell_line_runs_in_gits_bash():
    command = windows.startable(["bash", "-c", "echo 'a b'"])
    assert PureWindowsPath(command[0]).parts[-3:] == ("Git", "bin", "bash.exe")
    assert subprocess.check_output(command) == b"a b\n"


def test_a_batch_file_never_gets_text_that_it_would_run(tmp_path):
    batch_file = tmp_path / "agent.CMD"
    batch_file.write_bytes(b"@echo %*\r\n")
    with pytest.raises(OSError, match="batch file"):
        windows.startable([batch_file, AWKWARD])

    (tmp_path / "agent").write_bytes(b'#!/bin/sh\nprintf %s "$1"\n')
    assert subprocess.check_output(windows.startable([batch_file, AWKWARD]), text=True) == AWKWARD


def test_the_checkout_is_known_with_either_kind_of_slash():
    checkout = PureWindowsPath("C:/Temp/checkout")
    place = Workspace(checkout.parent, checkout, checkout, {})
    assert place.relative("C:/Temp/checkout/src/sum.test.ts") == "src/sum.test.ts"


def test_a_pipe_gets_utf_8_and_not_the_code_page(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(main, "sys", SimpleNamespace(platform="win32", stdout=pipe, stderr=None))
    monkeypatch.setattr(main, "own_process", lambda: None)
    monkeypatch.setattr(main, "cli", lambda prog_name: print("déjà", end="", file=pipe, flush=True))
    main.main()
    assert pipe.buffer.getvalue() == "déjà".encode()
