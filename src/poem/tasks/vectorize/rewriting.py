"""Changing a user's files: all or none of them, or for a while. Trials come out even if this process is killed."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from poem.frontend.syntax.source import MAX_SOURCE_BYTES
from poem.support.children import ENDING_SIGNALS, signals_blocked
from poem.support.errors import PoemError, warn
from poem.support.files import prepare_output, write_atomically
from poem.support.worker import module_command
from poem.tasks.vectorize import trials
from poem.tasks.vectorize.trials import MARK, take_out, take_out_all


def rewrite_all(changes: Mapping[Path, tuple[bytes, bytes]]) -> None:
    """Each file from its old content to its new. If one fails, the others get the old again."""
    for path, (old, _) in changes.items():
        _refuse_if_edited(prepare_output(path), old)
    try:
        for path, (old, new) in changes.items():
            _refuse_if_edited(path, old)
            write_atomically(path, new)
    except (OSError, PoemError) as error:
        cause = f"cannot write {path}: {error.strerror}" if isinstance(error, OSError) else str(error)
        raise PoemError(f"{cause}; {_undo(changes) or 'no file was changed'}") from error
    except KeyboardInterrupt:
        if left := _undo(changes):
            warn(left)
        raise


def _undo(changes: Mapping[Path, tuple[bytes, bytes]]) -> str | None:
    """Says which files stay changed, if any."""
    left = []
    for path, (old, new) in changes.items():
        try:
            if path.exists() and path.read_bytes() == new:
                write_atomically(path, old)
        except OSError:
            left.append(str(path))
    return f"these were changed, and could not be put back: {', '.join(left)}" if left else None


@contextmanager
def trial_edits(originals: Mapping[Path, bytes]) -> Iterator[Callable[[Path, bytes], None]]:
    """Yield a function that writes a file with marked trials. What someone else edits meanwhile is kept."""
    current = {prepare_output(path): content for path, content in originals.items()}
    touched: list[Path] = []
    with ExitStack() as claims, _watchdog() as watch:

        def write(path: Path, content: bytes) -> None:
            _refuse_if_edited(path, current[path])
            if content != current[path]:
                if path not in touched:
                    claims.enter_context(_claim(path, alone=False))
                    watch(path)
                    touched.append(path)
                write_atomically(path, content)
                current[path] = content

        try:
            yield write
        finally:
            problems = take_out_all(touched)
            for problem in problems:  # as warnings, so that an error or interruption under way cannot hide them
                warn(problem)
    if problems:
        raise PoemError("could not put the sources back")
    for path in touched:
        _refuse_if_edited(path, originals[path])


def take_out_old_trials(path: Path) -> None:
    """Those of a run that was killed with its watchdog, or that an editor saved again after the run."""
    if path.is_file() and path.stat().st_size <= MAX_SOURCE_BYTES and MARK in path.read_bytes():
        with _claim(path, alone=True):
            if problem := take_out(path):
                raise PoemError(problem)
        warn(f"{path}: took out the trials that an earlier run left; build again")


def _refuse_if_edited(path: Path, expected: bytes) -> None:
    if path.read_bytes() != expected:
        raise PoemError(f"{path} was changed meanwhile, and keeps that edit")


@contextmanager
def _claim(path: Path, *, alone: bool) -> Iterator[None]:
    """Tells a live run's trials from a dead one's. The lock is on the folder, since writing replaces the file."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # not every file system has locks
                folder = os.open(path.resolve().parent, os.O_RDONLY)
                stack.callback(os.close, folder)
                try:
                    fcntl.flock(folder, fcntl.LOCK_NB | (fcntl.LOCK_EX if alone else fcntl.LOCK_SH))
                except BlockingIOError:
                    raise PoemError("another run is trying pragmas in this folder; wait for it") from None
        yield


@contextmanager
def _watchdog() -> Iterator[Callable[[Path], None]]:
    """Yield a function that names a file to a process, which takes its trials out if this one is cut short."""
    with signals_blocked(ENDING_SIGNALS):
        process = subprocess.Popen(module_command(trials.__name__), stdin=subprocess.PIPE, start_new_session=True)

    def watch(path: Path) -> None:
        assert process.stdin
        with suppress(BrokenPipeError):  # it is only a second line of defence
            os.write(process.stdin.fileno(), json.dumps(str(path.absolute())).encode() + b"\n")

    try:
        yield watch
    finally:
        process.communicate(b"\n")
