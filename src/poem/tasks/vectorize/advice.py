"""What is known of each loop of a file, and what is to be done with it."""

import math
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np

from poem.frontend.syntax.source import Source
from poem.learn.samples import Floats
from poem.support.errors import PoemError
from poem.tasks.vectorize.loops.analysis import Analysis, LoopSample
from poem.tasks.vectorize.pragmas import LoopFile, Site, with_warnings
from poem.tasks.vectorize.probes.profile import Trips
from poem.tasks.vectorize.restructure.reshaping import Reshaping
from poem.tasks.vectorize.sources import SourceFile
from poem.tasks.vectorize.vectorizer import CHOICES, Setting, Vectorizer

_NARROWEST = Setting(2, 1)


class LoopResult(TypedDict):
    path: str
    line: int
    vf: int | None
    interleave: int | None
    unroll: int | None
    restructuring: str | None
    reassociates: bool
    speedup: float | None
    speedup_with_reassociation: float | None
    time_share: float | None
    trip_count: float | None
    reason: str | None
    remedy: str | None


@dataclass(eq=False)
class Advice:
    site: Site
    loop: LoopSample | None = None
    gains: Floats = field(default_factory=lambda: np.zeros((0, len(CHOICES))))  # (trip counts, choices) logs
    time_share: float | None = None
    trips: Trips | None = None
    setting: Setting | None = None
    reshaping: Reshaping | None = None  # of its nest
    reassociates: bool = False
    reason: str | None = None  # why it is left alone
    remedy: str | None = None  # what would change that
    speedup: float | None = None  # of the loop or its nest as predicted, or of the whole program as verified
    measured_speedup: float | None = None  # of the loop or its nest
    speedup_with_reassociation: float | None = None

    @property
    def is_changed(self) -> bool:
        return bool(self.setting or self.reshaping)

    def leave_alone(self, reason: str) -> None:
        self.setting = self.reshaping = self.speedup = self.measured_speedup = None
        self.reassociates, self.reason = False, reason

    def expected_speedup(self, setting: Setting) -> float:
        return math.exp(self.gains[:, CHOICES.index(setting)].mean())

    def ranked(self) -> list[Setting]:
        """Best first, and without the one that Clang picks anyway."""
        assert self.loop
        options = (setting for setting in CHOICES if setting != self.loop.default)
        return sorted(options, key=self.expected_speedup, reverse=True)

    def result(self, path: Path) -> LoopResult:
        vf, interleave, unroll = self.setting or (None, None, None)
        return LoopResult(
            path=str(path),
            line=self.site.position[0],
            vf=vf,
            interleave=interleave,
            unroll=unroll or None,
            restructuring=self.reshaping.description if self.reshaping else None,
            reassociates=self.reassociates,
            speedup=self.speedup and round(self.speedup, 3),
            speedup_with_reassociation=self.speedup_with_reassociation and round(self.speedup_with_reassociation, 3),
            time_share=self.time_share and round(self.time_share, 4),
            trip_count=round(self.trips.mean, 1) if self.trips else None,
            reason=self.reason,
            remedy=self.remedy,
        )


class Reaction(NamedTuple):
    done: Setting
    obeyed: bool
    reassociates: bool


@dataclass(eq=False)
class AdvisedFile:
    path: Path
    loops: LoopFile
    compiler: Vectorizer
    analysis: Analysis
    advice: list[Advice]
    reshapings: list[Reshaping] = field(default_factory=list)  # all that are proved, the best of each nest first
    objections: dict[tuple[int, int], str] = field(default_factory=dict)  # by the span of a nest that has none

    def is_kept_in_order(self, site: Site) -> bool:
        """Whether Clang leaves it scalar because vectors would reorder its floating-point arithmetic."""
        return any("reorder floating-point" in said for said in self.analysis.remarks.get(site.position, ()))

    @property
    def settings(self) -> dict[Site, Setting]:
        return {advice.site: advice.setting for advice in self.advice if advice.setting}

    @property
    def is_changed(self) -> bool:
        return any(advice.is_changed for advice in self.advice)

    def patched(self, *, trial: bool = False) -> bytes:
        chosen = {advice.reshaping.replacement for advice in self.advice if advice.reshaping}
        return self.loops.patched(self.settings, sorted(chosen), trial=trial)[0]

    def within(self, span: tuple[int, int]) -> list[Advice]:
        return [advice for advice in self.advice if span[0] <= advice.site.start < span[1]]

    def reactions(self, settings: Mapping[Site, Setting]) -> dict[Site, Reaction]:
        fast_math = {advice.site for advice in self.advice if advice.loop and advice.loop.uses_fast_math}
        if all(setting.is_scalar for setting in settings.values()):  # Clang never declines these
            return {site: Reaction(setting, True, site in fast_math) for site, setting in settings.items()}
        content, positions = self.loops.patched(settings)
        source = with_warnings(Source(content).text)
        # Both are often needed, and side by side they take no longer than one.
        with ThreadPoolExecutor(2) as pool:
            in_order, freely = pool.map(lambda keep: self.compiler.report(source, keep_order=keep), (True, False))
        return {
            site: Reaction(
                freely.done_at(position),
                freely.obeys(position, settings[site]),
                site in fast_math or not in_order.obeys(position, settings[site]),
            )
            for site, position in positions.items()
        }

    def narrowest_reactions(self) -> dict[Site, Reaction]:
        """Whether each loop can be vectorized at all, and whether that reorders it, which no width changes."""
        return self.reactions({advice.site: _NARROWEST for advice in self.advice if advice.loop})

    def results(self) -> list[LoopResult]:
        return [advice.result(self.path) for advice in self.advice]


def advice_for(file: SourceFile, compiler: Vectorizer, analysis: Analysis, lines: Collection[int] = ()) -> AdvisedFile:
    """For the loops that start on `lines`, or else for all, with no choice yet."""
    sites = {site.position: site for site in file.loops.sites}
    sites |= {position: file.loops.site_at(position) for position in analysis.loops if position not in sites}
    if unknown := set(lines) - {line for line, _ in sites}:
        raise PoemError(f"no innermost loop starts on line {min(unknown)}")
    advice = [
        Advice(site, None if site.obstacle else analysis.loops.get(site.position), reason=site.obstacle)
        for site in sorted(site for site in sites.values() if not lines or site.position[0] in lines)
    ]
    return AdvisedFile(file.path, file.loops, compiler, analysis, advice)
