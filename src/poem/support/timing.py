"""Timing rival variants in turn, until their medians are known well enough."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from random import Random
from statistics import median

BOUND = 0.05


@dataclass(frozen=True)
class Timing:
    """A median with its 95% interval, which assumes nothing about how times are spread."""

    median: float
    low: float
    high: float

    @classmethod
    def of(cls, times: Sequence[float]) -> "Timing":
        ordered, skipped = sorted(times), _outside_interval(len(times))
        return cls(median(ordered), ordered[skipped], ordered[-1 - skipped])

    @property
    def bound(self) -> float:
        return (self.high - self.low) / 2 / self.median


@cache
def _outside_interval(count: int) -> int:
    """How many values at each end lie outside the interval."""
    tails = accumulate(math.comb(count, below) / 2**count for below in range(count))
    return max(0, sum(tail <= 0.025 for tail in tails) - 1)


def time_in_turn(variants: Sequence[Callable[[], float]], max_rounds: int, *, min_rounds: int = 9) -> list[Timing]:
    """Each variant runs once and returns its time. A round runs them all, so that drift affects them alike."""
    times: list[list[float]] = [[] for _ in variants]
    order, random = list(range(len(variants))), Random(0)
    for done in range(1, max_rounds + 1):
        random.shuffle(order)
        for index in order:
            times[index].append(variants[index]())
        if done >= min_rounds and all(Timing.of(samples).bound < BOUND for samples in times):
            break
    return [Timing.of(samples) for samples in times]
