"""Loads, stores and releases on the abstract memory, with a record of which sees which."""

from collections import defaultdict
from collections.abc import Sequence

from poem.analysis.memory import UNWRITTEN, Cell, Memory, State
from poem.analysis.summaries import INEXACT, Node
from poem.program.statements import Procedure, Statement

CROWDED = "a use is joined only to the nearest of the many stores that it can see"
_MOST_NODES = 512  # that are listed for one use


class Accesses:
    """Those of one procedure, with the ones that its callees make.

    Attributes:
        seen: for each use, the set of stores and releases that it can see.
        exposed: for each of the caller's cells, the loads that can see what it held on entry.
        distances: how many calls away the nearest access to each of the caller's cells is.
        checked: the pointers that are compared with null.
    """

    def __init__(self, procedure: Procedure, memory: Memory) -> None:
        self.memory = memory
        self._nodes: list[Node] = list(procedure.parameter_locations)  # a parameter is stored on entry
        self._bits: dict[tuple[Statement, Node], int] = {}
        self._listed: dict[int, tuple[Node, ...]] = {}
        self.seen: dict[Node, int] = defaultdict(int)
        self.exposed: dict[Cell, dict[Node, None]] = defaultdict(dict)
        self.distances: dict[Cell, int] = {}
        self.checked = 0
        self.is_crowded = False

    def nodes(self, stores: int) -> tuple[Node, ...]:
        """The latest first."""
        if (known := self._listed.get(stores)) is None:
            self.is_crowded |= stores.bit_count() > _MOST_NODES
            nodes, rest = [], stores
            for _ in range(min(stores.bit_count(), _MOST_NODES)):
                latest = rest.bit_length() - 1
                nodes.append(self._nodes[latest])
                rest ^= 1 << latest
            known = self._listed[stores] = tuple(dict.fromkeys(nodes))
        return known

    def links(self) -> dict[Node, tuple[Node, ...]]:
        return {node: self.nodes(stores) for node, stores in self.seen.items() if stores}

    def load(self, state: State, cells: Sequence[Cell], node: Node | None, distance: int = 0) -> int:
        """With no node, it only finds the value."""
        seen, loaded, distances = 0, 0, self.distances
        for cell in cells:
            stores, value, is_exposed = self.memory.read(state, cell)
            seen, loaded = seen | stores, loaded | value
            if is_exposed and node:
                if cell.is_external:
                    self.exposed[cell][node] = None
                    if distances.setdefault(cell, distance) > distance:
                        distances[cell] = distance
                elif cell.path.root.kind == "parameter" and node != self._nodes[cell.path.root.number]:
                    seen |= 1 << cell.path.root.number  # a receiver is loaded where it is declared, with no edge
        if node:
            if seen:
                self.seen[node] |= seen
            if self.memory.releases:
                self.use(state, cells, node)
        return loaded

    def store(self, state: State, cells: Sequence[Cell], store: int, value: int, is_sure: bool, distance: int) -> None:
        for cell in cells:
            self.memory.write(state, cell, store, value, is_sure)
            if cell.is_external and self.distances.setdefault(cell, distance) > distance:
                self.distances[cell] = distance

    def free(self, state: State, pointer: int, release: int) -> None:
        for path in self.memory.pointers(pointer):
            if path.root.kind != "anywhere":
                self.memory.write(state, self.memory.release(path.root), release, 0, is_sure=False)

    def use(self, state: State, cells: Sequence[Cell], node: Node) -> None:
        if releases := self.memory.releases:
            for cell in cells:
                if release := releases.get(cell.path.root):
                    self.seen[node] |= state.get(release, UNWRITTEN)[0]

    def use_pointer(self, state: State, pointer: int, node: Node) -> None:
        if releases := self.memory.releases:
            self.use(
                state, [releases[path.root] for path in self.memory.pointers(pointer) if path.root in releases], node
            )

    def bit(self, statement: Statement, node: Node) -> int:
        """That of a store or a release which the statement makes."""
        if (bit := self._bits.get((statement, node))) is None:
            bit = self._bits[statement, node] = 1 << len(self._nodes)
            self._nodes.append(node)
        return bit


def is_one_place(pointer: int, cells: Sequence[Cell]) -> bool:
    return len(cells) == 1 and cells[0].is_single and not pointer & INEXACT
