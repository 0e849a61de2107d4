"""Measuring the loops of any program where they run, on its own data. See docs/formats.md for the file."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from poem.graph.store import from_bytes, to_bytes
from poem.support.errors import OnError, PoemError
from poem.support.measurements import Fields, Measured, Measurements, Time, read_measured, well_typed
from poem.tasks.vectorize.advice import AdvisedFile, advice_for
from poem.tasks.vectorize.loops.analysis import LoopSample, Target
from poem.tasks.vectorize.measure.loop_file import RUNS, Conditions
from poem.tasks.vectorize.measure.loops import conditions_of
from poem.tasks.vectorize.pragmas import Site
from poem.tasks.vectorize.probes.instrumenting import can_copy
from poem.tasks.vectorize.probes.profile import Trips, count_trips, probed_places
from poem.tasks.vectorize.probes.session import Session
from poem.tasks.vectorize.probes.turns import Contest, time_variants, with_pragma
from poem.tasks.vectorize.program import OutOfTime, Program
from poem.tasks.vectorize.rewriting import trial_edits
from poem.tasks.vectorize.sources import Sources, reporting
from poem.tasks.vectorize.vectorizer import CHOICES, Setting

_FEWEST_ITERATIONS, _FEWEST_TRIPS = 100, 2
_LONGEST_STEP, _MOST_INTERLEAVED = 128, 4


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


ProgramMeasurements = Measurements[Conditions, MeasuredProgramLoop]


def read_program_measurements(path: Path) -> ProgramMeasurements:
    return read_measured(path, "loop of a program", Conditions.from_json, _measured)


def _measured(fields: Fields) -> MeasuredProgramLoop:
    own = fields["program"]
    parts = {"default": Setting(*own["default"]), "target": Target(*own["target"]), "trips": Trips(*own["trips"])}
    settings = [Setting(*setting) for setting in fields["settings"]]
    loop = well_typed(MeasuredProgramLoop(**{**fields, "program": ProgramLoop(**own | parts), "settings": settings}))
    if not set(settings) <= set(CHOICES) or [len(ticks) for ticks in loop.ticks] != [1 + len(settings)] * RUNS:
        raise ValueError("it needs a time for each known setting in each round")
    return loop


def measure_program(sources: Sources, program: Program, name: str, on_error: OnError) -> ProgramMeasurements:
    """Its output is not compared, since some variants reorder floating-point sums."""
    files = {file.path: file for file in sources.files.values()}
    try:
        with trial_edits({path: file.loops.content for path, file in files.items()}) as write:
            session = Session({path: file.loops for path, file in files.items()}, program, write)
            trips = count_trips(session, probed_places(session), compares=False)
            session.put({})
            busy = {
                at: it
                for at, it in trips.items()
                if it.mean >= _FEWEST_TRIPS and it.entries * it.mean >= _FEWEST_ITERATIONS
            }
            loops, contests, conditions = [], [], None
            for path in dict.fromkeys(path for path, _ in busy):
                program.say(f"reading {path}")
                with reporting(path, on_error):
                    file = advice_for(files[path], *sources.analyse(files[path]))
                    conditions = conditions or conditions_of(file.compiler)
                    for loop, contest in _contests(
                        file, {site: it for (at, site), it in busy.items() if at == path}, name
                    ):
                        loops.append(loop)
                        contests.append(contest)
            if not (contests and conditions):
                raise PoemError("the run command ran no loop of these files long enough to time it")
            program.say(f"timing {sum(len(it.variants) for it in contests):,} variants of {len(loops):,} loops")
            timed = time_variants(session, contests, RUNS, compares=False)
    except OutOfTime:
        raise PoemError("the budget ran out before the loops were measured; build again") from None
    program.rebuild()
    results = [
        replace(
            loop, ticks=[[float(f"{it:.4g}") for it in round_] for round_ in times.ticks], clock_ticks=times.clock_ticks
        )
        for loop, times in zip(loops, timed, strict=True)
        if times
    ]
    return Measurements(conditions, results)


def _contests(file: AdvisedFile, trips: dict[Site, Trips], name: str) -> Iterator[tuple[MeasuredProgramLoop, Contest]]:
    file.advice = [it for it in file.advice if it.loop and it.site in trips and can_copy(file.loops, it.site)]
    file.advice = [
        it for it in file.advice if not any(it.site.holds(other.site) for other in file.advice if other is not it)
    ]
    reactions = file.narrowest_reactions()
    for advice in file.advice:
        assert advice.loop
        sample, site, reaction = advice.loop, advice.site, reactions[advice.site]
        settings = _plausible(trips[site]) if reaction.obeyed else [it for it in CHOICES if it.unroll]
        graph = base64.b64encode(to_bytes([sample.graph])).decode()
        place, known = f"{file.path}:{site.position[0]}", (sample.default, sample.epilogue, sample.trip_count)
        loop = ProgramLoop(
            place, name, graph, *known, sample.target, trips[site], reaction.obeyed and reaction.reassociates
        )
        variants = [with_pragma(file.loops, site, setting) for setting in settings]
        yield MeasuredProgramLoop(loop, settings=settings), Contest((file.path, site), trips[site].entries, variants)


def _plausible(trips: Trips) -> list[Setting]:
    """Not those whose vectors are longer than the loop, which never run, nor those that take longest to compile."""
    longest = min(_LONGEST_STEP, trips.mean * (1 + trips.spread))
    fitting = (it for it in CHOICES if it.vf * it.interleave <= longest and it.interleave <= _MOST_INTERLEAVED)
    return [it for it in fitting if it.vf > 1 or it.is_scalar]
