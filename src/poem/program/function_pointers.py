"""The targets of calls through pointers: an inclusion-based analysis, insensitive to flow and to objects."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from poem.program.index import Cell, ProcedureIndex

MOST_TARGETS = 1000  # a cell takes no more, which bounds the work
_SHARED = ("global", "field")


class PointerAnalysis:
    """Adds to `targets`, which has those of each procedure's calls. `functions` has the symbols of its function values.

    `crowded` gets the procedures with a call that may have more targets than it was given.
    """

    def __init__(
        self,
        procedures: Mapping[str, ProcedureIndex],
        functions: Mapping[str, Mapping[str, str]],
        targets: Mapping[str, Sequence[list[str]]],
    ) -> None:
        self._procedures = procedures
        self._functions = functions
        self._targets = targets
        self._successors: dict[Cell, list[Cell]] = defaultdict(list)
        self._held: dict[Cell, dict[str, None]] = defaultdict(dict)  # ordered, so that every run agrees
        self._pending: list[tuple[Cell, str]] = []
        self.crowded: set[str] = set()

    def solve(self) -> None:
        calls = (call for procedure in self._procedures.values() for call in procedure.calls)
        if all(call.callee and not call.is_functional for call in calls):
            return
        for symbol, procedure in self._procedures.items():
            self._add_procedure(symbol, procedure)
        self._join_fields_of_unknown_records()
        while self._pending:
            cell, function = self._pending.pop()
            for successor in self._successors.get(cell, ()):
                self._add(successor, function)
            if cell[0] == "callee":
                self._reach_callee(str(cell[2]), int(cell[1]), function)
            elif cell[0] == "argument":
                for callee in self._targets[str(cell[3])][int(cell[1])]:
                    self._add(("parameter", cell[2], callee), function)

    def _add_procedure(self, symbol: str, procedure: ProcedureIndex) -> None:
        for source, target in procedure.copies:
            cell = _in_program(target, symbol)
            if source[0] == "function":
                name = str(source[1])
                self._add(cell, self._functions[symbol].get(name, name))
            else:
                self._successors[_in_program(source, symbol)].append(cell)
        for number in sorted({int(source[1]) for source, _ in procedure.copies if source[0] == "value"}):
            for callee in self._targets[symbol][number]:
                self._successors["result", callee].append(("value", number, symbol))

    def _join_fields_of_unknown_records(self) -> None:
        """Where a type is not known, its field may be any of that name."""
        fields = {cell for procedure in self._procedures.values() for copy in procedure.copies for cell in copy}
        readers = {cell: list(successors) for cell, successors in self._successors.items() if cell[0] == "field"}
        for cell in sorted(cell for cell in fields if cell[0] == "field" and cell[2]):
            unknown = "field", cell[1], ""
            self._successors[cell] += readers.get(unknown, ())
            self._successors[unknown] += readers.get(cell, ())

    def _add(self, cell: Cell, function: str) -> None:
        held = self._held[cell]
        if function not in held and len(held) < MOST_TARGETS:
            held[function] = None
            self._pending.append((cell, function))

    def _reach_callee(self, caller: str, number: int, callee: str) -> None:
        if len(self._held["callee", number, caller]) == MOST_TARGETS:
            self.crowded.add(caller)
        count = self._procedures[caller].calls[number].argument_count
        if callee not in self._procedures or self._procedures[callee].parameter_count > count:
            return
        self._targets[caller][number].append(callee)
        for position in range(count):
            for function in list(self._held.get(("argument", number, position, caller), ())):
                self._add(("parameter", position, callee), function)
        self._successors["result", callee].append(("value", number, caller))
        for function in list(self._held.get(("result", callee), ())):
            self._add(("value", number, caller), function)


def _in_program(cell: Cell, procedure: str) -> Cell:
    return cell if cell[0] in _SHARED else (*cell, procedure)
