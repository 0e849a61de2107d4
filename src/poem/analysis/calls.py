"""Applying a callee's summary at a call: its access paths are turned into the caller's."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from poem.analysis.accesses import Accesses, is_one_place
from poem.analysis.memory import Cell, State
from poem.analysis.paths import AccessPath, Root
from poem.analysis.summaries import Flow, Node, Port, Summary
from poem.program.statements import Call


class CallSite(NamedTuple):
    call: Call
    arguments: Sequence[int]
    is_repeated: bool  # in a loop, or by recursion
    is_recursive: bool


class _Update(NamedTuple):
    cells: list[Cell]
    store: int
    value: int
    is_sure: bool
    distance: int


class Application:
    """Making one reads the state before the call, and `write` then changes it. A library function has no symbol."""

    def __init__(self, accesses: Accesses, state: State, site: CallSite, symbol: str | None, summary: Summary) -> None:
        self._accesses, self._memory, self._state = accesses, accesses.memory, state
        self._site, self._symbol = site, symbol
        self._roots: dict[Root, int] = {}
        self._read = [
            accesses.load(state, self._cells(path), self._node("reads", position), self._further(distance))
            for position, (path, distance) in enumerate(summary.reads)
        ]
        self._updates = []
        for position, (path, flow, is_sure, distance) in enumerate(summary.writes):
            if cells := self._cells(path):
                node = self._node("writes", position)
                accesses.use(state, cells, node)
                is_sure = is_sure and is_one_place(self._pointer(path.root), cells)
                store = accesses.bit(site.call, node)
                self._updates.append(_Update(cells, store, self._value(flow), is_sure, self._further(distance)))
        self._freed = [(self._pointer(root), self._node("frees", n)) for n, root in enumerate(summary.frees)]
        for pointer, node in self._freed:
            accesses.use_pointer(state, pointer, node)
        for position in summary.checks:
            accesses.checked |= self._argument(position)
        self.result = self._value(summary.result)

    def write(self, is_only_callee: bool) -> None:
        """Two of the callee's paths may be one cell here, so all that is overwritten goes before anything is stored."""
        for update in self._updates:
            if update.is_sure and is_only_callee:
                self._memory.write(self._state, update.cells[0], 0, 0, is_sure=True)
        for cells, store, value, _, distance in self._updates:
            self._accesses.store(self._state, cells, store, value, False, distance)
        for pointer, node in self._freed:
            self._accesses.free(self._state, pointer, self._accesses.bit(self._site.call, node))

    def _node(self, side: Literal["reads", "writes", "frees"], position: int) -> Node:
        return self._site.call.location if self._symbol is None else Port(self._symbol, side, position)

    def _further(self, distance: int) -> int:
        return distance if self._symbol is None or self._site.is_recursive else distance + 1

    def _argument(self, position: int) -> int:
        return self._site.arguments[position] if position < len(self._site.arguments) else 0

    def _cells(self, path: AccessPath) -> list[Cell]:
        if path.root.kind == "global":
            return [self._memory.cell(path)]
        return self._memory.targets(self._pointer(path.root), path.steps, path.shape)

    def _pointer(self, root: Root) -> int:
        """The caller's pointer to an object of the callee's."""
        if (pointer := self._roots.get(root)) is None:
            if root.via and root.via.root.kind == "parameter":
                pointer = self._argument(root.via.root.number)
            elif root.via:
                pointer = self._accesses.load(self._state, self._cells(root.via), None)
            elif root.kind in ("allocated", "opaque"):
                made = root._replace(site=self._site.call.target.number + 1)
                if self._site.is_recursive:  # or each round would bring more objects
                    made = made._replace(number=0, is_single=False)
                pointer = self._memory.pointer(AccessPath(made, (0,)))
            else:
                pointer = self._memory.pointer(AccessPath(root))
            pointer = self._roots[root] = pointer & self._memory.pointer_bits
        return pointer

    def _value(self, flow: Flow) -> int:
        value = 0
        for position in flow.arguments:
            value |= self._argument(position)
        for position in flow.reads:
            value |= self._read[position]
        value = value & ~self._memory.pointer_bits | flow.marks
        for root, steps, _ in flow.pointers:
            if root.kind == "global":  # its first index is no offset from a pointer
                value |= self._memory.pointer(AccessPath(root, steps))
            else:
                value |= self._memory.moved(self._pointer(root), steps, self._site.is_repeated)
        return value
