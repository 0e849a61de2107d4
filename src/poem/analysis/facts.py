"""The `Memory`, `Call`, `TrueBranch` and `FalseBranch` edges of a whole program."""

from collections.abc import Iterator, Mapping

from poem.analysis.accesses import CROWDED
from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.edges import Bound, Edge, Facts, Site
from poem.analysis.memory_edges import CUT, MemoryEdges
from poem.analysis.outlines import ProcedureOutline
from poem.program.program import Program
from poem.support.collector import collector_paused

MOST_TARGETS = 32  # that one call is joined to
MOST_RETURNS = 32  # of one target


@collector_paused()
def flow_facts(program: Program, workers: int | None = None, *, cache: bool = True) -> Facts:
    analysis = ProgramAnalysis(program, cache, workers)
    outlines = {procedure.symbol: procedure for unit in analysis.outlines for procedure in unit.procedures}
    paths = {symbol: program.indexes[number].path for symbol, number in program.unit_numbers.items()}
    memory = MemoryEdges(analysis, program.call_graph, paths)
    edges: dict[str, list[Edge]] = {index.path: [] for index in program.indexes}
    for use, sources in memory.sources.items():
        edges[use.path] += [Edge("Memory", source, use) for source in sources if source is not CUT]
    bounds = []
    for symbol, procedure in outlines.items():
        for edge in dict.fromkeys((*_branch_edges(procedure, paths[symbol]), *_call_edges(procedure, outlines, paths))):
            edges[edge.target.path].append(edge)
        reasons = dict.fromkeys(_reasons(procedure, analysis, memory))
        bounds += [Bound(paths[symbol], procedure.name, procedure.line, reason) for reason in reasons]
    return Facts(edges, bounds)


def _branch_edges(procedure: ProcedureOutline, path: str) -> Iterator[Edge]:
    for condition, holds, first in procedure.branches:
        yield Edge("TrueBranch" if holds else "FalseBranch", Site(path, condition), Site(path, first))


def _call_edges(
    caller: ProcedureOutline, outlines: Mapping[str, ProcedureOutline], paths: Mapping[str, str]
) -> Iterator[Edge]:
    path = paths[caller.symbol]
    for call in caller.calls:
        for symbol in call.targets[:MOST_TARGETS]:
            for argument, parameter in zip(call.arguments, outlines[symbol].parameters, strict=False):
                yield Edge("Call", Site(path, argument), Site(paths[symbol], parameter))
            for returned in outlines[symbol].returns[:MOST_RETURNS]:
                yield Edge("Call", Site(paths[symbol], returned), Site(path, call.location))


def _reasons(procedure: ProcedureOutline, analysis: ProgramAnalysis, memory: MemoryEdges) -> Iterator[str]:
    yield from analysis.analyses[procedure.symbol].bounds
    if procedure.symbol in analysis.unsolved:
        yield "its recursion is too wide or too slow to settle, so some of its calls are taken as unknown code"
    if procedure.symbol in memory.crowded:
        yield CROWDED
    if any(len(call.targets) > MOST_TARGETS for call in procedure.calls):
        yield f"a call is joined to only {MOST_TARGETS} of its targets"
    if len(procedure.returns) > MOST_RETURNS:
        yield f"its calls are joined to only {MOST_RETURNS} of its returns"
