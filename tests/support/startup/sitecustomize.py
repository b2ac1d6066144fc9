"""Every Python that a test starts loads this file first.

Most live for under a second, and would spend a quarter of it looking for reference cycles.
"""

import atexit
import gc

# Freezing, unlike `gc.disable`, also shortens the collections that pytest and the exit ask for.
gc.callbacks.append(lambda phase, details: gc.freeze())
atexit.register(gc.freeze)
