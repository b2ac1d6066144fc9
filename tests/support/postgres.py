"""A real Postgres on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

from tests.support.emulator_server import free_port
from tests.support.programs import require


@contextmanager
def running_postgres():
    """Gives the address of an empty database."""
    programs, port = require("postgres").resolve().parent, free_port()
    # Postgres refuses to run as root.
    user = "nobody" if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL, timeout=120)

        run("initdb", "--auth=trust", "--username=reviewer", "--no-sync", "--encoding=UTF8", "--no-locale")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"
        run("pg_ctl", "start", "--wait", f"--log={folder}/log", f"--options={options}")
        try:
            yield f"postgresql://reviewer@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
