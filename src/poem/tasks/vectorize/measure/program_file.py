"""Files of the measured loops of a program. See docs/formats.md."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from poem.graph.store import from_bytes
from poem.support.measurements import Fields, Measured, Measurements, Time, read_measured, well_typed
from poem.tasks.vectorize.loops.analysis import LoopSample, Target
from poem.tasks.vectorize.measure.loop_file import RUNS, Conditions, MeasuredLoop, measured_loop
from poem.tasks.vectorize.probes.profile import Trips
from poem.tasks.vectorize.vectorizer import CHOICES, Setting

_FEWEST_ENTRIES = 8
_SHORTEST_ENTRY, _SHORTEST_TOTAL = 0.25, 1000  # in readings of the clock


@dataclass(frozen=True)
class ProgramLoop:
    id: str  # FILE:LINE
    project: str
    graph: str  # stored, in Base64
    default: Setting
    epilogue: int
    known_trip_count: int | None
    target: Target
    trips: Trips
    reassociates: bool  # whether vector code would

    def sample(self) -> LoopSample:
        (graph,) = from_bytes(base64.b64decode(self.graph))
        return LoopSample(graph, self.default, self.epilogue, self.known_trip_count, False, self.target)


@dataclass(frozen=True)
class MeasuredProgramLoop(Measured):
    program: ProgramLoop
    settings: Sequence[Setting] = ()
    ticks: Sequence[Sequence[Time]] = ()  # of an entry, by round; with no pragma first, and then with each setting
    clock_ticks: float = 0

    @property
    def is_reliable(self) -> bool:
        """Whether it ran often enough for an interruption to stand out, and long enough for the clock."""
        entries, ticks = self.program.trips.entries, min(it[0] for it in self.ticks)
        readings = ticks / max(self.clock_ticks, 1)
        return entries >= _FEWEST_ENTRIES and readings >= _SHORTEST_ENTRY and readings * entries >= _SHORTEST_TOTAL


ProgramMeasurements = Measurements[Conditions, MeasuredProgramLoop]


def read_any_measurements(path: Path) -> Measurements[Conditions, MeasuredLoop | MeasuredProgramLoop]:
    """Of generated loops or of a program's."""
    return read_measured(
        path, "loop", Conditions.from_json, lambda it: (_measured if "ticks" in it else measured_loop)(it)
    )


def _measured(fields: Fields) -> MeasuredProgramLoop:
    own = fields["program"]
    parts = {"default": Setting(*own["default"]), "target": Target(*own["target"]), "trips": Trips(*own["trips"])}
    settings = [Setting(*setting) for setting in fields["settings"]]
    loop = well_typed(MeasuredProgramLoop(**{**fields, "program": ProgramLoop(**own | parts), "settings": settings}))
    if not set(settings) <= set(CHOICES) or [len(ticks) for ticks in loop.ticks] != [1 + len(settings)] * RUNS:
        raise ValueError("it needs a time for each known setting in each round")
    return loop
