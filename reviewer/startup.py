"""What our own commands set for their process. A program that only imports us is left as it is."""

import atexit
import gc
import signal
import sys
from types import FrameType

from reviewer import cores

_YOUNG_OBJECTS = 200_000


def own_process() -> None:
    # Syntax trees hold no cycles, and looking for some is slow, at the exit too.
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    cores.use_all()
    # Being told to stop must clean up as Ctrl-C does: the tests run in a session of their own.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    sys.unraisablehook = _keep_interrupt


def _keep_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops what is raised in a finalizer, and Ctrl-C can land in one."""
    if unraisable.exc_type is KeyboardInterrupt:
        # A signal that we sent from here would be handled, and dropped, here too.
        sys.setprofile(_interrupt_next_call)
    else:
        sys.__unraisablehook__(unraisable)


def _interrupt_next_call(frame: FrameType, event: str, argument: object) -> None:
    if event == "call":
        raise KeyboardInterrupt
