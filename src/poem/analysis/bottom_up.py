"""Analysing a whole program, callees first. A procedure is redone only if its file or a callee's summary changed."""

import gc
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from poem.analysis import outlines, paths, shapes, summaries
from poem.analysis.body import Body, Context
from poem.analysis.outlines import Outline, outline
from poem.analysis.recursion import joined
from poem.analysis.shapes import Shapes
from poem.analysis.summaries import Analysis, Summary
from poem.analysis.summarising import analyse
from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.graph.dominance import postorder
from poem.program import statements
from poem.program.program import LinkedUnit, Program
from poem.program.statements import Procedure
from poem.program.storage import classes_of, pack, unpack

MOST_MEMBERS = 12  # of a set of mutually recursive procedures that is solved exactly
MOST_ROUNDS = 16
MANY_CALLERS = 6
_STORED_CLASSES = classes_of(outlines, paths, shapes, statements, summaries)
_NEVER_RETURNS = Summary(returns=False)


class Result(NamedTuple):
    analysis: Analysis
    digest: str  # of its summary


class _File:
    """A unit's outline and analyses, from the cache where it has them."""

    def __init__(self, unit: LinkedUnit, entry: Path | None) -> None:
        self._unit, self._entry = unit, entry
        self._procedures: dict[str, tuple[Procedure, Shapes]] = {}
        self._stored: dict[str, tuple[Analysis, str]] = {}
        self._used: dict[str, tuple[Analysis, str]] = {}
        self.outline: Outline
        if stored := entry and read_entry(entry):
            self.outline, self._stored = unpack(stored, _STORED_CLASSES)
        else:
            self.outline = outline(unit.load())
        self._unfinished = len(self.outline.procedures)
        self._has_changed = False

    def analysis(
        self, symbol: str, callees: Mapping[str, Result], addressed: set[str], context: Context
    ) -> tuple[Result, bool]:
        """And whether it had to be computed."""
        key = _digest((symbol, context, [(name, callee.digest) for name, callee in callees.items()]))
        known = self._used.get(key) or self._stored.get(key)
        if known and all((name in addressed) == answer for name, answer in known[0].assumed.items()):
            self._used[key] = known
            return Result(*known), False
        if symbol not in self._procedures:
            unit = self._unit.load()
            unit_shapes = Shapes(unit.language, unit.records)
            self._procedures = {procedure.symbol: (procedure, unit_shapes) for procedure in unit.procedures}
        given = {name: callee.analysis.summary for name, callee in callees.items() if callee.analysis.summary}
        procedure, unit_shapes = self._procedures[symbol]
        analysis = analyse(Body(procedure, context), unit_shapes, given, addressed)
        gc.collect(0)  # its cells refer to each other, and the collector may be paused
        self._used[key], self._has_changed = (analysis, _digest(analysis.summary)), True
        return Result(*self._used[key]), True

    def finish(self, symbol: str) -> None:
        self._procedures.pop(symbol, None)
        self._unfinished -= 1
        if not self._unfinished:
            if self._entry and self._has_changed:
                write_entry(self._entry, pack((self.outline, self._used)))
            self._procedures, self._stored, self._used = {}, {}, {}


class ProgramAnalysis:
    """The analysis of every procedure.

    Attributes:
        outlines: those of the units, in order.
        addressed: the globals and fields whose address the program takes.
        computed: the procedures that were not found in the cache.
        unsolved: those whose recursive calls were taken as unknown code.
    """

    def __init__(self, program: Program, cache: bool = True) -> None:
        self._program = program
        self._files = [_File(unit, _entry(unit) if cache else None) for unit in program.linked_units]
        self._results: dict[str, Result] = {}
        self.outlines = [file.outline for file in self._files]
        self.addressed = {name for unit in self.outlines for name in unit.addressed}
        self.computed: set[str] = set()
        self.unsolved: set[str] = set()
        for component in program.call_graph.components:
            is_recursive = len(component) > 1 or component[0] in program.call_graph.callees[component[0]]
            members = _callees_first(component, program.call_graph.callees)
            if not (is_recursive and self._iterate(members)):
                self._pass_once(members)
            for symbol in members:
                self._files[program.unit_numbers[symbol]].finish(symbol)
        self.analyses = {symbol: result.analysis for symbol, result in self._results.items()}

    def _iterate(self, members: Sequence[str]) -> bool:
        """From summaries that do nothing and never return, until none changes. False if that takes too long."""
        if len(members) > MOST_MEMBERS:
            return False
        self._results.update(dict.fromkeys(members, Result(Analysis(_NEVER_RETURNS, {}, {}, {}, ()), "")))
        for _ in range(MOST_ROUNDS):
            before = [self._results[symbol].digest for symbol in members]
            for symbol in members:
                if (analysis := self._analysis(symbol, members).analysis).summary is None:
                    return False
                analysis = joined(self._results[symbol].analysis, analysis)
                self._results[symbol] = Result(analysis, _digest(analysis.summary))
            if before == [self._results[symbol].digest for symbol in members]:
                return True
        return False

    def _pass_once(self, members: Sequence[str]) -> None:
        for symbol in members:
            self._results.pop(symbol, None)
        for symbol in members:
            if any(callee not in self._results for callee in self._program.call_graph.callees[symbol]):
                self.unsolved.add(symbol)
            self._results[symbol] = self._analysis(symbol, ())

    def _analysis(self, symbol: str, cycle: Sequence[str]) -> Result:
        callees = {
            name: self._results[name] for name in self._program.call_graph.callees[symbol] if name in self._results
        }
        file = self._files[self._program.unit_numbers[symbol]]
        context = Context(cycle, len(self._program.call_graph.callers[symbol]) > MANY_CALLERS)
        result, is_computed = file.analysis(symbol, callees, self.addressed, context)
        if is_computed:
            self.computed.add(symbol)
        return result


def _callees_first(component: Sequence[str], callees: Mapping[str, Sequence[str]]) -> list[str]:
    """As far as recursion allows."""
    members = sorted(component)
    numbers = {symbol: number for number, symbol in enumerate(members)}
    successors = [[numbers[callee] for callee in callees[symbol] if callee in numbers] for symbol in members]
    return [members[number] for number in postorder(successors, 0, [False] * len(members))]


def _entry(unit: LinkedUnit) -> Path:
    code = package_digest(("analysis", "program"))
    return cache_entry("analyses", hashlib.sha256(code + unit.digest.encode()).hexdigest())


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, check_circular=False).encode()).hexdigest()
