"""Each loop's share of a program's time, and its trip counts. They take a build each, since counting slows a loop."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from poem.support.errors import PoemError
from poem.tasks.vectorize.pragmas import Site
from poem.tasks.vectorize.probes.instrumenting import can_count, can_mark, counter, is_unrolled, marker
from poem.tasks.vectorize.probes.session import Place, Session

HOT_SHARE = 0.01
_ENOUGH_SAMPLES, _FEWEST_SAMPLES, _MAX_RUNS = 600, 20, 20


class NoProfile(PoemError):
    pass


class Trips(NamedTuple):
    entries: int
    mean: float
    spread: float  # the standard deviation, over the mean


@dataclass(frozen=True)
class Profile:
    shares: Mapping[Place, float]  # of the time, with that of the loops that are written within
    trips: Mapping[Place, Trips]
    is_clang: bool = True

    def is_hot(self, path: Path, site: Site) -> bool:
        return self.shares.get((path, site), 0) >= HOT_SHARE

    def shares_among(self, path: Path, sites: Iterable[Site]) -> dict[Site, float]:
        """No time counts twice. Clang may keep a copy of an outer loop for when the inner one does not run."""
        own: dict[Site, float] = {}
        for site in sorted((it for it in sites if (path, it) in self.shares), key=lambda it: -it.start):
            own[site] = max(0, self.shares[path, site] - sum(own[it] for it in own if site.holds(it)))
        return own


def probed_places(session: Session) -> list[Place]:
    sites = ((path, file, site) for path, file in session.files.items() for site in file.all_sites)
    return [(path, site) for path, file, site in sites if can_mark(file, site) and not is_unrolled(file, site)]


def profile(session: Session) -> Profile:
    """Raises NoProfile, or CommandFailed if the program fails with probes."""
    places, program = probed_places(session), session.program
    if not places:
        raise NoProfile("no loop can take a probe")
    program.say(f"sampling the time of {len(places):,} loops")
    markers = [((path, site), marker(session.files[path], site, number)) for number, (path, site) in enumerate(places)]
    kept = session.build(markers, 1 + len(places), samples=True)
    samples = np.zeros(1 + len(places), np.uint64)
    for _ in range(max(1, min(_MAX_RUNS, program.affordable_runs() // 10))):
        samples, has_started, _ = session.run(samples)
        if not has_started:
            raise NoProfile("the run command ran nothing on this machine that was built from these files")
        if samples.sum() >= _ENOUGH_SAMPLES:
            break
    if samples.sum() < _FEWEST_SAMPLES:
        raise NoProfile("the run is too short to sample; give it more work")
    own = [(*places[number], float(samples[1 + number] / samples.sum())) for number in np.flatnonzero(samples[1:])]
    shares = {
        (path, site): sum(share for file, inner, share in own if site.holds(inner) and file == path)
        for path, site in (places[number] for number in sorted(kept))
    }
    hot_files = {path for (path, _), share in shares.items() if share >= HOT_SHARE}
    trips = count_trips(session, [place for place in shares if place[0] in hot_files])
    return Profile(shares, trips, session.is_clang)


def count_trips(session: Session, places: Sequence[Place], *, compares: bool = True) -> dict[Place, Trips]:
    """Of those that ran."""
    places = [(path, site) for path, site in places if can_count(session.files[path], site)]
    if not places:
        return {}
    session.program.say(f"counting the iterations of {len(places):,} loops")
    probes = [((path, site), counter(session.files[path], site, number)) for number, (path, site) in enumerate(places)]
    session.build(probes, 3 * len(places))
    rows = session.run(np.zeros(3 * len(places), np.uint64), compares=compares).words.reshape(-1, 3).tolist()
    return {
        place: Trips(entries, trips / entries, math.sqrt(max(0, squares * entries / trips**2 - 1)) if trips else 0)
        for place, (entries, trips, squares) in zip(places, rows, strict=True)
        if entries
    }
