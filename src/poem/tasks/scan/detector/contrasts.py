"""What a detector learns from: two functions at a time, as alike as the data allows, drawn hardest first."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from poem.learn.samples import Floats
from poem.tasks.scan.data.examples import REAL, UNTOUCHED, Example

_EASIEST, _HARDEST = 0.03, 1.0  # the bounds of a loss as a weight


class Contrast(NamedTuple):
    first: Example  # flawed, unless neither is
    second: Example  # safe


class Contrasts:
    def __init__(self, examples: Sequence[Example], shares: Mapping[str, float], random: np.random.Generator) -> None:
        self.all = [one for origin in shares for one in _of([e for e in examples if e.origin == origin], random)]
        self.difficulty = np.full(len(self.all), _HARDEST, np.float32)
        names, self._origins = np.unique([one.first.origin for one in self.all], return_inverse=True)
        self._shares = np.array([shares[name] for name in names])
        # Among fixes, the hardest are the wrongly labelled.
        self._trusted = np.array([one.first.origin != REAL for one in self.all])

    def draw(self, count: int, random: np.random.Generator) -> list[int]:
        chances = self.difficulty * (self._shares / np.bincount(self._origins, self.difficulty))[self._origins]
        drawn: list[int] = random.choice(len(chances), count, p=chances / chances.sum()).tolist()
        return drawn

    def record(self, drawn: Sequence[int], losses: Floats) -> None:
        latest = (self.difficulty[drawn] + np.clip(losses, _EASIEST, _HARDEST) * 3) / 4
        self.difficulty[drawn] = np.where(self._trusted[drawn], latest, _HARDEST)


def _of(examples: Sequence[Example], random: np.random.Generator) -> list[Contrast]:
    """Each function beside its twin, or else one of its group, or else any with the other label."""
    pools: dict[tuple[bool, str | None, str | None], list[Example]] = {}
    for one in examples:
        for place in dict.fromkeys(_nearest_first(one)):
            pools.setdefault((one.flawed, *place), []).append(one)
    contrasts: dict[tuple[str, str], Contrast] = {}
    for one in examples:
        others = (pools.get((not one.flawed, *place)) for place in _nearest_first(one))
        pool = next(filter(None, others), None) or pools.get((False, None, None))
        if pool:
            other = pool[random.integers(len(pool))]
            pair = Contrast(other, one) if other.flawed else Contrast(one, other)
            if pair.first.key != pair.second.key:
                contrasts.setdefault((pair.first.key, pair.second.key), pair)
    chosen = list(contrasts.values())
    return chosen[::2] if examples and examples[0].origin == UNTOUCHED else chosen


def _nearest_first(one: Example) -> list[tuple[str | None, str | None]]:
    return [(one.group, one.pair), (one.group, None), (None, None)]
