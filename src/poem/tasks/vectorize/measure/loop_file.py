"""Files of loops and of their measurements. See docs/formats.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from poem.support.measurements import Fields, Measured, Measurements, Time, read_measured, read_records, well_typed
from poem.tasks.vectorize.generate.program import LoopProgram
from poem.tasks.vectorize.measure.loop_library import VARIANTS
from poem.tasks.vectorize.vectorizer import Setting

RUNS = 2  # the second is in another process, so that a winner of the first is not scored by its luck


@dataclass(frozen=True)
class Conditions:
    cpu: str
    target_cpu: str
    compiler: str
    flags: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.cpu} ({self.target_cpu}) with {self.compiler} {' '.join(self.flags)}"

    @classmethod
    def from_json(cls, fields: Fields) -> "Conditions":
        return well_typed(cls(fields["cpu"], fields["target_cpu"], fields["compiler"], tuple(fields["flags"])))


@dataclass(frozen=True)
class MeasuredLoop(Measured):
    program: LoopProgram
    done: Sequence[Setting | None] = ()
    reassociates: bool = False
    wrong: Sequence[int] = ()  # variants whose output differed from the default's
    bound: float = 0.0  # the widest 95% bound that was left
    nanoseconds: Sequence[Sequence[Sequence[Time | None]]] = ()  # a call takes, by run, trip count and variant

    def to_json(self) -> Fields:
        return {**super().to_json(), "done": [setting and setting[:2] for setting in self.done]}

    def log_speedups(self) -> NDArray[np.float64]:
        """(runs, trip counts, variants), and NaN for those that were not built or were wrong."""
        times = np.array(self.nanoseconds, np.float64)
        times[:, :, list(self.wrong)] = np.nan
        return np.log(times[:, :, :1] / times)


LoopMeasurements = Measurements[Conditions, MeasuredLoop]


def read_programs(path: Path) -> list[LoopProgram]:
    return read_records(path, "loop", lambda fields: well_typed(LoopProgram.from_json(fields)))


def read_measurements(path: Path) -> LoopMeasurements:
    return read_measured(path, "loop", Conditions.from_json, measured_loop)


def settings_from_json(pairs: Sequence[Sequence[int] | None]) -> list[Setting | None]:
    return [Setting(*pair) if pair else None for pair in pairs]


def measured_loop(fields: Fields) -> MeasuredLoop:
    program = LoopProgram.from_json(fields["program"])
    loop = well_typed(MeasuredLoop(**{**fields, "program": program, "done": settings_from_json(fields["done"])}))
    if loop.error is None:
        times = np.array(loop.nanoseconds, np.float64)
        is_whole = times.shape == (RUNS, len(program.trip_counts), len(VARIANTS)) and len(loop.done) == len(VARIANTS)
        if not is_whole or np.isnan(times[:, :, 0]).any():
            raise ValueError("times are missing")
        if not set(loop.wrong) <= set(range(1, len(VARIANTS))):
            raise ValueError(f"wrong holds variants from 1 to {len(VARIANTS) - 1}")
    return loop
