"""The `Memory`, `Call`, `TrueBranch` and `FalseBranch` edges of a whole program."""

from collections.abc import Iterator, Mapping
from operator import add

from poem.analysis.accesses import CROWDED
from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.edges import Bound, Edges, Facts
from poem.analysis.memory_edges import CUT, MemoryEdges
from poem.analysis.outlines import ProcedureOutline
from poem.analysis.sites import PackedSite
from poem.program.program import Program
from poem.support.collector import collector_paused

MOST_TARGETS = 32  # that one call is joined to
MOST_RETURNS = 32  # of one target


@collector_paused()
def flow_facts(program: Program, workers: int | None = None, *, cache: bool = True) -> Facts:
    analysis = ProgramAnalysis(program, cache, workers)
    outlines = {procedure.symbol: procedure for unit in analysis.outlines for procedure in unit.procedures}
    memory = MemoryEdges(analysis, program.call_graph)
    edges = Edges([index.path for index in program.indexes])
    for use, sources in memory.sources.items():
        # The use follows each source. In a set that was cut, the empty mark comes last.
        edges.add("Memory", use.join(sources) if CUT in sources else use.join(sources) + use)
    bounds = []
    for symbol, procedure in outlines.items():
        edges.add("Memory", memory.finished[symbol])
        edges.add("TrueBranch", procedure.branches[0])
        edges.add("FalseBranch", procedure.branches[1])
        for pairs in _call_edges(procedure, outlines):
            edges.add("Call", pairs)
        path = edges.paths[program.unit_numbers[symbol]]
        reasons = dict.fromkeys(_reasons(procedure, analysis, memory))
        bounds += [Bound(path, procedure.name, procedure.line, reason) for reason in reasons]
    return Facts(edges, bounds)


def _call_edges(caller: ProcedureOutline, outlines: Mapping[str, ProcedureOutline]) -> Iterator[bytes]:
    """Those that end in each callee, and then those that end in the caller."""
    passed: dict[str, list[bytes]] = {}
    returned: dict[tuple[PackedSite, str], None] = {}
    for site, arguments, targets in caller.calls:
        for symbol in targets[:MOST_TARGETS]:
            passed.setdefault(symbol, []).extend(map(add, arguments, outlines[symbol].parameters))
            returned[site, symbol] = None
    for pairs in passed.values():
        yield b"".join(dict.fromkeys(pairs))
    returns = (source + site for site, symbol in returned for source in outlines[symbol].returns[:MOST_RETURNS])
    yield b"".join(dict.fromkeys(returns))


def _reasons(procedure: ProcedureOutline, analysis: ProgramAnalysis, memory: MemoryEdges) -> Iterator[str]:
    yield from analysis.analyses[procedure.symbol].bounds
    if procedure.symbol in analysis.unsolved:
        yield "its recursion is too wide or too slow to settle, so some of its calls are taken as unknown code"
    if procedure.symbol in memory.crowded:
        yield CROWDED
    if any(len(targets) > MOST_TARGETS for _, _, targets in procedure.calls):
        yield f"a call is joined to only {MOST_TARGETS} of its targets"
    if len(procedure.returns) > MOST_RETURNS:
        yield f"its calls are joined to only {MOST_RETURNS} of its returns"
