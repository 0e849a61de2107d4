"""Taking a time only while the core is at full speed.

Work on a core's other hardware thread, even in another virtual machine, slows scalar code more than vector code.
Taking turns does not cancel that, so a fixed probe runs before and after each sample.
"""

import math
import time
from collections import deque
from collections.abc import Callable
from itertools import repeat

_PROBE_STEPS = 400
_TOLERANCE = 1.25  # a clock's boost stays within it, and a busy sibling does not
_RECORD_EVERY, _HISTORY = 0.01, 3000  # seconds, and how many are remembered
_MAX_TRIES = 3


def _probe() -> int:
    steps = repeat(None, _PROBE_STEPS)
    start = time.perf_counter_ns()
    for _ in steps:
        pass
    return time.perf_counter_ns() - start


class QuietCore:
    """Full speed is that of the fastest tenth of recent probes, so no wait lasts long."""

    def __init__(self) -> None:
        self._probes: deque[int] = deque(maxlen=_HISTORY)
        self._recorded_at = self._limit = 0.0

    def sample(self, run: Callable[[], float]) -> float:
        for _ in range(_MAX_TRIES):
            self.wait()
            result = run()
            if self._is_quiet():
                break
        return result

    def wait(self, timeout: float = math.inf) -> None:
        deadline = time.monotonic() + timeout
        while not self._is_quiet() and time.monotonic() < deadline:
            pass

    def _is_quiet(self) -> bool:
        probe = min(_probe(), _probe())  # the first may find its caches cold
        if (now := time.monotonic()) > self._recorded_at + _RECORD_EVERY:
            self._probes.append(probe)
            self._recorded_at, self._limit = now, _TOLERANCE * sorted(self._probes)[len(self._probes) // 10]
        return probe <= self._limit
