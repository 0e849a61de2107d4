"""Applying a callee's summary at a call: its access paths are turned into the caller's."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Literal, NamedTuple, TypeAlias, TypeVar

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


_Effect = TypeVar("_Effect")
_Side: TypeAlias = Literal["reads", "writes", "frees"]


@lru_cache(maxsize=1 << 14)
def _ports(symbol: str, side: _Side, count: int) -> Sequence[Node]:
    return [Port(symbol, side, position) for position in range(count)]


class Application:
    """Making one reads the state before the call, and `write` then changes it. A library function has no symbol."""

    def __init__(self, accesses: Accesses, state: State, site: CallSite, symbol: str | None, summary: Summary) -> None:
        self._accesses, self._memory, self._state = accesses, accesses.memory, state
        self._site, self._symbol = site, symbol
        self._roots: dict[Root, int] = {}
        self._read: list[int] = []
        self._updates: list[tuple[list[Cell], int, int, int]] = []  # with a store, its value and its distance
        self._overwritten: list[Cell] = []
        self._freed: list[tuple[int, Node]] = []
        further = int(symbol is not None and not site.is_recursive)
        for (path, distance), node in self._with_nodes("reads", summary.reads):
            cells = self._cells(path)
            self._read.append(accesses.load(state, cells, node, distance + further) if cells else 0)
        for (path, flow, is_sure, distance), node in self._with_nodes("writes", summary.writes):
            if cells := self._cells(path):
                accesses.use(state, cells, node)
                if is_sure and is_one_place(self._pointer(path.root), cells):
                    self._overwritten.append(cells[0])
                self._updates.append((cells, accesses.bit(site.call, node), self._value(flow), distance + further))
        for root, node in self._with_nodes("frees", summary.frees):
            self._freed.append((pointer := self._pointer(root), node))
            accesses.use_pointer(state, pointer, node)
        for position in summary.checks:
            accesses.checked |= self._argument(position)
        self.result = self._value(summary.result)

    def write(self, is_only_callee: bool) -> None:
        """Two of the callee's paths may be one cell here, so all that is overwritten goes before anything is stored."""
        for cell in self._overwritten if is_only_callee else ():
            self._memory.write(self._state, cell, 0, 0, is_sure=True)
        for cells, store, value, distance in self._updates:
            self._accesses.store(self._state, cells, store, value, False, distance)
        for pointer, node in self._freed:
            self._accesses.free(self._state, pointer, self._accesses.bit(self._site.call, node))

    def _with_nodes(self, side: _Side, effects: Sequence[_Effect]) -> Iterable[tuple[_Effect, Node]]:
        if not effects:
            return ()
        nodes = repeat(self._site.call.location) if self._symbol is None else _ports(self._symbol, side, len(effects))
        return zip(effects, nodes, strict=False)

    def _argument(self, position: int) -> int:
        return self._site.arguments[position] if position < len(self._site.arguments) else 0

    def _cells(self, path: AccessPath) -> list[Cell]:
        if (root := path.root).kind == "global":
            return [self._memory.cell(path)]
        pointer = self._roots.get(root) or self._pointer(root)
        return self._memory.targets(pointer, path.steps, path.shape) if pointer else []

    def _pointer(self, root: Root) -> int:
        """The caller's pointer to an object of the callee's."""
        if (pointer := self._roots.get(root)) is None:
            if root.via and root.via.root.kind == "parameter":
                pointer = self._argument(root.via.root.number)
            elif root.via:
                pointer = self._accesses.load(self._state, self._cells(root.via), None)
            elif root.kind in ("allocated", "opaque"):
                # In a recursion they are one, or each round would bring more objects.
                number, is_single = (0, False) if self._site.is_recursive else (root.number, root.is_single)
                made = Root(root.kind, root.name, number, self._site.call.target.number + 1, is_single)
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
        for pointer in flow.pointers:
            root, steps = pointer.root, pointer.steps
            if root.kind == "global":  # its first index is no offset from a pointer
                value |= self._memory.pointer(AccessPath(root, steps))
            else:
                value |= self._memory.moved(self._pointer(root), steps, self._site.is_repeated)
        return value
