"""Every Python that a test starts loads this file first.

Most live for under a second, and would spend a quarter of it looking for reference cycles.
"""

import atexit
import gc


def skip_full_collection(phase, details):
    """pytest asks for several as it ends."""
    if details["generation"] == 2:
        gc.freeze()


gc.set_threshold(200_000)
gc.callbacks.append(skip_full_collection)
atexit.register(gc.freeze)
