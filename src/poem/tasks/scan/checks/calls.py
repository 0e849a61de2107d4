"""How the value graphs of a program fit together."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from poem.program.call_graph import CallGraph
from poem.program.statements import ENTRY
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.values import ANY_POINTER, CallSite, Cell, Event, ValueGraph
from poem.tasks.scan.library.lookup import split_name

_ENDS = re.compile(r"exit|halt|fail|fatalError|preconditionFailure|abort|panic|die|fatal\w*")


class Functions:
    def __init__(self, graphs: Mapping[str, ValueGraph], call_graph: CallGraph) -> None:
        self._call_graph = call_graph
        self._functions = {symbol: Function(symbol, graph) for symbol, graph in graphs.items()}
        self._bits: dict[str, int] = {}
        self._never_return: set[str] = set()
        for function in self.of("c", "java", "swift"):
            self._note_if_final(function)

    def of(self, *languages: str) -> Iterator[Function]:
        """Callees come first."""
        for component in self._call_graph.components:
            for symbol in component:
                if (function := self._functions.get(symbol)) and function.graph.language in languages:
                    yield function

    def cycles(self) -> Iterator[list[Function]]:
        """The functions that call each other, or the one that calls itself."""
        for component in self._call_graph.components:
            if len(component) > 1 or component[0] in self._call_graph.callees[component[0]]:
                yield [self._functions[symbol] for symbol in sorted(component) if symbol in self._functions]

    def callee(self, caller: Function, call: CallSite) -> Function | None:
        """None unless it is certain."""
        if len(call.targets) == 1 and call.is_own:
            return self._functions.get(call.targets[0])
        if call.has_receiver and call.targets and (receiver := caller.values[call.arguments[0]])[0] == "new":
            exact = (target for target in call.targets if split_name(target).owner == receiver[1])
            return self._functions.get(next(exact, ""))
        return None

    def returns(self, event: Event) -> bool:
        """False for a call that always throws or ends the program."""
        assert event.call
        if not event.call.targets:
            return not _ENDS.fullmatch(event.name)
        return not event.call.is_own or not self._never_return.issuperset(event.call.targets)

    def _note_if_final(self, function: Function) -> None:
        final = {rank for (rank, _), event in function.events("call") if not self.returns(event)}
        reached = {ENTRY}
        for rank, block in function.blocks.items():
            if rank in reached:
                reached.update(one for one in (block.handler, *(() if rank in final else block.successors)) if one)
        if not any(rank in reached and rank not in final for (rank, _), _ in function.events("return")):
            self._never_return.add(function.symbol)

    def may_change(self, caller: Function, call: CallSite, cells: Collection[Cell]) -> bool:
        for cell in cells:
            name = caller.cell_name(cell)
            is_handed = cell[0] in call.arguments or any(
                caller.values[argument][0] == "address" and caller.values[argument][1][0] == cell[0]
                for argument in call.arguments
            )
            if is_handed and not (name and call.is_own):
                return True
            if not call.is_own and (not call.callee or caller.graph.language == "swift") and not cell[1]:
                return True  # a closure may run
            bits = 1 << self._bit(name) | 1 << self._bit(ANY_POINTER)
            if name and any(self._written.get(target, 0) & bits for target in call.targets):
                return True
        return False

    def _bit(self, name: str) -> int:
        return self._bits.setdefault(name, len(self._bits))

    @cached_property
    def _written(self) -> Mapping[str, int]:
        """For each procedure, a bit for each name that it or its callees store to."""
        written: dict[str, int] = {}
        for component in self._call_graph.components:
            bits = 0
            for symbol in component:
                for name in self._functions[symbol].graph.written if symbol in self._functions else ():
                    bits |= 1 << self._bit(name)
                for callee in self._call_graph.callees[symbol]:
                    bits |= written.get(callee, 0)
            written |= dict.fromkeys(component, bits)
        return written


def bound_inputs(caller: Function, event: Event, callee: Function) -> dict[int, int]:
    """The caller's value for each of the callee's inputs, where it has one."""
    assert event.call
    bound: dict[int, int] = {}
    for number, definition in callee.inputs.items():
        if definition[0] == "parameter":
            value = next(iter(event.call.arguments[definition[1] :]), None)
        elif definition[0] == "variable":
            value = caller.numbers.get(definition)
        else:
            base, path = definition[1]
            value = _content(caller, event, bound[base], path, callee) if base in bound else None
        if value is not None:
            bound[number] = value
    return bound


def _content(caller: Function, event: Event, base: int, path: tuple[str | int, ...], callee: Function) -> int | None:
    parts: list[str | int] = []
    for part in path:
        index = (
            part
            if isinstance(part, str)
            else caller.numbers.get(callee.values[part])
            if callee.values[part][0] == "literal"
            else None
        )
        if index is None:
            return None
        parts.append(index)
    pointer = caller.values[base]
    cell = (pointer[1][0], (*pointer[1][1], *parts)) if pointer[0] == "address" else (base, tuple(parts))
    return (event.memory or {}).get(cell, caller.numbers.get(("content", cell)))
