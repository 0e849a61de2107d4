"""What to do with each loop of a file: the model proposes, and Clang says what it would really do."""

import math
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np

from poem.frontend.job import Job
from poem.frontend.syntax.source import Source
from poem.learn.model import Model
from poem.learn.samples import Floats
from poem.support.errors import CompileError, PoemError, warn
from poem.tasks.vectorize.loops.analysis import LoopSample, analyse_loops
from poem.tasks.vectorize.model.dataset import sample_rows
from poem.tasks.vectorize.model.network import LEAST_GAIN, USUAL_TRIP_COUNTS, expected_gains
from poem.tasks.vectorize.model.training import ERRATIC
from poem.tasks.vectorize.pragmas import LoopFile, Site, with_warnings
from poem.tasks.vectorize.vectorizer import SCALAR, SETTINGS, Setting, Vectorizer

NO_GAIN = "no setting is expected to be faster"
DECLINED = "Clang would decline a pragma"
REORDERS = "a pragma would reorder floating-point arithmetic"
_NOT_A_LOOP = "Clang unrolls it, drops it, replaces it by a call, or inlines a loop into it"
_MAX_CHECKS = 3


class LoopResult(TypedDict):
    path: str
    line: int
    vf: int | None
    interleave: int | None
    reassociates: bool
    speedup: float | None
    speedup_with_reassociation: float | None
    reason: str | None


@dataclass
class Advice:
    site: Site
    loop: LoopSample | None = None
    gains: Floats = field(default_factory=lambda: np.zeros((0, len(SETTINGS))))  # (trip counts, settings) logs
    setting: Setting | None = None
    reassociates: bool = False
    reason: str | None = None  # why it is left alone
    speedup: float | None = None  # of the loop as predicted, or of the whole program as verified
    speedup_with_reassociation: float | None = None

    def expected_speedup(self, setting: Setting) -> float:
        return math.exp(self.gains[:, SETTINGS.index(setting)].mean())

    def ranked(self) -> list[Setting]:
        """Best first, and without the one that Clang picks anyway."""
        assert self.loop
        options = (setting for setting in SETTINGS if setting != self.loop.default)
        return sorted(options, key=self.expected_speedup, reverse=True)

    def result(self, path: Path) -> LoopResult:
        vf, interleave = self.setting or (None, None)
        return LoopResult(
            path=str(path),
            line=self.site.position[0],
            vf=vf,
            interleave=interleave,
            reassociates=self.reassociates,
            speedup=self.speedup and round(self.speedup, 3),
            speedup_with_reassociation=self.speedup_with_reassociation and round(self.speedup_with_reassociation, 3),
            reason=self.reason,
        )


class Reaction(NamedTuple):
    done: Setting
    obeyed: bool
    reassociates: bool


@dataclass
class AdvisedFile:
    path: Path
    loops: LoopFile
    compiler: Vectorizer
    advice: list[Advice]

    @property
    def settings(self) -> dict[Site, Setting]:
        return {advice.site: advice.setting for advice in self.advice if advice.setting}

    @property
    def patched(self) -> bytes:
        return self.loops.patched(self.settings)[0]

    def reactions(self, settings: Mapping[Site, Setting]) -> dict[Site, Reaction]:
        content, positions = self.loops.patched(settings)
        source = with_warnings(Source(content).text)
        # Both are often needed, and side by side they take no longer than one.
        with ThreadPoolExecutor(2) as pool:
            in_order, freely = pool.map(lambda keep: self.compiler.report(source, keep_order=keep), (True, False))
        fast_math = {advice.site for advice in self.advice if advice.loop and advice.loop.uses_fast_math}
        return {
            site: Reaction(
                freely.done_at(position),
                freely.obeys(position, settings[site]),
                site in fast_math or not in_order.obeys(position, settings[site]),
            )
            for site, position in positions.items()
        }

    def results(self) -> list[LoopResult]:
        return [advice.result(self.path) for advice in self.advice]


def predict_file(
    path: Path, compiler: Vectorizer, model: Model, trip_count: int | None, lines: Collection[int]
) -> AdvisedFile:
    """With the expected gains of the loops that start on `lines`, or else of all, and no choice yet."""
    loops = LoopFile(Job("c", str(path)).read())
    try:
        analysis = analyse_loops(loops.source, compiler)
    except CompileError as error:
        raise CompileError(str(error), error.output.replace("<stdin>", str(path))) from error
    sites = {site.position: site for site in loops.sites}
    sites |= {position: loops.site_at(position) for position in analysis.loops if position not in sites}
    if unknown := set(lines) - {line for line, _ in sites}:
        raise PoemError(f"no innermost loop starts on line {min(unknown)}")
    file = AdvisedFile(path, loops, compiler, [])
    usual, predicted, rows = [trip_count] if trip_count else USUAL_TRIP_COUNTS, [], []
    for site in sorted(site for site in sites.values() if not lines or site.position[0] in lines):
        loop = None if site.obstacle else analysis.loops.get(site.position)
        file.advice.append(advice := Advice(site, loop, reason=NO_GAIN if loop else site.obstacle or _NOT_A_LOOP))
        if loop:
            predicted.append(advice)
            rows.append(sample_rows(loop, [loop.trip_count] if loop.trip_count else usual))
    for advice, gains in zip(predicted, expected_gains(model, rows), strict=True):
        advice.gains = gains
    known = model.training["measured_on"]["target_cpu"]
    if rows and analysis.target_cpu != known:
        remedy = "`poem train-vectorizer` trains one for this CPU, and --verify measures each gain"
        warn(f"the model was trained for {known}, but this code is built for {analysis.target_cpu}; {remedy}")
    return file


def choose_pragmas(file: AdvisedFile, allow_reassociation: bool) -> None:
    """All of a file's pragmas are checked in one compile. A declined one gives way to the next best."""
    pending = [(advice, _promising(advice)) for advice in file.advice if advice.loop]
    for _ in range(_MAX_CHECKS):
        pending = [(advice, options) for advice, options in pending if options]
        if not pending:
            return
        reactions = file.reactions(file.settings | {advice.site: options[0] for advice, options in pending})
        for advice, options in pending:
            options[:] = _settle(advice, options, reactions[advice.site], allow_reassociation)


def _promising(advice: Advice) -> list[Setting]:
    steady = (setting for setting in advice.ranked() if not ERRATIC[SETTINGS.index(setting)])
    return [setting for setting in steady if math.log(advice.expected_speedup(setting)) > LEAST_GAIN]


def _settle(advice: Advice, options: Sequence[Setting], reaction: Reaction, allow_reassociation: bool) -> list[Setting]:
    """The options that are still worth a try."""
    best, *rest = options
    if not reaction.obeyed:
        advice.reason = DECLINED
        return still_possible(rest, best, reaction.done)
    if reaction.reassociates and not allow_reassociation:
        advice.reason, advice.speedup_with_reassociation = REORDERS, advice.expected_speedup(best)
    else:
        advice.setting, advice.reassociates, advice.reason = best, reaction.reassociates, None
        advice.speedup = advice.expected_speedup(best)
    return []


def still_possible(options: Sequence[Setting], declined: Setting, done: Setting) -> list[Setting]:
    """What Clang did in place of a setting shows the widths that it can give."""
    if declined.vf == 1:
        return [setting for setting in options if setting.vf > 1]
    if done.vf < declined.vf:
        return [setting for setting in options if setting.vf <= done.vf and (done != SCALAR or setting == SCALAR)]
    return [setting for setting in options if setting.interleave <= done.interleave]
