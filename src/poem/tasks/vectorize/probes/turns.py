"""Timing many loops' variants in one build. Within each run they take turns, and over the runs each has every turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from poem.learn.samples import Floats
from poem.tasks.vectorize.pragmas import LoopFile, Site
from poem.tasks.vectorize.probes.instrumenting import turns
from poem.tasks.vectorize.probes.session import Place, Session
from poem.tasks.vectorize.vectorizer import Setting

_TURNS, _TIMED = 256, 64  # as in runtime.h
_WARM_TURN = 16  # entries
_OUTLIER = 2.5  # deviations; a turn that the system interrupted lies far beyond
_POLISHES = 4
_LEAST_NET = 0.1  # of the clock's own ticks


@dataclass(frozen=True)
class Contest:
    place: Place
    entries: int  # in one run
    variants: Sequence[bytes]  # statements that may take the loop's place


class Timed(NamedTuple):
    ticks: Floats  # (rounds, 1 + variants) of an entry, with the loop itself first
    clock_ticks: float

    @property
    def speedups(self) -> Floats:
        """Times are compared within a round, since a shared machine's speed drifts between them."""
        speedups: Floats = np.exp(np.log(self.ticks[:, :1] / self.ticks[:, 1:]).mean(0))
        return speedups


def with_pragma(file: LoopFile, site: Site, setting: Setting) -> bytes:
    return b"%b\n#line %d\n%b" % (setting.pragma.encode(), site.position[0], file.content[site.start : site.end])


def time_variants(
    session: Session, contests: Sequence[Contest], rounds: int, *, compares: bool = True, needs: bytes = b""
) -> list[Timed | None]:
    """No two loops may overlap. A round has a run for each variant. None is for a loop that was not built or run."""
    runs, width = 1 + max(len(contest.variants) for contest in contests), 1 + 3 * _TURNS
    lengths = [max(1, math.ceil(it.entries / _TURNS), min(_WARM_TURN, it.entries // (2 * runs))) for it in contests]
    probes = [
        (it.place, turns(session.files[it.place[0]], it.place[1], number, length, it.variants))
        for number, (it, length) in enumerate(zip(contests, lengths, strict=True))
    ]
    session.build(probes, width * len(contests), needs=needs)
    random, counts = np.random.default_rng(0), np.array([1 + len(it.variants) for it in contests])[:, None]
    # (rounds, runs, loops, turns, 3): whose turn it is, its ticks, and how many entries were timed
    tables, clocks = np.zeros((rounds, runs, len(contests), _TURNS, 3)), []
    for round_ in tables:
        firsts = random.permuted(np.tile(np.arange(_TURNS), (len(contests), 1)), axis=1)
        for run, table in enumerate(round_):
            words = np.zeros((len(contests), width), np.uint64)
            words[:, 1::3] = (firsts + run) % counts
            filled = session.run(words.ravel(), compares=compares)
            table[:] = filled.words.reshape(words.shape)[:, 1:].reshape(table.shape)
            clocks.append(filled.clock_ticks)
    clock = float(np.median(clocks))
    found = (
        [_ticks(round_[:, loop], int(count), clock) for round_ in tables] for loop, count in enumerate(counts[:, 0])
    )
    return [None if np.isnan(ticks).any() else Timed(np.array(ticks), clock) for ticks in found]


def _ticks(table: Floats, variants: int, clock: float) -> Floats:
    """From one loop's (runs, turns, 3). A turn does the same work in each run, so it is compared with itself."""
    table = table[:, (table[:, :, 2] > 0).all(0)]
    if not table.size:
        return np.full(variants, np.nan)
    whose, timed = table[:, :, 0].astype(int), table[:, :, 2]
    logs = np.log(np.maximum(table[:, :, 1] / timed - clock, _LEAST_NET * max(clock, 1)))
    # Tukey's median polish: a time is its turn's work, times its variant's cost, times its run's pace.
    usual, pace = logs.mean(0), np.zeros((len(logs), 1))
    for _ in range(_POLISHES):
        costs = np.array([np.median((logs - usual - pace)[whose == variant]) for variant in range(variants)])
        if table.shape[1] >= 2 * variants:  # with fewer turns, a slow run cannot be told from a slow variant
            pace = np.median(logs - usual - costs[whose], 1, keepdims=True)
        usual = np.median(logs - pace - costs[whose], 0)
    logs -= usual + pace
    weights = np.broadcast_to(np.exp(usual) * np.minimum(timed.min(0), _TIMED), logs.shape)

    def mean(variant: int) -> float:
        own, weight = logs[whose == variant], weights[whose == variant]
        middle = np.quantile(own, 0.5, weights=weight, method="inverted_cdf")
        deviation = 1.5 * np.quantile(np.abs(own - middle), 0.5, weights=weight, method="inverted_cdf")
        return float(
            np.average(np.exp(own.clip(middle - _OUTLIER * deviation, middle + _OUTLIER * deviation)), weights=weight)
        )

    ticks: Floats = np.array([mean(variant) for variant in range(variants)]) * np.average(
        np.exp(usual), weights=timed.min(0)
    )
    return ticks
