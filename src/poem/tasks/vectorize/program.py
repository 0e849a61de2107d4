"""Building, timing and checking the user's program with their own commands, within a budget."""

import hashlib
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import IO, NamedTuple

from poem.support.children import Child
from poem.support.errors import PoemError, warn
from poem.support.files import naming

EMPTY_OUTPUT = hashlib.sha256().hexdigest()
TRIAL_BUILD = "the last build may be a trial's; build again"
_KEPT_BYTES = 1 << 16
_QUOTED = 2000  # characters
_TIMEOUT_FACTOR = 10  # times the original's time, and as many seconds


@dataclass(frozen=True)
class Commands:
    build: str
    run: str
    check: str | None = None


class CommandFailed(PoemError):
    pass


class BuildFailed(CommandFailed):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


class CommandTimedOut(CommandFailed):
    pass


class Finished(NamedTuple):
    seconds: float
    output: str  # a digest of what it printed


def run_command(role: str, command: str, timeout: float, environment: Mapping[str, str] | None = None) -> Finished:
    # Files, since reading a pipe would be timed too, and a child left in the background would hold it open.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = Child(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            env={**os.environ, **(environment or {})},
            start_new_session=True,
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
            said = _error_line(_tail(errors)) or _error_line(_tail(output))
            message = f"the {role} command failed with status {process.returncode}{': ' * bool(said)}{said}"
            raise BuildFailed(message, _tail(errors) + _tail(output)) if role == "build" else CommandFailed(message)
        output.seek(0)
        return Finished(seconds, hashlib.file_digest(output, "sha256").hexdigest())


def _tail(stream: IO[bytes]) -> str:
    stream.seek(max(0, stream.seek(0, 2) - _KEPT_BYTES))
    return stream.read().decode(errors="replace")


def _error_line(said: str) -> str:
    lines = said.strip().splitlines()
    errors = sorted((line for line in lines if "error" in line), key=lambda line: "error:" not in line)
    return "".join(errors[:1] or lines[-1:])[-_QUOTED:]


class OutOfTime(Exception):
    pass


class Program:
    """As built from the sources that are on disk at the time. `tell` gets news of the work."""

    def __init__(
        self, commands: Commands, budget: float, allow_reassociation: bool, tell: Callable[[str], None] | None = None
    ) -> None:
        self._commands, self._budget, self._tell = commands, budget, tell
        self._started = time.monotonic()
        self._limits: dict[str, float] = {}
        self._expected: dict[str, str] = {}
        self._compares_run = not (allow_reassociation and commands.check)  # then only the check knows what is close
        self._is_checked = False
        self.builds = self.runs = 0
        self.build_seconds = self.run_seconds = 0.0  # of the last build, and of the original's runs

    @property
    def seconds_left(self) -> float:
        return self._started + self._budget - time.monotonic()

    def affordable_runs(self, builds: int = 0) -> int:
        """Within the budget, after that many builds."""
        return int((self.seconds_left - builds * self.build_seconds) / max(self.run_seconds, 1e-3))

    def say(self, news: str) -> None:
        if self._tell:
            self._tell(f"{time.monotonic() - self._started:.0f} s: {news}")

    def learn_original(self) -> None:
        """What it prints now is expected of it from here on."""
        self.say("building and running the original")
        self.build()
        runs = [self._do("run", self._commands.run) for _ in range(2)]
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
        self.run_seconds = min(seconds for seconds, _ in runs)
        self._limits["run"] = _TIMEOUT_FACTOR * (max(seconds for seconds, _ in runs) + 1)

    def build(self) -> None:
        self.builds += 1
        self._is_checked = False
        self.build_seconds = self._do("build", self._commands.build).seconds

    def run(self, environment: Mapping[str, str] | None = None, *, compares: bool = True) -> float:
        """Its time. Raises CommandFailed if it fails or prints something else. Each build is checked once."""
        self.runs += 1
        seconds = self._do("run", self._commands.run, environment, compares).seconds
        if self._commands.check and compares and not self._is_checked:
            self._do("check", self._commands.check)
            self._is_checked = True
        return seconds

    def rebuild(self) -> None:
        """So that no trial's build outlives it. The budget does not cover this."""
        if self.builds:
            self.say("building the original again")
            run_command("build", self._commands.build, self._budget)

    def _do(
        self, role: str, command: str, environment: Mapping[str, str] | None = None, compares: bool = True
    ) -> Finished:
        if (left := self.seconds_left) <= 0:
            raise OutOfTime
        try:
            finished = run_command(role, command, min(left, self._limits.get(role, left)), environment)
        except CommandTimedOut:
            if self.seconds_left <= 0:
                raise OutOfTime from None
            raise
        if compares and finished.output != self._expected.get(role, finished.output):
            raise CommandFailed(f"the {role} command printed something else")
        return finished
