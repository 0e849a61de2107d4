"""Building and timing the user's own program within a budget, and noticing when its output changes."""

import time

import numpy as np

from poem.support.errors import PoemError, warn
from poem.tasks.vectorize.measure.commands import EMPTY_OUTPUT, CommandFailed, Commands, CommandTimedOut, run_command
from poem.tasks.vectorize.measure.quiet import QuietCore

RUNS = 6  # of each build
_TIMEOUT_FACTOR = 10  # times the original's time, and as many seconds
_MAX_WAIT = 1.0  # in seconds, for a quiet core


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
