"""Analysing a whole program, callees first. A procedure is redone only if its file or a callee's summary changed."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from graphlib import TopologicalSorter
from typing import TypeAlias, TypeVar

from poem.analysis.analyst import Task
from poem.analysis.body import Context
from poem.analysis.cache import UnitAnalyses
from poem.analysis.packing import PackedAnalysis, digest_of
from poem.analysis.pool import Pool
from poem.analysis.recursion import joined
from poem.analysis.summaries import Analysis, Summary
from poem.frontend.pool import core_count
from poem.graph.dominance import postorder
from poem.program.call_graph import CallGraph
from poem.program.program import Program
from poem.support.progress import progress

MOST_MEMBERS = 12  # of a set of mutually recursive procedures that is solved exactly
MOST_ROUNDS = 16
MANY_CALLERS = 6
BYTES_FOR_A_PROCESS = 50_000  # of packed units: less is analysed about as soon as a process starts
_NEVER_RETURNS = Analysis(Summary(returns=False), {}, {}, {}, ())

_Result = TypeVar("_Result")
_Work: TypeAlias = Generator[Task, PackedAnalysis, _Result]  # it yields each task, and is sent the answer


class ProgramAnalysis:
    """The analysis of every procedure. It is the same with any number of `workers`.

    Attributes:
        outlines: those of the units, in order.
        analyses: by symbol, callees first.
        addressed: the globals and fields whose address the program takes.
        computed: the procedures that were not found in the cache.
        unsolved: those whose recursive calls were taken as unknown code.
    """

    def __init__(self, program: Program, cache: bool = True, workers: int | None = None) -> None:
        self._program, self._callees = program, program.call_graph.callees
        units = program.linked_units
        self._units = [UnitAnalyses(unit, cache) for unit in units]
        groups = list(_groups(program.call_graph))
        self._ranks = {symbol: rank for rank, symbol in enumerate(symbol for group in groups for symbol in group)}
        self._results: dict[str, PackedAnalysis] = {}
        self.computed: set[str] = set()
        self.unsolved: set[str] = set()
        new = [number for number, unit in enumerate(self._units) if unit.outline is None]
        worthwhile = min(len(new), sum(len(units[number].content) for number in new) // BYTES_FOR_A_PROCESS)
        with closing(Pool(program, max(1, min(workers or core_count(), worthwhile)))) as pool:
            outlines = pool.outlines(new)
            for number in new:
                self._units[number].outline = outlines[units[number].digest]
            self.outlines = [unit.outline for unit in self._units if unit.outline]
            self.addressed = {name for unit in self.outlines for name in unit.addressed}
            self._run(groups, pool)
        self.analyses = {symbol: self._results[symbol] for symbol in self._ranks}

    def _run(self, groups: Sequence[Sequence[str]], pool: Pool) -> None:
        """A group starts when those that it calls are done."""
        numbers = {symbol: number for number, group in enumerate(groups) for symbol in group}
        order: TopologicalSorter[int] = TopologicalSorter()
        for number, group in enumerate(groups):
            called = {numbers[callee] for symbol in group for callee in self._callees[symbol]}
            order.add(number, *(other for other in called if other < number))
        order.prepare()
        wide = {symbol for part in self._program.call_graph.components if len(part) > MOST_MEMBERS for symbol in part}
        work = [self._solve(group, group[0] in wide) for group in groups]
        answers = pool.answers(self.addressed)
        with progress("analysing", len(groups)) as advance:
            while order.is_active():
                steps: Sequence[tuple[int, PackedAnalysis | None]]
                steps = [(number, None) for number in order.get_ready()] or [next(answers)]
                for number, answer in steps:
                    try:
                        pool.add(number, work[number].send(answer) if answer else next(work[number]))
                    except StopIteration:
                        order.done(number)
                        advance("")

    def _solve(self, members: Sequence[str], is_in_wide_cycle: bool) -> _Work[None]:
        is_recursive = len(members) > 1 or members[0] in self._callees[members[0]]
        if is_in_wide_cycle or not is_recursive or not (yield from self._settle(members)):
            yield from self._pass_once(members)
        for symbol in members:
            self._unit_of(symbol).finish_procedure()

    def _settle(self, members: Sequence[str]) -> _Work[bool]:
        """What the rounds come to is cached too, so that a later run need not join them again."""
        outside = [callee for symbol in members for callee in self._callees[symbol] if callee not in members]
        units = [self._program.linked_units[self._program.unit_numbers[symbol]].digest for symbol in members]
        contexts = [self._context(symbol, members) for symbol in members]
        cycle = digest_of((units, contexts, [self._results[callee].digest for callee in outside]))
        keys = {symbol: digest_of((symbol, cycle)) for symbol in members}
        known = {name: one for name, key in keys.items() if (one := self._unit_of(name).find(key, self.addressed))}
        if len(known) == len(members):
            self._results.update(known)
            return True
        if is_settled := (yield from self._iterate(members)):
            for symbol, key in keys.items():
                self._unit_of(symbol).add(key, self._results[symbol])
        return is_settled

    def _iterate(self, members: Sequence[str]) -> _Work[bool]:
        """From summaries that do nothing and never return, until none changes. False if that takes too long."""
        so_far = dict.fromkeys(members, _NEVER_RETURNS)
        self._results.update(dict.fromkeys(members, PackedAnalysis.of_round(_NEVER_RETURNS)._replace(digest="")))
        for _ in range(MOST_ROUNDS):
            before = [self._results[symbol].digest for symbol in members]
            for symbol in members:
                if (analysis := (yield from self._analysis(symbol, self._callees[symbol], members)).whole()).summary:
                    so_far[symbol] = joined(so_far[symbol], analysis)
                    self._results[symbol] = PackedAnalysis.of_round(so_far[symbol]._replace(links={}, ports={}))
                else:
                    return False
            if before == [self._results[symbol].digest for symbol in members]:
                for symbol in members:
                    path = self._program.indexes[self._program.unit_numbers[symbol]].path
                    self._results[symbol] = PackedAnalysis.of(so_far[symbol], path)
                return True
        return False

    def _pass_once(self, members: Sequence[str]) -> _Work[None]:
        for symbol in members:
            earlier = [callee for callee in self._callees[symbol] if self._ranks[callee] < self._ranks[symbol]]
            if len(earlier) < len(self._callees[symbol]):
                self.unsolved.add(symbol)
            self._results[symbol] = yield from self._analysis(symbol, earlier, ())

    def _analysis(self, symbol: str, callees: Sequence[str], cycle: Sequence[str]) -> _Work[PackedAnalysis]:
        unit, context = self._unit_of(symbol), self._context(symbol, cycle)
        key = digest_of((symbol, context, [(name, self._results[name].digest) for name in callees]))
        if (analysis := unit.find(key, self.addressed)) is None:
            analysis = yield Task(symbol, context, {name: self._results[name].packed_summary for name in callees})
            unit.add(key, analysis)
            self.computed.add(symbol)
        return analysis

    def _context(self, symbol: str, cycle: Sequence[str]) -> Context:
        return Context(cycle, len(self._program.call_graph.callers[symbol]) > MANY_CALLERS)

    def _unit_of(self, symbol: str) -> UnitAnalyses:
        return self._units[self._program.unit_numbers[symbol]]


def _groups(call_graph: CallGraph) -> Iterator[Sequence[str]]:
    """The procedures that are solved together, callees first. In a cycle that is too wide, each stands alone."""
    for component in call_graph.components:
        members = _callees_first(component, call_graph.callees)
        yield from [members] if len(members) <= MOST_MEMBERS else ([symbol] for symbol in members)


def _callees_first(component: Sequence[str], callees: Mapping[str, Sequence[str]]) -> list[str]:
    """As far as recursion allows."""
    members = sorted(component)
    numbers = {symbol: number for number, symbol in enumerate(members)}
    successors = [[numbers[callee] for callee in callees[symbol] if callee in numbers] for symbol in members]
    return [members[number] for number in postorder(successors, 0, [False] * len(members))]
