"""What every part of the benchmark reports, and how it takes times."""

import statistics
import time
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    own: float
    peer: str
    theirs: float
    unit: str = "s"


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def in_turn(calls, repeats):
    """Each call's median. They take turns, so that a slow spell hits all alike, and the first turn warms up."""
    turns = [[seconds(call) for call in calls.values()] for _ in range(repeats + 1)]
    return dict(zip(calls, map(statistics.median, zip(*turns[1:], strict=True)), strict=True))
