"""Who calls whom, and which procedures never return. It is built from the units' indexes alone."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from poem.program.components import strong_components
from poem.program.function_pointers import MOST_TARGETS, PointerAnalysis
from poem.program.index import ProcedureIndex, UnitIndex
from poem.program.linking import Links
from poem.program.statements import ENTRY, EXIT, Call
from poem.program.symbols import SymbolTable


class CallGraph:
    """Its nodes are the symbols of the procedures that the program defines.

    Attributes:
        symbols: those of each unit.
        components: the strongly connected ones, callees first.
        never_return: the procedures in which no path reaches the exit.
        notes: the bounds that were hit.
    """

    def __init__(self, units: Sequence[UnitIndex]) -> None:
        table = SymbolTable(units)
        self.symbols: Sequence[Sequence[str]] = table.symbols
        self._procedures: dict[str, ProcedureIndex] = {}
        self._functions: dict[str, dict[str, str]] = {}
        self._targets: dict[str, list[list[str]]] = {}
        for number, unit in enumerate(units):
            for symbol, procedure in zip(self.symbols[number], unit.procedures, strict=True):
                self._procedures[symbol] = procedure
                resolve = partial(table.resolve, number, procedure.is_active)
                self._functions[symbol] = {
                    name: found[0] for name in procedure.function_values if (found := resolve(name))
                }
                self._targets[symbol] = [
                    list(resolve(call.callee, call.is_virtual)) if call.callee else [] for call in procedure.calls
                ]
        pointers = PointerAnalysis(self._procedures, self._functions, self._targets)
        pointers.solve()
        self.notes = [f"{symbol}: a call keeps only {MOST_TARGETS:,} targets" for symbol in sorted(pointers.crowded)]
        self.callees: Mapping[str, Sequence[str]] = {
            symbol: sorted({target for targets in calls for target in targets})
            for symbol, calls in self._targets.items()
        }
        callers: dict[str, list[str]] = defaultdict(list)
        for caller, callees in self.callees.items():
            for callee in callees:
                callers[callee].append(caller)
        self.callers: Mapping[str, Sequence[str]] = {symbol: callers[symbol] for symbol in self.callees}
        self.components = list(strong_components(self.callees))
        self.never_return: Collection[str] = self._find_never_returning()

    def targets(self, call: Call) -> tuple[str, ...]:
        """The procedures that it may run. A library's function is not among them."""
        return call.targets

    def links(self, symbol: str) -> Links:
        targets = [tuple(sorted(found)) for found in self._targets[symbol]]
        return Links(symbol, targets, self._functions[symbol], self._final_calls(symbol, self.never_return))

    def _find_never_returning(self) -> set[str]:
        """No procedure returns until a path shows that it does, so endless recursion does not."""
        never_return = set(self._procedures)
        for component in self.components:
            members, pending = set(component), list(component)
            while pending:
                symbol = pending.pop()
                if symbol in never_return and self._reaches_exit(symbol, never_return):
                    never_return.remove(symbol)
                    pending += members.intersection(self.callers[symbol])
        return never_return

    def _final_calls(self, symbol: str, never_return: Collection[str]) -> list[int]:
        """Only direct calls count: a pointer or an override may have targets that are not known."""
        calls = zip(self._procedures[symbol].calls, self._targets[symbol], strict=True)
        return [
            number
            for number, (call, targets) in enumerate(calls)
            if targets and targets[0] in never_return and call.callee and not call.is_virtual
        ]

    def _reaches_exit(self, symbol: str, never_return: Collection[str]) -> bool:
        blocks, final = self._procedures[symbol].blocks, set(self._final_calls(symbol, never_return))
        pending, seen = [ENTRY], {ENTRY}
        while pending and EXIT not in seen:
            block = blocks[pending.pop()]
            for successor in (*(block.successors if final.isdisjoint(block.calls) else ()), block.handler):
                if successor is not None and successor not in seen:
                    seen.add(successor)
                    pending.append(successor)
        return EXIT in seen
