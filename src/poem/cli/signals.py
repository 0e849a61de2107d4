"""Ending a command on Ctrl-C, SIGTERM or SIGHUP: it unwinds once, so that what it has done is saved."""

import os
import signal
import sys
import threading
import traceback
from types import FrameType

from poem.support.children import ENDING_SIGNALS, kill_children

_SECONDS_TO_PUT_OFF = 0.05


class Interruptions:
    def __init__(self) -> None:
        self.received: int | None = None
        for number in ENDING_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as for a script's background job, or under nohup
                signal.signal(number, self._handle)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        self.received = self.received or number
        if _is_unwinding():
            return
        if not _is_importing(frame):
            kill_children()
            raise KeyboardInterrupt
        if threading.active_count() == 1:  # no work is under way, and torch would take seconds more
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        again = threading.Timer(_SECONDS_TO_PUT_OFF, os.kill, (os.getpid(), number))
        again.daemon = True
        again.start()

    def stop_listening(self) -> None:
        for number in ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)


def _is_unwinding() -> bool:
    """Tools such as `timeout` send a signal twice, and the second must not cut the saving short."""
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _is_importing(frame: FrameType | None) -> bool:
    """An exception within the import of a compiled library is lost, becomes another, or aborts the process."""
    return any(outer.f_code.co_filename == "<frozen importlib._bootstrap>" for outer, _ in traceback.walk_stack(frame))
