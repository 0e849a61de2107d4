"""Child processes that never outlive this one, however it ends."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

MEMORY_LIMIT = 4 << 30
ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_living: set["Child"] = set()
_is_ending = threading.Event()


class Child(subprocess.Popen[bytes]):
    """It leads a group of its own, which Ctrl-C does not reach, and which is killed at the end of its `with` block."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        if not options.get("start_new_session"):
            options["process_group"] = 0
        reading, writing = os.pipe()
        self._lifeline = os.fdopen(writing, "wb")
        try:
            super().__init__(command, pass_fds=[reading] * (sys.platform == "linux"), **options)
            _kill_when_closed(reading, self.pid)
            _living.add(self)
            if _is_ending.is_set():
                raise KeyboardInterrupt
        except BaseException:
            self._lifeline.close()
            raise
        finally:
            os.close(reading)

    def limit_memory(self, limit: int = MEMORY_LIMIT) -> None:
        """Only Linux can limit another process, and a limit set before exec is unsafe with threads."""
        if sys.platform == "linux":
            import resource

            with contextlib.suppress(ProcessLookupError, PermissionError):
                resource.prlimit(self.pid, resource.RLIMIT_DATA, (limit, limit))

    def kill(self) -> None:
        """With any processes that it started."""
        if sys.platform == "win32":
            super().kill()
        elif self.returncode is None:
            # macOS answers EPERM when all of the group have ended, and some are yet to be waited for.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._lifeline.close()
        _living.discard(self)
        with contextlib.suppress(OSError):  # what it did not read cannot be flushed
            super().__exit__(None, None, None)
        self.wait()


def run_child(
    command: Sequence[str], stdin: bytes, timeout: float, *, limit_memory: bool = False, **options: Any
) -> subprocess.CompletedProcess[bytes]:
    with Child(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as child:
        if limit_memory:
            child.limit_memory()
        output, diagnostics = child.communicate(stdin, timeout)
    return subprocess.CompletedProcess(command, child.returncode, output, diagnostics)


def kill_children() -> None:
    """Now and from now on, so that no thread that waits for one delays the end of an interrupted command."""
    _is_ending.set()
    for child in list(_living):
        child.kill()


@contextlib.contextmanager
def signals_blocked(signals: Iterable[signal.Signals]) -> Iterator[None]:
    """A process that starts within this block inherits that, and so is deaf to them from its start."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, signals)
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _kill_when_closed(pipe: int, group: int) -> None:
    """Linux can signal a group when a pipe's last writer goes. That needs no help from either process."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
