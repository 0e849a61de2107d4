"""Measurements to samples: a row for each loop at each of its trip counts."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from poem.frontend.flags import optimising_flags
from poem.frontend.job import Job
from poem.frontend.syntax.source import Source
from poem.graph.program import fingerprint
from poem.learn.samples import Floats, Sample, Samples
from poem.support.errors import PoemError, warn
from poem.support.measurements import Measurements
from poem.support.progress import progress
from poem.tasks.vectorize.loops.analysis import LoopSample, analyse_loops
from poem.tasks.vectorize.measure.loop_file import RUNS, Conditions, LoopMeasurements, MeasuredLoop
from poem.tasks.vectorize.measure.program_file import MeasuredProgramLoop
from poem.tasks.vectorize.model.network import AUX_NAMES
from poem.tasks.vectorize.vectorizer import CHOICES, SCALAR, SETTINGS, Vectorizer


@dataclass(frozen=True)
class LoopRows:
    samples: Samples  # a row's group is its family, and its `measured` is as `fit_loops` takes it
    gains: Floats  # (runs, rows, settings) log speedups; NaN where Clang declined, or there is no time
    reassociates: NDArray[np.bool_]  # (rows, settings)

    def subset(self, chosen: NDArray[np.bool_]) -> "LoopRows":
        return LoopRows(self.samples.subset(np.flatnonzero(chosen)), self.gains[:, chosen], self.reassociates[chosen])


def sample_rows(
    loop: LoopSample,
    trip_counts: Sequence[int],
    name: str = "",
    family: str | None = None,
    spread: float = 0,
    is_in_program: bool = True,
) -> list[Sample]:
    key, known = fingerprint(loop.graph), (*loop.default[:2], loop.epilogue, loop.trip_count is not None)
    context = (loop.target.vector_bits, loop.target.has_masks, spread, is_in_program)
    return [
        Sample(loop.graph, key, {"id": name, "trip_count": trips}, (trips, *known, *context), group=family)
        for trips in trip_counts
    ]


def loop_rows(measurements: LoopMeasurements, clang: str | None, jobs: int) -> LoopRows:
    """Loops that failed, and those that Clang removes before it vectorizes, are counted as skipped."""
    compiler = _compiler_like(measurements.conditions, clang)
    timed = measurements.timed

    def analyse(loop: MeasuredLoop) -> LoopSample | None:
        return analyse_loops(Source(loop.program.source.encode()), compiler).loops.get(loop.program.position)

    rows, gains, reassociates = [], [], []
    with ThreadPoolExecutor(jobs) as pool, progress("graphs", len(timed)) as advance:
        for loop, sample in zip(timed, pool.map(analyse, timed), strict=True):
            if sample is not None:
                program = loop.program
                gains.append(np.where(_obeyed(loop), loop.log_speedups()[:, :, 1:], np.nan))
                default_times = np.log(np.array(loop.nanoseconds, np.float64)[:, :, 0] / program.rows).mean(0)
                own_rows = sample_rows(sample, program.trip_counts, program.id, program.family, is_in_program=False)
                for row, measured in zip(own_rows, np.column_stack([default_times, gains[-1].mean(0)]), strict=True):
                    rows.append(replace(row, job=Job("c", code=program.source), measured=measured))
                reorders = loop.reassociates or sample.uses_fast_math
                reassociates += [[reorders and setting != SCALAR for setting in SETTINGS]] * len(program.trip_counts)
            advance("")
    if not rows:
        raise PoemError("no measured loop is left when Clang comes to vectorize")
    samples = Samples(tuple(rows), AUX_NAMES, skipped=len(measurements.results) - len(gains))
    return LoopRows(samples, np.concatenate(gains, 1), np.array(reassociates))


def training_rows(
    files: Sequence[Measurements[Conditions, MeasuredLoop | MeasuredProgramLoop]], clang: str | None, jobs: int
) -> Samples:
    rows, skipped = list[Sample](), 0
    for file in files:
        real = [loop for loop in file.results if isinstance(loop, MeasuredProgramLoop)]
        if generated := [loop for loop in file.results if isinstance(loop, MeasuredLoop)]:
            samples = loop_rows(Measurements(file.conditions, generated), clang, jobs).samples
            rows, skipped = rows + list(samples.rows), skipped + samples.skipped
        reliable = [loop for loop in real if loop.is_reliable]
        rows += program_rows(reliable).samples.rows
        skipped += len(real) - len(reliable)
    if not rows:
        raise PoemError("no loop was timed well enough to learn from")
    return Samples(tuple(rows), AUX_NAMES, skipped=skipped)


def program_rows(measured: Sequence[MeasuredProgramLoop]) -> LoopRows:
    """A row for each loop, in the group of its program. The settings are all the `CHOICES`."""
    rows, gains = [], np.full((RUNS, len(measured), len(CHOICES)), np.nan)
    for index, result in enumerate(measured):
        loop, logs = result.program, np.log(result.ticks)
        gains[:, index, [CHOICES.index(setting) for setting in result.settings]] = logs[:, :1] - logs[:, 1:]
        trips = loop.known_trip_count or max(1, round(loop.trips.mean))
        (row,) = sample_rows(loop.sample(), [trips], f"{loop.project}/{loop.id}", loop.project, loop.trips.spread)
        rows.append(replace(row, measured=np.append(logs[:, 0].mean(), gains[:, index].mean(0))))
    reassociates = [[result.program.reassociates and not it.is_scalar for it in CHOICES] for result in measured]
    return LoopRows(Samples(tuple(rows), AUX_NAMES), gains, np.array(reassociates))


def _obeyed(loop: MeasuredLoop) -> list[bool]:
    """Turning off what was off anyway does not count."""
    default, *done = loop.done
    return [used == asked and not asked == default == SCALAR for used, asked in zip(done, SETTINGS, strict=True)]


def _compiler_like(conditions: Conditions, clang: str | None) -> Vectorizer:
    # The file may come from a stranger, so its flags are filtered again.
    flags = optimising_flags(
        (flag.replace("=native", f"={conditions.target_cpu}") for flag in conditions.flags), Path()
    )
    compiler = Vectorizer(flags, clang)
    if (version := compiler.version()) != conditions.compiler:
        warn(f"the loops were measured with {conditions.compiler}, but this is {version}; name that one with --clang")
    return compiler
