"""A C file to a graph for each of its innermost loops."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from poem.frontend.syntax.source import Source
from poem.graph.program import ProgramGraph, View, join_views
from poem.support.errors import PoemError
from poem.tasks.vectorize.loops.finding import Loop, innermost_loops
from poem.tasks.vectorize.loops.steps import Steps
from poem.tasks.vectorize.loops.view import loop_view
from poem.tasks.vectorize.vectorizer import Position, Setting, Vectorizer

# Raise this whenever the same loop would give another graph. Loop models record it.
LOOP_FRONT_END_VERSION = 1
_CPU = re.compile(r'"target-cpu"="([^"]*)"')


@dataclass(frozen=True)
class LoopSample:
    graph: ProgramGraph
    default: Setting  # what Clang does with no pragma
    epilogue: int  # the width of the vector loop that then takes what is left over, or 0
    trip_count: int | None  # if the compiler knows it
    uses_fast_math: bool


@dataclass(frozen=True)
class Analysis:
    loops: Mapping[Position, LoopSample]
    target_cpu: str | None


def analyse_loops(source: Source, compiler: Vectorizer) -> Analysis:
    """Loops that Clang unrolls, replaces by a call or drops are not among them."""
    report = compiler.analyse(source.text)
    if (module := report.module) is None:
        raise PoemError("Clang did not optimise it; vectorizing needs Clang 14 or later, and -O2 or -O3")
    epilogues, cpu = report.epilogues(), _CPU.search(module)
    loops = {
        position: _sample(loop, position, report.done_at(position), epilogues.get(position, 0))
        for position, loop in innermost_loops(module).items()
    }
    return Analysis(loops, cpu[1] if cpu else None)


def _sample(loop: Loop, position: Position, default: Setting, epilogue: int) -> LoopSample:
    steps = Steps(loop)
    graph = join_views(View(), loop_view(loop, steps, position[0]), language="c", ir_route="llvm", ir_note=None)
    return LoopSample(graph, default, epilogue, steps.trip_count(), loop.uses_fast_math)
