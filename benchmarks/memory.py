"""The memory of a process and all that it starts. Linux only."""

import threading
import time
from contextlib import suppress
from pathlib import Path


def family_megabytes(pid: int) -> float:
    """Proportional set size, so pages that the processes share count once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]) / 1024
        children = [
            int(n) for file in Path(f"/proc/{pid}/task").glob("*/children") for n in file.read_text().split()
        ]
        return own + sum(map(family_megabytes, children))
    return 0


def watch_memory(pid: int) -> list[float]:
    def sample() -> None:
        while megabytes := family_megabytes(pid):
            samples.append(megabytes)
            time.sleep(0.2)

    samples: list[float] = []
    threading.Thread(target=sample, daemon=True).start()
    return samples
