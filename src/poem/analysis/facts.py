"""The `Memory`, `Call`, `TrueBranch` and `FalseBranch` edges of a whole program."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter

from poem.analysis.accesses import CROWDED
from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.edges import RELATIONS, Bound, Edges, Facts, Row
from poem.analysis.memory_edges import CUT, MemoryEdges
from poem.analysis.outlines import ProcedureOutline
from poem.program.program import Program
from poem.support.collector import collector_paused

MOST_TARGETS = 32  # that one call is joined to
MOST_RETURNS = 32  # of one target
_MEMORY, _CALL, _TRUE_BRANCH, _FALSE_BRANCH = range(len(RELATIONS))
_TARGET_FILE = 5  # in a row


@collector_paused()
def flow_facts(program: Program, workers: int | None = None, *, cache: bool = True) -> Facts:
    analysis = ProgramAnalysis(program, cache, workers)
    outlines = {procedure.symbol: procedure for unit in analysis.outlines for procedure in unit.procedures}
    files = program.unit_numbers
    memory = MemoryEdges(analysis, program.call_graph, files)
    edges = Edges([index.path for index in program.indexes])
    for use, sources in memory.sources.items():
        edges.add(use[0], [(_MEMORY, *source, *use) for source in sources if source is not CUT])
    bounds = []
    for symbol, procedure in outlines.items():
        file = files[symbol]
        rows = dict.fromkeys((*_branch_edges(procedure, file), *_call_edges(procedure, outlines, files)))
        for target_file, run in groupby(rows, itemgetter(_TARGET_FILE)):
            edges.add(target_file, run)
        reasons = dict.fromkeys(_reasons(procedure, analysis, memory))
        bounds += [Bound(edges.paths[file], procedure.name, procedure.line, reason) for reason in reasons]
    return Facts(edges, bounds)


def _branch_edges(procedure: ProcedureOutline, file: int) -> Iterator[Row]:
    for condition, holds, first in procedure.branches:
        yield _TRUE_BRANCH if holds else _FALSE_BRANCH, file, *condition, file, *first


def _call_edges(
    caller: ProcedureOutline, outlines: Mapping[str, ProcedureOutline], files: Mapping[str, int]
) -> Iterator[Row]:
    file = files[caller.symbol]
    for call in caller.calls:
        for symbol in call.targets[:MOST_TARGETS]:
            for argument, parameter in zip(call.arguments, outlines[symbol].parameters, strict=False):
                yield _CALL, file, *argument, files[symbol], *parameter
            for returned in outlines[symbol].returns[:MOST_RETURNS]:
                yield _CALL, files[symbol], *returned, file, *call.location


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
