"""Building, running and checking a program with the user's own shell commands."""

import hashlib
import os
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from typing import IO, NamedTuple

from poem.support.children import Child
from poem.support.errors import PoemError
from poem.support.files import naming

EMPTY_OUTPUT = hashlib.sha256().hexdigest()
_QUOTED_BYTES = 2000


@dataclass(frozen=True)
class Commands:
    build: str
    run: str
    check: str | None = None


class CommandFailed(PoemError):
    pass


class CommandTimedOut(CommandFailed):
    pass


class Finished(NamedTuple):
    seconds: float
    output: str  # a digest of what it printed


def run_command(role: str, command: str, timeout: float) -> Finished:
    # Files, since reading a pipe would be timed too, and a child left in the background would hold it open.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = Child(
            command, shell=True, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, start_new_session=True
        )
        timer = threading.Timer(timeout, process.kill)  # a wait with a timeout polls, which blurs the time
        with process:
            try:
                timer.start()
                process.wait()
                seconds = time.perf_counter() - start
            finally:
                timer.cancel()
        with naming(tempfile.gettempdir()):  # on a full disk, outputs that were cut short would pass for equal
            size = output.seek(0, os.SEEK_END)
            os.write(output.fileno(), b"\0")
            output.truncate(size)
        if process.returncode and seconds >= timeout:
            raise CommandTimedOut(f"the {role} command took longer than {timeout:.3g} s")
        if process.returncode:
            said = _error_line(errors) or _error_line(output)
            raise CommandFailed(f"the {role} command failed with status {process.returncode}{': ' * bool(said)}{said}")
        output.seek(0)
        return Finished(seconds, hashlib.file_digest(output, "sha256").hexdigest())


def _error_line(stream: IO[bytes]) -> str:
    stream.seek(max(0, stream.seek(0, 2) - _QUOTED_BYTES))
    lines = stream.read().decode(errors="replace").strip().splitlines()
    return next((line for line in lines if "error" in line), "".join(lines[-1:]))
