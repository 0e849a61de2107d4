"""Measuring the loops of any program where they run, on its own data."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace

from poem.graph.store import to_bytes
from poem.support.errors import OnError, PoemError, warn
from poem.support.measurements import Measurements
from poem.tasks.vectorize.advice import AdvisedFile, advice_for
from poem.tasks.vectorize.choosing import NOT_CLANG
from poem.tasks.vectorize.measure.loop_file import RUNS
from poem.tasks.vectorize.measure.loops import conditions_of
from poem.tasks.vectorize.measure.program_file import MeasuredProgramLoop, ProgramLoop, ProgramMeasurements
from poem.tasks.vectorize.pragmas import Site
from poem.tasks.vectorize.probes.instrumenting import can_copy
from poem.tasks.vectorize.probes.profile import Trips, count_trips, probed_places
from poem.tasks.vectorize.probes.session import Session
from poem.tasks.vectorize.probes.turns import Contest, Timed, time_variants, with_pragma
from poem.tasks.vectorize.program import TRIAL_BUILD, OutOfTime, Program
from poem.tasks.vectorize.rewriting import trial_edits
from poem.tasks.vectorize.sources import Sources, reporting
from poem.tasks.vectorize.vectorizer import CHOICES, SCALAR, plausible_settings

_IMPOSSIBLE = re.compile("loop not vectorized: (?!cannot prove it is safe to reorder)")  # whatever the pragma
_FEWEST_ITERATIONS, _FEWEST_TRIPS = 4096, 2


def measure_program(sources: Sources, program: Program, name: str, on_error: OnError) -> ProgramMeasurements:
    """Its output is not compared, since some variants reorder floating-point sums."""
    files = {file.path: file.loops for file in sources.files.values()}
    try:
        with trial_edits({path: file.content for path, file in files.items()}) as write:
            measured = _measure(Session(files, program, write), sources, name, on_error)
    except OutOfTime:
        raise PoemError("the budget ran out before the loops were measured; build again") from None
    except (PoemError, KeyboardInterrupt):
        warn(TRIAL_BUILD)
        raise
    program.rebuild()
    return measured


def _measure(session: Session, sources: Sources, name: str, on_error: OnError) -> ProgramMeasurements:
    trips = count_trips(session, probed_places(session), compares=False)
    if trips and not session.is_clang:
        raise PoemError(NOT_CLANG)
    session.put({})
    busy = {
        at: it for at, it in trips.items() if it.mean >= _FEWEST_TRIPS and it.entries * it.mean >= _FEWEST_ITERATIONS
    }
    entrants, conditions = list[tuple[MeasuredProgramLoop, Contest]](), None
    for source in sources.files.values():
        if own := {site: it for (path, site), it in busy.items() if path == source.path}:
            session.program.say(f"reading {source.path}")
            with reporting(source.path, on_error):
                file = advice_for(source, *sources.analyse(source))
                conditions = conditions or conditions_of(file.compiler)
                entrants += _contests(file, own, name)
    if not (entrants and conditions):
        raise PoemError("the run command ran no loop of these files long enough to time it")
    loops, contests = zip(*entrants, strict=True)
    session.program.say(f"timing {sum(len(it.variants) for it in contests):,} variants of {len(loops):,} loops")
    timed = zip(loops, time_variants(session, contests, RUNS, compares=False), strict=True)
    return Measurements(conditions, [_with_times(loop, times) for loop, times in timed if times])


def _with_times(loop: MeasuredProgramLoop, times: Timed) -> MeasuredProgramLoop:
    ticks = [[float(f"{it:.4g}") for it in round_] for round_ in times.ticks]
    return replace(loop, ticks=ticks, clock_ticks=times.clock_ticks)


def _contests(file: AdvisedFile, trips: dict[Site, Trips], name: str) -> Iterator[tuple[MeasuredProgramLoop, Contest]]:
    file.advice = [it for it in file.advice if it.loop and it.site in trips and can_copy(file.loops, it.site)]
    file.advice = [
        it for it in file.advice if not any(it.site.holds(other.site) for other in file.advice if other is not it)
    ]
    for advice in file.advice:
        assert advice.loop
        sample, site = advice.loop, advice.site
        remarks = " ".join(file.analysis.remarks.get(site.position, ()))
        reorders = file.is_kept_in_order(site) or sample.uses_fast_math
        is_possible = sample.default != SCALAR or not _IMPOSSIBLE.search(remarks)
        settings = (
            plausible_settings(trips[site].mean * (1 + trips[site].spread))
            if is_possible
            else [it for it in CHOICES if it.unroll]
        )
        graph = base64.b64encode(to_bytes([sample.graph])).decode()
        place, known = f"{file.path}:{site.position[0]}", (sample.default, sample.epilogue, sample.trip_count)
        loop = ProgramLoop(place, name, graph, *known, sample.target, trips[site], reorders)
        variants = [with_pragma(file.loops, site, setting) for setting in settings]
        yield MeasuredProgramLoop(loop, settings=settings), Contest((file.path, site), trips[site].entries, variants)
