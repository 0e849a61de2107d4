"""Work in parallel, with each finished part safe from interruption."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from pathlib import Path
from typing import TypeVar

from joblib import Parallel, delayed

from poem.support.children import signals_blocked
from poem.support.cluster import is_connected, remote_results
from poem.support.files import checksum, write_atomically
from poem.support.progress import progress
from poem.version import __version__

Result = TypeVar("Result")
_SECONDS_BETWEEN_CHECKS = 0.5


class FoldStore:
    """The finished folds of a run that has not ended. Without a folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._used, self.resumed = folder, list[Path](), 0

    def run(
        self, work: Mapping[str, Callable[[], Result]], jobs: int, *, here: bool = False, gpu_keys: Container[str] = ()
    ) -> dict[str, Result]:
        """Each call's result, which JSON must be able to hold, by its key. Calls that write files must run `here`."""
        results, paths = {}, {key: self._folder / f"{key}.json" for key in work} if self._folder else {}
        self._used += paths.values()
        for key, path in paths.items():
            with suppress(FileNotFoundError, ValueError):  # a damaged one is run again
                results[key] = json.loads(path.read_bytes())
                self.resumed += 1
        pending = [key for key in work if key not in results]
        calls = [partial(_keyed, key, work[key]) for key in pending]
        gpu_calls = {number for number, key in enumerate(pending) if key in gpu_keys}
        with progress("folds", len(calls)) as advance:
            for key, result in as_they_finish(calls, jobs, here=here, gpu_calls=gpu_calls):
                if paths:
                    write_atomically(paths[key], json.dumps(result).encode())
                results[key] = result
                advance("")
        return results

    def clear(self) -> None:
        """Call when the run has ended, so that no later run can take its results for its own."""
        for path in self._used:
            path.unlink(missing_ok=True)
        if self._folder:
            with suppress(OSError):  # it may hold the folds of another run
                self._folder.rmdir()


def key_of(*inputs: object) -> str:
    """For a FoldStore, from all that a result depends on."""
    return checksum(repr((__version__, inputs)).encode())


def as_they_finish(
    calls: Sequence[Callable[[], Result]], jobs: int, *, here: bool = False, gpu_calls: Container[int] = ()
) -> Iterable[Result]:
    """On a Ray cluster if there is one, or else in up to `jobs` processes."""
    if is_connected() and not here:
        return remote_results(calls, in_order=False, gpu_calls=gpu_calls)
    if (count := min(jobs, len(calls))) < 2:
        return (call() for call in calls)
    return _in_processes(calls, count)


def _in_processes(calls: Sequence[Callable[[], Result]], count: int) -> Iterator[Result]:
    tie = {"initializer": _end_with, "initargs": (os.getpid(),)}
    parallel = Parallel(count, return_as="generator_unordered", batch_size=1, max_nbytes=None, **tie)
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting it later would lift the block
    with ExitStack() as stack:
        # With the signal blocked, Ctrl-C does not make each process print a traceback before this one ends it.
        with _interrupt_deferred(), signals_blocked([signal.SIGINT]):
            results = stack.enter_context(closing(parallel(delayed(call)() for call in calls)))
        yield from results


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """Another thread may take the signal, and joblib hangs if it is interrupted while it starts processes."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            time.sleep(_SECONDS_BETWEEN_CHECKS)  # its thread fails if calls are cancelled before it has seen them
            signal.raise_signal(signal.SIGINT)


def _end_with(parent: int) -> None:
    """joblib's processes would wait for ever for a parent that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _keyed(key: str, call: Callable[[], Result]) -> tuple[str, Result]:
    return key, call()
