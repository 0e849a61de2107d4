"""Building, timing and checking the user's program with their own commands, within a budget."""

import hashlib
import os
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from typing import IO, NamedTuple

import numpy as np

from poem.support.children import Child
from poem.support.errors import PoemError, warn
from poem.support.files import naming
from poem.tasks.vectorize.measure.quiet import QuietCore

EMPTY_OUTPUT = hashlib.sha256().hexdigest()
_QUOTED_BYTES = 2000
RUNS = 6  # of each build
_TIMEOUT_FACTOR = 10  # times the original's time, and as many seconds
_MAX_WAIT = 1.0  # in seconds, for a quiet core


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


class OutOfTime(Exception):
    pass


class Program:
    """As built from the sources that are on disk at the time."""

    def __init__(self, commands: Commands, budget: float, allow_reassociation: bool) -> None:
        self._commands = commands
        self._budget = budget
        self._deadline = time.monotonic() + budget
        self._core = QuietCore()
        self._limits: dict[str, float] = {}
        self._expected: dict[str, str] = {}
        self._compares_run = not (allow_reassociation and commands.check)  # then only the check knows what is close
        self.builds = self.runs = 0

    def learn_original(self) -> list[float]:
        """Its times. What it prints now is expected of it from here on."""
        self._build()
        runs = [self._run() for _ in range(RUNS)]
        outputs = {"run": {output for _, output in runs}} if self._compares_run else {}
        if self._commands.check:
            outputs["check"] = {self._do("check", self._commands.check)[1] for _ in range(2)}
        self._expected = {role: seen.pop() for role, seen in outputs.items() if len(seen) == 1}
        if not self._expected and not self._commands.check:
            raise PoemError(
                "the run command prints something else each time; give --check, a command that tests its results"
            )
        if self._expected == {"run": EMPTY_OUTPUT} and not self._commands.check:
            warn("the run command prints nothing, so only its exit status is compared; see --check")
        times = [seconds for seconds, _ in runs]
        self._limits["run"] = _TIMEOUT_FACTOR * (max(times) + 1)
        return times

    def time(self, give_up_above: float = np.inf) -> list[float]:
        """Raises CommandFailed if it does not build, fails or prints something else."""
        self._build()
        times = [self._run()[0]]
        if self._commands.check:
            self._do("check", self._commands.check)
        while len(times) < RUNS and (len(times) < 2 or min(times) <= give_up_above):
            times.append(self._run()[0])
        return times

    def rebuild(self) -> None:
        """So that no trial's build outlives it. The budget does not cover this."""
        run_command("build", self._commands.build, self._budget)

    def _build(self) -> None:
        self.builds += 1
        self._do("build", self._commands.build)

    def _run(self) -> tuple[float, str]:
        self.runs += 1
        self._core.wait(_MAX_WAIT)
        return self._do("run", self._commands.run)

    def _do(self, role: str, command: str) -> tuple[float, str]:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        try:
            finished = run_command(role, command, min(left, self._limits.get(role, left)))
        except CommandTimedOut:
            if time.monotonic() >= self._deadline:
                raise OutOfTime from None
            raise
        if finished.output != self._expected.get(role, finished.output):
            raise CommandFailed(f"the {role} command printed something else")
        return finished
