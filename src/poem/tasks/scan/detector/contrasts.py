"""What a detector learns from: two functions at a time, as alike as the data allows, drawn hardest first."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from poem.learn.samples import Floats
from poem.tasks.scan.data.examples import REAL, UNTOUCHED, Example

_MIN_WEIGHT, _MAX_WEIGHT = 0.03, 1.0  # the bounds of a loss as a weight


class Contrast(NamedTuple):
    first: Example  # flawed, unless neither is
    second: Example  # safe


class Contrasts:
    def __init__(self, examples: Sequence[Example], shares: Mapping[str, float], random: np.random.Generator) -> None:
        self.all = [pair for origin in shares for pair in _of([e for e in examples if e.origin == origin], random)]
        self.difficulty = np.full(len(self.all), _MAX_WEIGHT, np.float32)
        names, self._origins = np.unique([pair.first.origin for pair in self.all], return_inverse=True)
        self._shares = np.array([shares[name] for name in names])
        # Among fixes, the hardest are the wrongly labelled.
        self._trusted = np.array([pair.first.origin != REAL for pair in self.all])

    def draw(self, count: int, random: np.random.Generator) -> list[int]:
        chances = self.difficulty * (self._shares / np.bincount(self._origins, self.difficulty))[self._origins]
        drawn: list[int] = random.choice(len(chances), count, p=chances / chances.sum()).tolist()
        return drawn

    def record(self, drawn: Sequence[int], losses: Floats) -> None:
        latest = (self.difficulty[drawn] + np.clip(losses, _MIN_WEIGHT, _MAX_WEIGHT) * 3) / 4
        self.difficulty[drawn] = np.where(self._trusted[drawn], latest, _MAX_WEIGHT)


def _of(examples: Sequence[Example], random: np.random.Generator) -> list[Contrast]:
    """Each function beside its twin, or else one of its group, or else any with the other label."""
    pools: dict[tuple[bool, str | None, str | None], list[Example]] = {}
    for example in examples:
        for place in dict.fromkeys(_nearest_first(example)):
            pools.setdefault((example.flawed, *place), []).append(example)
    contrasts: dict[tuple[str, str], Contrast] = {}
    for example in examples:
        others = (pools.get((not example.flawed, *place)) for place in _nearest_first(example))
        pool = next(filter(None, others), None) or pools.get((False, None, None))
        if pool:
            other = pool[random.integers(len(pool))]
            pair = Contrast(other, example) if other.flawed else Contrast(example, other)
            if pair.first.key != pair.second.key:
                contrasts.setdefault((pair.first.key, pair.second.key), pair)
    chosen = list(contrasts.values())
    return chosen[::2] if examples and examples[0].origin == UNTOUCHED else chosen


def _nearest_first(example: Example) -> list[tuple[str | None, str | None]]:
    return [(example.group, example.pair), (example.group, None), (None, None)]
